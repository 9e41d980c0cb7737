import { Readable } from "node:stream";
import { codeOf, InputError } from "../text/errors.js";
import { describeBytes, LIMITS } from "../text/limits.js";

/** How packed files start, in hex. */
const REFUSED: [start: RegExp, kind: string][] = [
  [/^504b0304/, "a zip archive"],
  [/^fd377a585a00/, "packed with xz"],
  [/^425a683\d314159265359/, "packed with bzip2"],
  [/^28b52ffd/, "packed with zstd"],
];

/** Whether a file that starts with these bytes is gzipped. An archive is refused, since it may hold any number of files. */
export function isGzip(start: Buffer, file: string): boolean {
  const hex = start.toString("hex", 0, 10);
  const isTar = /\.(tar|tar\.gz|tgz)$/i.test(file);
  const kind = isTar ? "a tar archive" : REFUSED.find(([mark]) => mark.test(hex))?.[1];
  if (kind === undefined) return hex.startsWith("1f8b");
  const fix = /\.eval$/i.test(file)
    ? "Convert Inspect's log first: `inspect log convert --to json`."
    : "Unpack it, and name the files that it holds. A file packed with gzip is read as it is.";
  throw new InputError(`This is ${kind}.`, fix, { file });
}

export function withoutGz(file: string): string {
  return file.replace(/\.gz$/i, "");
}

export async function* gunzipped(
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
  file: string,
): AsyncGenerator<Buffer> {
  const { createGunzip } = await import("node:zlib");
  const [source, unpacker] = [Readable.from(chunks), createGunzip({ chunkSize: 1 << 16 })];
  try {
    yield* source.on("error", (error) => unpacker.destroy(error)).pipe(unpacker);
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    throw new InputError("The gzip file is damaged or cut short.", "Export or copy it again.", { file });
  } finally {
    source.destroy();
  }
}

export function tooLarge(file: string): InputError {
  const problem = `The file is over the limit of ${describeBytes(LIMITS.fileBytes)}.`;
  return new InputError(problem, "Split it, or use JSONL, which is streamed.", { file });
}

/** A whole file's bytes, unpacked if they are gzipped. The limit on a file holds for what comes out. */
export async function unpackedBytes(bytes: Buffer, file: string): Promise<Buffer> {
  if (!isGzip(bytes, file)) return bytes;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of gunzipped([bytes], file)) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) throw tooLarge(file);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
