// The recordings: a JSONL file for each case. After its first line come the long values that its trials share, and
// then each trial: a line of its own, a line for each message of its trace, and one for each request and reply.
// The baseline has the hash of each trial's lines, so a recording of another pin, or an edited one, is never used.

import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import type { Notice } from "../domain/notice.js";
import { warning } from "../domain/notice.js";
import { type Recording, variesSchema } from "../domain/recording.js";
import type { Trial } from "../domain/trial.js";
import { chunksOf, readJsonLines } from "../io/read.js";
import { jsonLines } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, asList, type Fields, isFields, unpacked } from "../text/json.js";
import { exactJson, keepDigits } from "../text/long-integers.js";
import { exchangeLine, exchangeLines, exchangesIn } from "./exchanges.js";
import { type Format, parseStored } from "./stored-file.js";

const VERSION = 2;
const FORMAT: Format = { name: "recording", version: VERSION, fix: "Restore it from git, or pin again." };
/** A text of this length is written once in a file, however many trials and requests have it. */
const SHARED_FROM = 300;
const NAME_LENGTH = 60;
/** Trials of a case are mostly asked for together, so the latest few files stay indexed. */
const FILES_HELD = 64;

const headerLine = z.object({ version: z.literal([1, VERSION]), case_id: z.string() });
const trialLine = z.object({
  asked: z.string(),
  masked: z.literal([true, "results"]).optional(),
  varies: variesSchema.optional(),
  trace: z.looseObject({}),
});
const trialLines = z.tuple([trialLine], z.union([z.object({ message: z.looseObject({}) }), exchangeLine]));

/** A trial's lines, with nothing shared and without its number. Their hash is what the baseline has. */
export type TrialLines = Fields[];

/** Only the hash tells ids apart. The letters before it are for people, and are safe on every file system. */
export function recordingFile(caseId: string): string {
  const words = caseId.toLowerCase().match(/[a-z0-9]+/g) ?? ["case"];
  return `${words.join("-").slice(0, NAME_LENGTH)}-${fingerprint(caseId).slice(0, 12)}.jsonl`;
}

export function linesOfRecording({
  trace: { messages, ...trace },
  asked,
  masked,
  varies,
  exchanges,
}: Recording): TrialLines {
  return [
    { asked, masked, varies, trace },
    ...asList(messages).map((message) => ({ message })),
    ...exchangeLines(exchanges),
  ];
}

export const recordingHash: (lines: TrialLines) => string = fingerprint;

function recordingIn(lines: TrialLines): Recording {
  const [{ asked, masked, varies, trace }, ...rest] = lines as z.output<typeof trialLines>;
  const messages = rest.flatMap((line) => ("message" in line ? [line.message] : []));
  const exchanges = exchangesIn(rest.flatMap((line) => ("message" in line ? [] : [line])));
  return { trace: { messages, ...trace }, asked, masked, varies, exchanges };
}

/**
 * The lines of a case's file. Shared values are sorted, so that a change to one trial moves no other line. The file
 * may be too large for memory, so `setAside` holds each such value's line until its turn.
 */
export function* recordingLines(
  caseId: string,
  trials: Iterable<[trial: number, lines: TrialLines]>,
  setAside = (line: string) => (): string => line,
): Generator<string> {
  const shared = new Map<string, () => string>();
  const withShared = (value: unknown, key?: string): unknown => {
    const isLong =
      typeof value === "string" ? value.length >= SHARED_FROM : key === "tools" && asList(value).length > 0;
    // An agent's own `$shared` is put aside too, so that it cannot be taken for a reference.
    if (isLong || "$shared" in asFields(value)) {
      const id = createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
      if (!shared.has(id)) shared.set(id, setAside(`${exactJson({ shared: id, value })}\n`));
      return { $shared: id };
    }
    return mapValues(value, withShared);
  };
  const lines = Array.from(trials, ([trial, [first, ...rest]]) =>
    // What the agent said and did is what a reviewer reads, so it stays in its place.
    [{ trial, ...first }, ...rest].map((line: Fields) => (isAgents(line) ? line : withShared(line))),
  );
  yield* jsonLines([{ version: VERSION, case_id: caseId }]);
  for (const [, line] of [...shared].sort(([a], [b]) => (a < b ? -1 : 1))) yield line();
  yield* jsonLines(lines.flat());
}

function isAgents({ message }: Fields): boolean {
  return asFields(message).role === "assistant";
}

function mapValues(value: unknown, change: (item: unknown, key?: string) => unknown): unknown {
  if (Array.isArray(value))
    return keepDigits(
      value.map((item) => change(item)),
      value,
    );
  if (!isFields(value)) return value;
  return keepDigits(
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, change(item, key)])),
    value,
  );
}

