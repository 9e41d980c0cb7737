import { asFields, asList, asText, type Fields, valueAt } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { unquoted } from "../messages/encoded.js";
import { exportedSpan, statedOn } from "../spans/exported.js";
import type { Span } from "../spans/span.js";
import { asAmount } from "../usage.js";
import { readSpan } from "./opentelemetry.js";

/** A trace of MLflow 2 or 3: what `Trace.to_json()` writes, or a row of `search_traces()`. */
export const mlflow: TraceFormat = {
  recognises(value) {
    const [first] = spansIn(asFields(value));
    return first !== undefined && "mlflow.traceRequestId" in asFields(asFields(first).attributes);
  },
  read(value, sink) {
    const record = asFields(value);
    const info = asFields(record.info ?? asFields(record.trace).info ?? record);
    const own = Object.entries({
      ...asFields(info.request_metadata ?? info.trace_metadata),
      ...asFields(info.tags),
    });
    const metadata = Object.fromEntries(own.filter(([key]) => !key.startsWith("mlflow.")));
    const spans = spansIn(record).map((span) =>
      readSpan(span, { ...Object.fromEntries(own), ...info, ...record }),
    );
    const nameOf = withoutCounts(spans);
    sink.wholeSpans(
      spans.map((span) => fromMlflow(span, nameOf(span))),
      statedOn(record, metadata),
    );
  },
};

function spansIn({ data, spans, trace }: Fields): unknown[] {
  return asList(spans ?? asFields(data ?? asFields(trace).data).spans);
}

/** MLflow 2 numbers the spans that share a name, so two calls of `refund` become `refund_1` and `refund_2`. */
function withoutCounts(spans: Span[]): (span: Span) => string {
  const names = new Set(spans.map(({ name }) => name));
  const outputs = spans.map(({ attributes }) => asText(attributes["mlflow.spanOutputs"])).join("");
  return ({ name, attributes }) => {
    const bare = name.replace(/_\d+$/, "");
    if (bare === name || !names.has(`${bare}_1`) || !names.has(`${bare}_2`)) return name;
    const isOwnName =
      unquoted(attributes["mlflow.spanFunctionName"]) === name || outputs.includes(`"${name}"`);
    return isOwnName ? name : bare;
  };
}

function fromMlflow(span: Span, name: string): Span {
  // Every attribute is JSON text.
  const attributes = Object.fromEntries(
    Object.entries(span.attributes).map(([key, value]) => [key, unquoted(value)]),
  );
  const type = asText(attributes["mlflow.spanType"]);
  const [input, output] = [attributes["mlflow.spanInputs"], attributes["mlflow.spanOutputs"]];
  const usage = (key: string): unknown => valueAt(attributes, `mlflow.${key}`);
  const piece = exportedSpan({
    ...span,
    traceId: attributes["mlflow.traceRequestId"] ?? span.traceId,
    name,
    kind: type === "CHAT_MODEL" ? "LLM" : type === "UNKNOWN" || type === "" ? undefined : type,
    input,
    output: output === "null" ? undefined : output,
    model:
      attributes["mlflow.llm.model"] ?? attributes.model ?? valueAt(attributes, "invocation_params.model"),
    tokens: asAmount(
      usage("chat.tokenUsage.total_tokens") ??
        valueAt(output, "usage.total_tokens") ??
        valueAt(output, "llm_output.token_usage.total_tokens"),
    ),
    cost: asAmount(usage("llm.cost.total_cost")),
    tools: attributes["mlflow.chat.tools"],
    attributes: { ...attributes, "tool_call.id": attributes.tool_call_id },
    fields: span.resource,
  });
  return { ...piece, start: span.start, end: span.end, events: span.events };
}
