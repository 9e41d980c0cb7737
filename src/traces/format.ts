import { ENDING_KINDS, type Ending, type Trace } from "../domain/trace.js";
import { booleanOf } from "../io/table-cells.js";
import { InputError } from "../text/errors.js";
import { asFields, asList, asText, describeShape, type Fields, isFields, unpacked } from "../text/json.js";
import { isMessageList } from "./messages/exchange.js";
import { NO_ERROR } from "./messages/failure.js";
import type { Span } from "./spans/span.js";
import { toolListIn, toolsIn } from "./tools.js";
import { noteUnread, savedUnread } from "./unread.js";
import { holdersIn, usageAndModel } from "./usage.js";

/** Looks up a field of a trace's record, or an attribute of its spans, by its dotted path. */
export type FieldLookup = (path: string) => unknown;

/** Takes what a format finds in a record. A format may call it any number of times for one record. */
export interface TraceSink {
  /**
   * A whole trace. `field` is where its case id and its trial are looked up. `record` is what it was read from,
   * less what the format knows not to matter. What the trace lacks of that is reported.
   */
  trace(body: TraceBody, field: FieldLookup, record: Fields): void;
  /** All the spans of one trace, and the fields that its record states beside them. */
  wholeSpans(spans: Span[], stated: Fields): void;
  /** Spans of any traces, whose other spans may be in other records. They are joined by their trace ids. */
  spans(spans: Span[], stated: Fields): void;
}

/** A format that numbers its own trials answers this path. Unlike a stated `trial`, the number may be taken. */
export const OWN_TRIAL = "$trial";

/** One way of recording traces. A new one is a file in formats/, and a line in `FORMATS` in records.ts. */
export interface TraceFormat {
  /** Whether a JSON value is a record of this format. It looks only at the shape, and never throws. */
  recognises(value: unknown): boolean;
  /** A stricter test for an agent's reply, for a format whose records could be mistaken for an answer in JSON. */
  recognisesReply?(value: unknown): boolean;
  /** Reads a value that it recognised. It throws an InputError, without a place, rather than skip a part. */
  read(value: unknown, sink: TraceSink): void;
}

/** What happened in a trace, without which case and trial it was. */
export type TraceBody = Omit<Trace, "case_id" | "trial" | "place">;

const NOT_METADATA = new Set(
  `case_id trial outcome crash error usage model tools tiergate tiergate_unread tiergate_mentions tiergate_turn_limit tiergate_ending
  messages input inputs output outputs request response choices candidates generations contents spans resourceSpans system instructions`.split(
    /\s+/,
  ),
);

/** Adds what a record states beside its conversation, which outranks what was worked out from spans. */
export function addStatedFields(body: TraceBody, record: Fields): TraceBody {
  const holders = holdersIn(record);
  const { usage, model } = usageAndModel(record, holders);
  const tools = toolsIn(holders.map(toolListIn));
  const crash = crashIn(record) ?? body.crash ?? flaggedCrash(record);
  Object.assign(body.usage, usage);
  body.metadata = { ...body.metadata, ...metadataIn(record) };
  const state = unpacked(body.metadata.state);
  const outcome = parseOutcome(record.outcome) ?? notedOutcome(record, body.metadata);
  if (isFields(state)) body.state = state;
  if (crash !== undefined) body.crash = crash;
  if (outcome !== undefined) body.outcome = outcome;
  if (model !== undefined) body.model = model;
  if (tools !== undefined) body.tools = tools;
  if (typeof record.tiergate_turn_limit === "number") body.turn_limit = record.tiergate_turn_limit;
  if (record.tiergate_ending !== undefined) body.ending = savedEnding(asFields(record.tiergate_ending));
  if (record.tiergate_unread !== undefined) noteUnread(body, savedUnread(record.tiergate_unread));
  if (record.tiergate_mentions !== undefined) body.mentions = asList(record.tiergate_mentions).map(asText);
  return body;
}

/** Under `metadata` or with capitals, an outcome such as "resolved" is the user's own data. */
function notedOutcome({ Outcome, OUTCOME }: Fields, { outcome }: Fields): boolean | undefined {
  return booleanOf(Outcome ?? OUTCOME) ?? (typeof outcome === "boolean" ? outcome : undefined);
}

function savedEnding(saved: Fields): Ending | undefined {
  const kind = ENDING_KINDS.find((each) => each === saved.kind);
  return kind && { kind, text: asText(saved.text) };
}

export function crashIn(record: Fields): string | undefined {
  const error =
    record.crash || record.error || asFields(record.response).error || asFields(record.info).error;
  return errorText(error);
}

/** A harness may also say "failed" of a run that finished and was graded, which is no good run either. */
const CRASHED = /^(error(ed)?|fail(ed|ure)|crash(ed)?|timed?[_ ]?out|incomplete|aborted)$/i;
const ERROR_KEY = /^(errors?|exceptions?|crash)$/i;

/** Loggers' other ways to say that a run broke off. A `traceback` or an `error_message` alone may be the task's own. */
function flaggedCrash(record: Fields): string | undefined {
  for (const key in record) {
    // An object under a plural key holds counts.
    if (!ERROR_KEY.test(key) || (/s$/i.test(key) && isFields(record[key]))) continue;
    const stated = [record[key]].flat().map(errorText).find(Boolean);
    if (stated) return stated;
  }
  const { status, is_error, error_message, traceback } = record;
  const isFlagged = is_error === true || (typeof status === "string" && CRASHED.test(status));
  return isFlagged ? errorText(error_message || traceback || true) : undefined;
}

export function errorText(error: unknown): string | undefined {
  if (error === true) return "The trace records an error.";
  if (typeof error !== "string" && !isFields(error)) return undefined;
  return asText(asFields(error).message ?? error).replace(NO_ERROR, "") || undefined;
}

export function parseOutcome(value: unknown): boolean | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const outcome = booleanOf(value);
  if (outcome !== undefined) return outcome;
  const problem = `"outcome" is neither true nor false: found ${describeShape(value)}.`;
  throw new InputError(problem, "Write true or false, or leave it out where the environment has no finding.");
}

function metadataIn(record: Fields): Fields {
  const metadata = unpacked(record.metadata);
  const isSpread = isFields(metadata) || metadata === null;
  const isOwn = (key: string): boolean =>
    !NOT_METADATA.has(key) && !isMessageList(record[key]) && !(isSpread && key === "metadata");
  const others = Object.keys(record).filter(isOwn);
  return { ...asFields(metadata), ...Object.fromEntries(others.map((key) => [key, record[key]])) };
}
