import { asFields, asList, asText, type Fields } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { statedOn } from "../spans/exported.js";
import type { Span } from "../spans/span.js";
import { asAmount } from "../usage.js";
import { readSpan } from "./opentelemetry.js";

/** One trace of Jaeger's JSON, which lists them under `data`. */
export const jaeger: TraceFormat = {
  recognises: (value) => asFields(asList(asFields(value).spans)[0]).spanID !== undefined,
  read(value, sink) {
    const trace = asFields(value);
    const spans = asList(trace.spans).map((span) => fromJaeger(asFields(span), asFields(trace.processes)));
    sink.wholeSpans(spans, statedOn(trace));
  },
};

function tagsIn(tags: unknown): Fields {
  return Object.fromEntries(asList(tags).map((tag) => [asText(asFields(tag).key), asFields(tag).value]));
}

function fromJaeger(span: Fields, processes: Fields): Span {
  const attributes = tagsIn(span.tags);
  const events = asList(span.logs).map((log) => {
    const fields = tagsIn(asFields(log).fields);
    return { name: fields.event, attributes: fields };
  });
  const references = asList(span.references).map(asFields);
  const parent = references.find(({ refType }) => refType === "CHILD_OF") ?? references[0];
  const hasFailed = asText(attributes.error) === "true";
  const { serviceName, tags } = asFields(span.process ?? processes[asText(span.processID)]);
  const standard = {
    trace_id: span.traceID,
    span_id: span.spanID,
    parent_span_id: parent?.spanID ?? span.parentSpanID,
    name: span.operationName,
    attributes,
    events,
    status: {
      code: hasFailed ? "error" : attributes["otel.status_code"],
      message: attributes["otel.status_description"],
    },
  };
  // Jaeger counts in microseconds.
  const start = (asAmount(span.startTime) ?? 0) / 1000;
  const end = start + (asAmount(span.duration) ?? 0) / 1000;
  return { ...readSpan(standard, { "service.name": serviceName, ...tagsIn(tags) }), start, end };
}
