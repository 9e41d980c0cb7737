import type { Trace } from "../domain/trace.js";
import { booleanOf } from "../io/table-cells.js";
import { InputError } from "../text/errors.js";
import { asFields, asText, describeShape, type Fields, isFields, unpacked } from "../text/json.js";
import { conversationIn, isMessageList } from "./messages/exchange.js";
import { stepsOf } from "./messages/steps.js";
import { toolsIn } from "./tools.js";
import { holdersIn, usageAndModel } from "./usage.js";

/** What happened in a trace, without which case and trial it was. */
export type TraceBody = Omit<Trace, "case_id" | "trial" | "place">;

const NOT_METADATA = new Set(
  `case_id trial outcome crash error usage model tools tiergate messages input inputs output outputs request
  response choices candidates generations contents spans resourceSpans system instructions`.split(/\s+/),
);

/** One record in any format of messages, or undefined if it holds no conversation, output or crash. */
export function recordBody(record: Fields): TraceBody | undefined {
  const messages = conversationIn(record);
  if (messages === undefined && crashIn(record) === undefined) return undefined;
  return withStatedFields({ steps: stepsOf(messages ?? []), usage: {}, metadata: {} }, record);
}

/** Adds what a record states beside its conversation, which outranks what was worked out from spans. */
export function withStatedFields(body: TraceBody, record: Fields): TraceBody {
  const { usage, model } = usageAndModel(record);
  const tools = toolsIn(holdersIn(record).map((holder) => holder.tools ?? holder.functions));
  const crash = crashIn(record);
  const outcome = outcomeOf(record.outcome);
  const stated: TraceBody = {
    ...body,
    usage: { ...body.usage, ...usage },
    metadata: { ...body.metadata, ...metadataIn(record) },
  };
  if (crash !== undefined) stated.crash = crash;
  if (outcome !== undefined) stated.outcome = outcome;
  if (model !== undefined) stated.model = model;
  if (tools !== undefined) stated.tools = tools;
  return stated;
}

export function notATrace(value: unknown): InputError {
  const mend = 'Give each trace "messages" or "output". docs/cases-and-traces.md lists the other formats.';
  return new InputError(`This is not a trace in a known format: found ${describeShape(value)}.`, mend);
}

export function crashIn(record: Fields): string | undefined {
  const error = record.crash || record.error || asFields(record.response).error;
  if (error === true) return "The trace records an error.";
  if (typeof error !== "string" && !isFields(error)) return undefined;
  return asText(asFields(error).message ?? error).replace(/^\{\}$/, "") || undefined;
}

export function outcomeOf(value: unknown): boolean | undefined {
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
