import { snakeCase } from "../../io/table-cells.js";
import {
  asFields,
  asList,
  asName,
  asText,
  type Fields,
  isFields,
  unpacked,
  valueAt,
} from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { decoded, unquoted } from "../messages/encoded.js";
import { type Exported, exportedSpan, statedOn, TRUNCATED, withRun } from "../spans/exported.js";
import { classify, type Span } from "../spans/span.js";
import { noteUnread } from "../unread.js";
import { asAmount } from "../usage.js";
import { conversationBody } from "./conversation.js";

/** Langfuse: a trace with its observations, a trace without them, or one observation of a list. */
export const langfuse: TraceFormat = {
  recognises(value) {
    const record = asFields(value);
    if (record.messages !== undefined) return false;
    return (
      isObservation(record) || observationsIn(record).length > 0 || isTrace(asFields(record.trace ?? record))
    );
  },
  read(value, sink) {
    const record = asFields(value);
    if (isObservation(record)) return sink.spans([readObservation(record)], statedOn(record));
    const trace = asFields(record.trace ?? record);
    const [input, output] = [unquoted(trace.input), unquoted(trace.output)];
    const { attributes, resourceAttributes, scope, ...metadata } = asFields(decoded(trace.metadata));
    const stated = { ...statedOn(trace, metadata), ...statedOn(record) };
    const observations = observationsIn(record).map(readObservation);
    if (observations.length === 0) {
      const [asked, answer] = [input, output].map((side) => (side === TRUNCATED ? null : (side ?? null)));
      const body = conversationBody({ ...trace, ...stated, input: asked, output: answer });
      noteUnread(body, [input, output].includes(TRUNCATED) ? [{ kind: "cut" }] : []);
      // The lists of traces, in the API and on the page, give the observations' ids or nothing of them.
      const isWhole = asText(record.observations ?? trace.observations) === "[]";
      noteUnread(body, isWhole ? [] : [{ kind: "children" }]);
      return sink.trace(
        body,
        (path) => valueAt(stated, path) ?? valueAt(trace, path) ?? valueAt(record, path),
        { ...record, trace: undefined, ...trace },
      );
    }
    if (trace.id === undefined && new Set(observations.map(({ traceId }) => traceId)).size > 1)
      return sink.spans(observations, {});
    const run = {
      traceId: trace.id ?? observations[0]?.traceId,
      input,
      output,
      metadata,
      fields: { ...record, ...trace },
    };
    sink.wholeSpans(withRun(observations, run), stated);
  },
};

const TYPES = /^(SPAN|EVENT|GENERATION|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

function hasType(value: unknown): boolean {
  return isFields(value) && typeof value.type === "string" && TYPES.test(value.type);
}

function isObservation(record: Fields): boolean {
  return hasType(record) && (record.traceId ?? record.trace_id) !== undefined && !("attributes" in record);
}

function isTrace({ id, timestamp, input, htmlPath, html_path, bookmarked }: Fields): boolean {
  return (
    id !== undefined &&
    input !== undefined &&
    timestamp !== undefined &&
    (htmlPath ?? html_path ?? bookmarked) !== undefined
  );
}

/** A download from the page lists the observations twice, and only those beside the trace have their content. */
function observationsIn({ observations, trace }: Fields): Fields[] {
  const listed = [observations, asFields(trace).observations].find((each) => asList(each).some(hasType));
  return asList(listed).map(asFields);
}

function readObservation(given: Fields): Span {
  // The API spells keys in camel case. The Python SDK and the export to blob storage use snake case.
  const get = (key: string): unknown => given[key] ?? given[snakeCase(key)];
  const { attributes: kept, resourceAttributes, scope, ...metadata } = asFields(decoded(given.metadata));
  const attributes = { ...asFields(unpacked(kept)) };
  const kind = kindOf(asText(given.type), attributes);
  const input = attributes["input.value"] ?? unquoted(given.input);
  const asked = kind === "LLM" ? unpacked(input) : undefined;
  const tools = asList(asked).filter(isDefinition);
  const messages = Array.isArray(asked) ? asked.filter((each) => !isDefinition(each)) : undefined;
  if (messages && attributes["gen_ai.system_instructions"]) attributes["gen_ai.input.messages"] ??= messages;
  return exportedSpan({
    traceId: get("traceId"),
    id: given.id,
    parentId: get("parentObservationId"),
    name: given.name,
    start: get("startTime"),
    end: get("endTime"),
    kind,
    input: messages ?? input,
    output: attributes["output.value"] ?? unquoted(given.output),
    error: given.level === "ERROR" ? (asName(get("statusMessage")) ?? "error") : undefined,
    model: given.model ?? get("providedModelName"),
    ...usageIn(get),
    tools:
      attributes["gen_ai.tool.definitions"] ??
      (tools.length > 0 ? tools.map((each) => asFields(each).content) : undefined),
    metadata: { ...asFields(unpacked(attributes.metadata)), ...metadata },
    attributes,
    fields: { ...asFields(unpacked(resourceAttributes)), ...given },
  });
}

/** Langfuse writes 0 for an amount that it does not know. */
function usageIn(get: (key: string) => unknown): Pick<Exported, "tokens" | "cost"> {
  const totalIn = (key: string): unknown => valueAt(get(key), "total");
  return {
    tokens:
      asAmount(totalIn("usageDetails") ?? get("totalUsage") ?? totalIn("usage") ?? get("totalTokens")) ||
      undefined,
    cost: asAmount(get("totalCost") ?? get("calculatedTotalCost") ?? totalIn("costDetails")) || undefined,
  };
}

/** Before it had types for them, Langfuse filed tools and agents as spans, or as generations if they named a model. */
function kindOf(type: string, attributes: Fields): string | undefined {
  const own = classify({ attributes, events: [] });
  if (own === "tool" || own === "agent") return own.toUpperCase();
  if (type === "SPAN" || type === "EVENT") return own === "model" ? "LLM" : undefined;
  return type === "GENERATION" ? "LLM" : type;
}

/** Langfuse's handler for LangChain adds each tool's definition to the prompt, as a tool's message. */
function isDefinition(message: unknown): boolean {
  const { role, content, tool_call_id } = asFields(message);
  const tool = asFields(asFields(content).function ?? content);
  const hasSchema = (tool.parameters ?? tool.input_schema ?? tool.description) !== undefined;
  return role === "tool" && !tool_call_id && typeof tool.name === "string" && hasSchema;
}
