import { asFields, asName, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { readTime, type Span } from "./span.js";

/** One piece of a run, as a tracing tool that is not built on OpenTelemetry's attributes exports it. */
export interface Exported {
  traceId: unknown;
  id: unknown;
  parentId?: unknown;
  name: unknown;
  start: unknown;
  end: unknown;
  /** In OpenInference's words, such as `LLM` or `TOOL`. Undefined where the tool gives its default kind. */
  kind?: string;
  input: unknown;
  output: unknown;
  error?: string;
  model?: unknown;
  tokens?: number;
  cost?: number;
  tools?: unknown;
  /** The user's own metadata. */
  metadata?: unknown;
  /** Attributes that the span had before the tool took it in. */
  attributes?: Fields;
  /** Where else a case id may be. */
  fields?: Fields;
}

/** Marks a span whose input and output are those of the whole run. */
export const WHOLE_RUN = "tiergate.whole_run";

/** The ids of the spans inside a span, which the export may have left out. */
export const CHILD_IDS = "tiergate.child_ids";

/** Marks a span that is no model's and has tokens, so that a model's span must be inside it. */
export const ASKED_A_MODEL = "tiergate.asked_a_model";

/** Marks a tool's span whose function got arguments by position. The record does not have their names. */
export const BY_POSITION = "tiergate.by_position";

/** What Langfuse keeps in place of an input or an output that is too large. */
export const TRUNCATED = "<truncated due to size exceeding limit>";

/** The piece as a span with OpenInference's attributes. */
export function exportedSpan(piece: Exported): Span {
  const { kind, tools, metadata } = piece;
  const { input, isByPosition } = withoutKeywords(piece.input, kind === "TOOL");
  const added = {
    "openinference.span.kind": kind,
    "input.value": kind === "TOOL" || kind === "LLM" ? input : plainValue(input, QUESTION_KEYS),
    "output.value": kind === "TOOL" || kind === "LLM" ? piece.output : plainValue(piece.output, ANSWER_KEYS),
    "llm.model_name": kind === "LLM" ? piece.model : undefined,
    "gen_ai.usage.total_tokens": piece.tokens,
    "gen_ai.usage.cost": piece.cost,
    "gen_ai.tool.definitions": kind === "LLM" ? (tools ?? asFields(unpacked(input)).tools) : undefined,
    [WHOLE_RUN]: asName(piece.parentId) === undefined || undefined,
    [BY_POSITION]: isByPosition,
    metadata,
  };
  const given = Object.entries(added).filter(([, value]) => value !== undefined && value !== null);
  const start = readTime(piece.start);
  return {
    traceId: asText(piece.traceId),
    id: asName(piece.id),
    parentId: asName(piece.parentId),
    name: asText(piece.name),
    start,
    end: Math.max(start, readTime(piece.end)),
    attributes: { ...piece.attributes, ...Object.fromEntries(given) },
    resource: piece.fields ?? {},
    events: [],
    error: piece.error,
  };
}

/** Adds what a record says the whole run was asked and gave. It is no parent, so the spans' own errors still count. */
export function withRun(spans: Span[], run: Partial<Exported>): Span[] {
  const start = spans.reduce((first, span) => Math.min(first, span.start), spans[0]?.start ?? 0);
  const piece = {
    traceId: spans[0]?.traceId,
    id: undefined,
    name: "run",
    input: undefined,
    output: undefined,
    ...run,
  };
  return [{ ...exportedSpan({ ...piece, kind: "CHAIN", start: 0, end: 0 }), start, end: start }, ...spans];
}

/** Decorators record a function's arguments as `{args, kwargs}`. A tool may have an `args` of its own. */
function withoutKeywords(input: unknown, isTool: boolean): { input: unknown; isByPosition?: true } {
  const { args, kwargs = isTool ? undefined : {}, ...others } = asFields(unpacked(input));
  if (!Array.isArray(args) || !isFields(kwargs) || Object.keys(others).length > 0) return { input };
  if (args.length === 0) return { input: kwargs };
  const isAlone = args.length === 1 && Object.keys(kwargs).length === 0;
  if (!isTool) return { input: isAlone ? args[0] : input };
  if (isAlone && isFields(unpacked(args[0]))) return { input: args[0] };
  const isText = isAlone && typeof args[0] === "string";
  return { input: isText ? { input: args[0] } : { args, ...kwargs }, isByPosition: true };
}

const QUESTION_KEYS =
  /^(inputs?|question|query|message|prompt|task|request|text|user_?(input|message|query|prompt))$/i;
const ANSWER_KEYS = /^(output|answer|response|result|reply|text|content|final_?(output|answer))$/i;

/** These tools wrap a function's text in an object, such as `{"question": ...}` or `{"output": ...}`. */
function plainValue(given: unknown, keys: RegExp): unknown {
  const value = unpacked(given);
  if (!isFields(value)) return given;
  const [only, ...others] = Object.keys(value);
  if (only === undefined) return undefined;
  return others.length === 0 && keys.test(only) ? value[only] : given;
}

/** The fields of ours that a user added to an exported record, with the record's own metadata. */
export function statedOn(record: Fields, metadata?: unknown): Fields {
  const { case_id, trial, outcome, crash, scenario, tools } = record;
  // An export may have a `state` of its own, such as "OK".
  const state = isFields(record.state) ? record.state : undefined;
  const stated = { case_id, trial, outcome, crash, scenario, tools, state, metadata };
  return Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
}