/** The case that a file holds the recordings of, if it is such a file and has that case's name. */
export async function recordedCase(file: string): Promise<string | undefined> {
  try {
    for await (const { value } of readJsonLines(file)) {
      const { case_id: id } = asFields(value);
      return typeof id === "string" && recordingFile(id) === basename(file) ? id : undefined;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

type Span = { start: number; end: number };

/** Where each shared value and each trial stands in a case's file. The file may be too large to be held. */
interface CaseFile {
  file: string;
  shared: Map<unknown, Span>;
  trials: Map<number, Span>;
}

const NEWLINE = 10;
const LINE_START = /^\{\s*"(?:shared":\s*"(\w+)"|trial":\s*(\d+))/;
/** Enough of a line to hold the header, or to show what any other line is. */
const HEAD_BYTES = { first: 1 << 16, other: 64 };

/** Gives the start of each line that is not blank, and where the line stands. */
async function* lineHeads(file: string): AsyncGenerator<Span & { head: string }> {
  let [start, offset, head, room] = [0, 0, [] as Buffer[], HEAD_BYTES.first];
  for await (const chunk of chunksOf(file)) {
    for (let from = 0; from < chunk.length; ) {
      const found = chunk.indexOf(NEWLINE, from);
      const to = found === -1 ? chunk.length : found + 1;
      const taken = Math.min(to - from, room);
      if (taken > 0) head.push(Buffer.from(chunk.subarray(from, from + taken)));
      [room, from] = [room - taken, to];
      if (found === -1) break;
      yield { start, end: offset + to, head: Buffer.concat(head).toString().trim() };
      [start, head, room] = [offset + to, [], HEAD_BYTES.other];
    }
    offset += chunk.length;
  }
  yield { start, end: offset, head: Buffer.concat(head).toString().trim() };
}

async function indexCaseFile(file: string): Promise<CaseFile> {
  const found: CaseFile = { file, shared: new Map(), trials: new Map() };
  let trial: Span | undefined;
  for await (const { start, end, head } of lineHeads(file)) {
    const [, shared, number] = LINE_START.exec(head) ?? [];
    if (start === 0) parseStored(headerLine, head, FORMAT, { file, line: 1 });
    else if (shared !== undefined) found.shared.set(shared, { start, end });
    else if (number !== undefined) {
      trial = { start, end };
      found.trials.set(Number(number), trial);
    } else if (trial) trial.end = end;
  }
  return found;
}

/** Reads pinned trials from the recordings' folder, each when it is needed. What is lost is noted, and never thrown. */
export class Recordings {
  /** Why a case lacks some of its recordings, by its id. */
  readonly lost = new Map<string, string>();
  private readonly held = new Map<string, Promise<CaseFile | string>>();

  constructor(readonly folder: string) {}

  /** What could not be read so far. `wentOn`: the command did without it. */
  notices(wentOn: boolean): Notice[] {
    const ids = [...this.lost.keys()].sort();
    const cause = this.lost.get(ids[0] ?? "");
    return cause === undefined ? [] : [warning("lost_recordings", { ids, cause, wentOn })];
  }

  async read(pinned: Trial): Promise<Recording | undefined> {
    const lines = await this.lines(pinned);
    return lines && recordingIn(lines);
  }

  async lines({ case_id, trial, recording: hash }: Trial): Promise<TrialLines | undefined> {
    const file = hash === undefined ? "It was pinned without recordings." : await this.file(case_id);
    const lines = typeof file === "string" ? undefined : await linesIn(file, trial);
    if (lines && recordingHash(lines) === hash && trialLines.safeParse(lines).success) return lines;
    this.lost.set(
      case_id,
      typeof file === "string" ? file : "Its file was edited, or belongs to another pin.",
    );
    return undefined;
  }

  private file(caseId: string): Promise<CaseFile | string> {
    const file =
      this.held.get(caseId) ??
      indexCaseFile(join(this.folder, recordingFile(caseId))).catch((error: unknown) => {
        if (error instanceof InputError) return error.problem;
        throw error;
      });
    this.held.set(caseId, file);
    if (this.held.size > FILES_HELD) this.held.delete(this.held.keys().next().value as string);
    return file;
  }
}

async function linesIn({ file, shared, trials }: CaseFile, number: number): Promise<TrialLines | undefined> {
  const span = trials.get(number);
  const handle = span && (await open(file).catch(() => undefined));
  if (!span || !handle) return undefined;
  const read = async ({ start, end }: Span): Promise<string> =>
    (await handle.read(Buffer.alloc(end - start), 0, end - start, start)).buffer.toString();
  try {
    const text = await read(span);
    const values = new Map<unknown, unknown>();
    for (const [, id] of text.matchAll(/"\$shared":\s*"(\w+)"/g)) {
      const place = values.has(id) ? undefined : shared.get(id);
      if (place) values.set(id, asFields(unpacked(await read(place))).value);
    }
    const filled = (value: unknown): unknown =>
      "$shared" in asFields(value) ? values.get(asFields(value).$shared) : mapValues(value, filled);
    const lines = text.split("\n").flatMap((line) => (line.trim() === "" ? [] : [asFields(unpacked(line))]));
    const [{ trial, ...first } = {}, ...rest] = lines.map((line) =>
      isAgents(line) ? line : asFields(filled(line)),
    );
    return [first, ...rest];
  } finally {
    await handle.close();
  }
}
