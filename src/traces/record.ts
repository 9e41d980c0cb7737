import { booleanOf } from "../io/table-cells.js";
import { InputError } from "../text/errors.js";
import { asFields, asText, describeShape, type Fields, isFields, unpacked } from "../text/json.js";
import type { TraceBody } from "./format.js";
import { isMessageList } from "./messages/exchange.js";
import { toolsIn } from "./tools.js";
import { holdersIn, usageAndModel } from "./usage.js";

const NOT_METADATA = new Set(
  `case_id trial outcome crash error usage model tools tiergate messages input inputs output outputs request
  response choices candidates generations contents spans resourceSpans system instructions`.split(/\s+/),
);

/** Adds what a record states beside its conversation, which outranks what was worked out from spans. */
export function addStatedFields(body: TraceBody, record: Fields): TraceBody {
  const holders = holdersIn(record);
  const { usage, model } = usageAndModel(record, holders);
  const tools = toolsIn(holders.map((holder) => holder.tools ?? holder.functions));
  const crash = crashIn(record);
  const outcome = outcomeOf(record.outcome);
  Object.assign(body.usage, usage);
  body.metadata = { ...body.metadata, ...metadataIn(record) };
  if (crash !== undefined) body.crash = crash;
  if (outcome !== undefined) body.outcome = outcome;
  if (model !== undefined) body.model = model;
  if (tools !== undefined) body.tools = tools;
  return body;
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
