import { open, readFile, stat } from "node:fs/promises";
import type { Place } from "../domain/case.js";
import { codeOf, InputError, messageOf } from "../text/errors.js";
import { parseExact } from "../text/json.js";
import { describeBytes, endOfString, LIMITS } from "../text/limits.js";
import { gunzipped, isGzip, tooLarge, unpackedBytes } from "./packed.js";

/** Text that is not UTF-8, or not JSON. A line that was cut off while it was written gives this too. */
export class BrokenText extends InputError {}

const utf8 = new TextDecoder("utf-8", { fatal: true });
const NEWLINE = 10;
const CHUNK_BYTES = 1 << 20;

export function decode(bytes: Uint8Array, place: Place): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new BrokenText(
      "This is not UTF-8 text.",
      'Save the file as UTF-8. In a spreadsheet, choose "CSV UTF-8".',
      place,
    );
  }
}

function unreadable(file: string, error: unknown): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  if (code === "ENOENT") return new InputError("There is no such file.", "Check the path.", { file });
  if (code === "EISDIR") return new InputError("This is a folder, not a file.", "Name a file.", { file });
  return new InputError(`The file cannot be read (${code}).`, "Check its path and permissions.", { file });
}

export async function readText(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > LIMITS.fileBytes) throw tooLarge(file);
    return decode(await unpackedBytes(await readFile(file), file), { file });
  } catch (error) {
    throw unreadable(file, error);
  }
}

export interface FileLine {
  text: string;
  place: Required<Place>;
}

/**
 * Reads the next chunk while this one is worked on. Two buffers take turns, so a chunk is valid only until the next.
 * A stream's new buffers would pile up to 80 MB.
 */
async function* storedChunks(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file);
  const read = (into: Buffer): Promise<{ buffer: Buffer; bytesRead: number }> =>
    handle.read(into, 0, into.length, null);
  let spare: Buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let chunk = await read(Buffer.allocUnsafe(CHUNK_BYTES)); chunk.bytesRead > 0; ) {
      const next = read(spare);
      // A reader that stops early never awaits it.
      next.catch(() => {});
      yield chunk.buffer.subarray(0, chunk.bytesRead);
      [spare, chunk] = [chunk.buffer, await next];
    }
  } finally {
    await handle.close();
  }
}

/** Streams a file's bytes, unpacked if it is gzipped. A chunk is valid only until the next. */
export async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  const stored = storedChunks(file);
  // The unpacker reads ahead, so it needs chunks that stay valid.
  async function* copies(first: Buffer): AsyncGenerator<Buffer> {
    yield Buffer.from(first);
    for await (const chunk of stored) yield Buffer.from(chunk);
  }
  try {
    const first = await stored.next();
    if (first.done) return;
    if (isGzip(first.value, file)) return yield* gunzipped(copies(first.value), file);
    yield first.value;
    yield* stored;
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    await stored.return(undefined);
  }
}

/** Streams the lines that are not blank. `node:readline` is over twice as slow, and has no limit on a line. */
export function readLines(file: string): AsyncGenerator<FileLine> {
  return mapLines(file, (line) => line);
}

/** Callers pass `read` here, because one more generator around this one would cost a promise for every line. */
async function* mapLines<T>(file: string, read: (line: FileLine) => T): AsyncGenerator<T> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let line = 1;
  const hold = (bytes: Buffer): void => {
    held.push(bytes);
    heldBytes += bytes.length;
    if (heldBytes <= LIMITS.traceBytes) return;
    const problem = `The line is over the limit of ${describeBytes(LIMITS.traceBytes)}.`;
    throw new InputError(problem, "Write one record a line, without bulky data.", { file, line });
  };
  const take = (): T[] => {
    const place = { file, line: line++ };
    const text = decode(held.length === 1 ? (held[0] as Buffer) : Buffer.concat(held), place);
    held = [];
    heldBytes = 0;
    return text.trim() === "" ? [] : [read({ text, place })];
  };
  for await (const chunk of chunksOf(file)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      hold(chunk.subarray(start, end));
      start = end + 1;
      for (const found of take()) yield found;
    }
    hold(Buffer.from(chunk.subarray(start)));
  }
  yield* take();
}

export function parseJson(text: string, place: Place): unknown {
  let value: unknown;
  try {
    value = parseExact(text);
  } catch (error) {
    const repaired = withNullForNaN(text);
    if (repaired !== text) return parseJson(repaired, place);
    // V8 quotes a few characters around the fault, which could be part of a secret.
    const cause = messageOf(error).replace(/, (\.\.\.)?".*$/s, "");
    const offset = /at position (\d+)/.exec(cause)?.[1];
    const line = place.line ?? (offset ? text.slice(0, Number(offset)).split("\n").length : undefined);
    const fix = place.line ? "Fix the line: JSONL holds one whole JSON object a line." : "Fix the JSON.";
    throw new BrokenText(`This is not valid JSON: ${cause}.`, fix, { file: place.file, line });
  }
  if (value === undefined) throw tooDeep(place);
  return value;
}

/** Python writes a missing number as a bare `NaN`, as in Inspect's logs, and JSON has only `null` for that. */
function withNullForNaN(json: string): string {
  const tokens = /"|\bNaN\b/g;
  let [repaired, copied] = ["", 0];
  for (let token = tokens.exec(json); token; token = tokens.exec(json)) {
    if (token[0] === '"') tokens.lastIndex = endOfString(json, token.index);
    else [repaired, copied] = [`${repaired}${json.slice(copied, token.index)}null`, tokens.lastIndex];
  }
  return repaired + json.slice(copied);
}

export function tooDeep(place: Place): InputError {
  return new InputError(`The data nests over ${LIMITS.nesting} levels deep.`, "Flatten it.", place);
}

/** One value of a JSON or JSONL file, with the text that it was parsed from. */
export interface JsonRecord {
  value: unknown;
  text: string;
  place: Place;
}

export function readJsonLines(file: string): AsyncGenerator<JsonRecord & FileLine> {
  return mapLines(file, ({ text, place }) => ({ value: parseJson(text, place), text, place }));
}
