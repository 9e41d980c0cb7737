import { basename } from "node:path";
import type { AgentConfig } from "../config/agent.js";
import type { Place } from "../domain/case.js";
import type { Trace } from "../domain/trace.js";
import { type JsonRecord, readJsonLines, readText } from "../io/read.js";
import { endingOf } from "../io/table.js";
import { numberAsWritten, parseJsonValues } from "../io/table-json.js";
import { filledIn, isMasked, SecretSources } from "../store/masked-trace.js";
import { isFromLaterRound } from "../store/saved-traces.js";
import { InputError } from "../text/errors.js";
import { asName, describeShape, valueAt } from "../text/json.js";
import type { Secret } from "../text/secrets.js";
import { type FieldLookup, OWN_TRIAL, type TraceBody } from "../traces/format.js";
import { TraceReader, type TraceSource } from "../traces/read.js";
import { asAmount } from "../traces/usage.js";
import { recordedOutage } from "./outage.js";
import { type Copy, caseInName, FILE_NAME, LastLines, withoutCopies } from "./recorded-files.js";
import { FileSources } from "./source.js";

export interface RecordedOptions {
  /** Production's traces need no case id, and may repeat one. */
  production?: boolean;
  /** A field to keep in each trace's metadata, wherever its format has it. */
  keep?: string;
  /** Gets the files that were left out as copies of others. */
  copies?: Copy[];
  /** Gives each trace its `source`, for a run that may look up labels or queue traces for them. */
  withSources?: boolean;
  /** Those that may have been masked in a saved trace. */
  secrets?: Secret[];
}

/** Streams the traces of files in any format. */
export async function* recordedTraces(
  files: string[],
  agent: Pick<AgentConfig, "case_id" | "model" | "records">,
  options: RecordedOptions = {},
): AsyncGenerator<Trace> {
  const { secrets = [] } = options;
  const sources = new SecretSources(secrets);
  const identify = identifier(agent, options);
  for (const file of await withoutCopies(files, agent.case_id, options.copies)) {
    const reader = new TraceReader(identify, { records: agent.records });
    const lastLines = isOneValue(file) ? undefined : new LastLines(file, agent.records);
    const texts = new FileSources(options.withSources);
    for await (const record of await recordsOf(file)) {
      for (const trace of texts.ofRecord(reader.read(filledIn(record, sources)), record.text)) yield trace;
      if (!reader.isHolding) continue;
      texts.hold(record.text);
      if (lastLines) yield* texts.ofHeld(reader.release(await lastLines.wholeWith(record)));
    }
    yield* texts.ofHeld(reader.end());
  }
}

/** SWE-agent's trajectories are JSON under an ending of their own. */
function isOneValue(file: string): boolean {
  return ["json", "traj"].includes(endingOf(file));
}

async function recordsOf(file: string): Promise<AsyncIterable<JsonRecord> | JsonRecord[]> {
  return isOneValue(file) ? parseJsonValues(await readText(file), file) : readJsonLines(file);
}

/** Gives each trace its case and its trial. */
function identifier(
  agent: Pick<AgentConfig, "case_id" | "model">,
  { production, keep }: RecordedOptions,
): (body: TraceBody, field: FieldLookup, source: TraceSource) => Trace {
  const trials = new Trials();
  return (body, field, source) => {
    const { place } = source;
    const id =
      findCaseId(field, source, agent.case_id) ??
      (production ? ownId(field, place) : noCaseId(agent.case_id));
    const stated = production ? undefined : parseTrial(field("trial"));
    if (stated !== undefined) trials.refuseRepeat(id, stated, place);
    const trial = trials.take(id, stated ?? asAmount(field(OWN_TRIAL)));
    const trace: Trace = { case_id: id, trial, ...body, place };
    keepField(trace, keep, field);
    if (agent.model !== undefined) trace.model ??= agent.model;
    if (isFromLaterRound(field)) trace.later = true;
    if (isMasked(field)) trace.masked = true;
    noteOutage(trace, field);
    return trace;
  };
}

function noteOutage(trace: Trace, field: FieldLookup): void {
  const outage = trace.crash && recordedOutage({ crash: trace.crash, tiergate: field("tiergate") });
  if (outage) trace.outage = outage;
}

function keepField(trace: Trace, path: string | undefined, field: FieldLookup): void {
  if (path === undefined || valueAt(trace.metadata, path) !== undefined) return;
  const kept = asName(field(path));
  if (kept !== undefined) trace.metadata = { ...trace.metadata, [path]: kept };
}

function findCaseId(field: FieldLookup, { text, place }: TraceSource, path: string): string | undefined {
  if (path === FILE_NAME) return caseInName(place.file);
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
