import { basename, extname } from "node:path";
import type { AgentConfig } from "../config/agent.js";
import type { Place } from "../domain/case.js";
import type { Trace } from "../domain/trace.js";
import type { Environment } from "../io/host.js";
import { readJsonLines, readText } from "../io/read.js";
import { endingOf } from "../io/table.js";
import { numberAsWritten, parseJsonValues } from "../io/table-json.js";
import { filledIn, isMasked } from "../store/masked-trace.js";
import { isFromLaterRound } from "../store/saved-traces.js";
import { InputError } from "../text/errors.js";
import { asName, describeShape } from "../text/json.js";
import type { FieldLookup, TraceBody } from "../traces/format.js";
import { TraceReader, type TraceSource } from "../traces/read.js";

const FILE_NAME = "$file";

/** Streams the traces of files in any format. `production` traces need no case id, and may repeat one. */
export async function* recordedTraces(
  files: string[],
  agent: Pick<AgentConfig, "case_id" | "model">,
  { production = false, env = {} }: { production?: boolean; env?: Environment } = {},
): AsyncGenerator<Trace> {
  const trials = new Trials();
  const identify = (body: TraceBody, field: FieldLookup, source: TraceSource): Trace => {
    const { place } = source;
    const id =
      findCaseId(field, source, agent.case_id) ??
      (production ? ownId(field, place) : noCaseId(agent.case_id));
    const stated = parseTrial(field("trial"));
    if (stated !== undefined && !production) trials.refuseRepeat(id, stated, place);
    const trace: Trace = { case_id: id, trial: trials.take(id, stated), ...body, place };
    if (agent.model !== undefined) trace.model ??= agent.model;
    if (isFromLaterRound(field)) trace.later = true;
    if (isMasked(field)) trace.masked = true;
    return trace;
  };
  for (const file of files) {
    const reader = new TraceReader(identify);
    const records =
      endingOf(file) === "json" ? parseJsonValues(await readText(file), file) : readJsonLines(file);
    for await (const record of records) for (const trace of reader.read(filledIn(record, env))) yield trace;
    yield* reader.end();
  }
}

function findCaseId(field: FieldLookup, { text, place }: TraceSource, path: string): string | undefined {
  if (path === FILE_NAME) return basename(place.file, extname(place.file)).normalize();
  const id = field(path) ?? field(`metadata.${path}`);
  if (typeof id === "number") return numberAsWritten(id, path.slice(path.lastIndexOf(".") + 1), text);
  return (typeof id === "string" && id.trim().normalize()) || undefined;
}

function ownId(field: FieldLookup, place: Place): string {
  return asName(field("trace_id")) ?? asName(field("id")) ?? `${basename(place.file)}:${place.line ?? 1}`;
}

function noCaseId(path: string): never {
  const fix = `Add it, or set agent.case_id to where the id is: a path such as metadata.task, or ${FILE_NAME}.`;
  throw new InputError(`The trace has no case id in "${path}".`, fix);
}

function parseTrial(value: unknown): number | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const trial = typeof value === "string" ? Number(value) : value;
  if (typeof trial === "number" && Number.isSafeInteger(trial) && trial >= 0) return trial;
  const found = typeof value === "number" ? value : describeShape(value);
  throw new InputError(
    `"trial" is not a whole number from 0: found ${found}.`,
    "Correct it, or leave it out.",
  );
}

/** Gives every trace of a case its own trial: the one that it states if that is free, or else the lowest free. */
class Trials {
  /** The cases that have each trial. There are few trials and many cases, so this needs the fewest sets. */
  private readonly taken = new Map<number, Set<string>>();
  private readonly lowestFree = new Map<string, number>();
  /** For the file being read: the line that stated each trial of each case. */
  private readonly stated = new Map<number, Map<string, number | undefined>>();
  private file: string | undefined;

  /** One file that states a trial twice has a trace written twice, which must not count as two. */
  refuseRepeat(id: string, trial: number, place: Place): void {
    if (place.file !== this.file) this.stated.clear();
    this.file = place.file;
    const lines = this.stated.get(trial) ?? new Map<string, number | undefined>();
    if (lines.has(id)) {
      const first = lines.get(id) === undefined ? "this file" : `this file, line ${lines.get(id)}`;
      const problem = `Trial ${trial} of case ${JSON.stringify(id)} is already in ${first}.`;
      throw new InputError(problem, 'Remove one, give each its own "trial", or leave "trial" out.', place);
    }
    this.stated.set(trial, lines.set(id, place.line));
  }

  take(id: string, stated: number | undefined): number {
    let trial = stated;
    if (trial === undefined || this.taken.get(trial)?.has(id)) {
      trial = this.lowestFree.get(id) ?? 0;
      while (this.taken.get(trial)?.has(id)) trial++;
      this.lowestFree.set(id, trial + 1);
    }
    this.taken.set(trial, (this.taken.get(trial) ?? new Set<string>()).add(id));
    return trial;
  }
}
