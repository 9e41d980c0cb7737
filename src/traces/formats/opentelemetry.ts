import { asFields, asList, asName, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { exactValue } from "../../text/long-integers.js";
import type { TraceFormat } from "../format.js";
import { withRun } from "../spans/exported.js";
import { readTime, type Span, type SpanEvent } from "../spans/span.js";

/** OpenTelemetry spans: an OTLP envelope, a flat list, `{spans}`, or one span alone. */
export const openTelemetry: TraceFormat = {
  recognises: (value) =>
    !Array.isArray(asFields(value).messages) &&
    (isSpan(value) || resourcesIn(value) !== undefined || spanList(value).some(isSpan)),

  read(value, sink) {
    const record = "attributes" in asFields(value) ? {} : asFields(value);
    const { spans, resourceSpans, resource_spans, batches, ...others } = record;
    // any-agent writes one trace to a record, with its `final_output`.
    if (
      (record.case_id !== undefined || "final_output" in record) &&
      (spans ?? resourceSpans) !== undefined
    ) {
      const found = spansIn(value);
      const output = record.final_output ?? record.output;
      sink.wholeSpans(output ? withRun(found, { output }) : found, record);
    } else {
      // The record's other fields are kept without its spans, so that those are not held twice.
      const isWrapper = (spans ?? resourceSpans ?? resource_spans ?? batches) !== undefined;
      sink.spans(spansIn(value), isWrapper ? others : {});
    }
  },
};

function spanContext(span: Fields): Fields {
  return asFields(span.context ?? span._spanContext ?? span.spanContext ?? span);
}

function isSpan(value: unknown): boolean {
  const span = asFields(value);
  const ids = spanContext(span);
  const hasIds =
    (ids.trace_id ?? ids.traceId) !== undefined && (ids.span_id ?? ids.spanId ?? span.id) !== undefined;
  const isTimed = (span.start_time ?? span.startTime ?? span.startTimeUnixNano) !== undefined;
  const isRecord = "messages" in span || "output" in span || "outputs" in span || "spans" in span;
  return hasIds && ("attributes" in span || (isTimed && !isRecord));
}

function spansIn(value: unknown): Span[] {
  if (isSpan(value)) return [readSpan(value, {})];
  return resourcesIn(value)?.flatMap(readResource) ?? spanList(value).map((span) => readSpan(span, {}));
}

function spanList(value: unknown): unknown[] {
  return asList(asFields(value).spans ?? value);
}

/** The entries of an OTLP envelope, each of which holds the spans of one resource. */
function resourcesIn(value: unknown): unknown[] | undefined {
  const { resourceSpans, resource_spans, batches } = asFields(value);
  const entries = asList(resourceSpans ?? resource_spans ?? batches);
  return entries.some((entry) => listedScopes(entry) !== undefined) ? entries : undefined;
}

function listedScopes(entry: unknown): unknown {
  const { scopeSpans, scope_spans, instrumentationLibrarySpans } = asFields(entry);
  return scopeSpans ?? scope_spans ?? instrumentationLibrarySpans;
}

function readResource(entry: unknown): Span[] {
  const resource = readAttributes(asFields(entry).resource);
  const spans = asList(listedScopes(entry)).flatMap((scope) => asList(asFields(scope).spans));
  return spans.map((span) => readSpan(span, resource));
}

export function readSpan(value: unknown, resource: Fields): Span {
  const span = asFields(value);
  const ids = spanContext(span);
  const parent = span.parent_span_id ?? span.parentSpanId ?? span.parent_id ?? span.parentId;
  const events = asList(span.events ?? span.span_events).map(readEvent);
  const start = readTime(
    span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.start_time ?? span.startTime,
  );
  const end = readTime(span.endTimeUnixNano ?? span.end_time_unix_nano ?? span.end_time ?? span.endTime);
  return {
    // any-agent writes an id as an integer of 128 bits.
    traceId:
      typeof ids.trace_id === "number"
        ? String(exactValue(ids, "trace_id"))
        : asText(ids.trace_id ?? ids.traceId),
    id: asName(ids.span_id ?? ids.spanId ?? span.id),
    parentId: asName(parent ?? asFields(span.parentSpanContext).spanId ?? asFields(span.parent).span_id),
    name: asText(span.name),
    start,
    end: Math.max(start, end),
    attributes: withPhoenixKind(readAttributes(span), span.span_kind),
    resource: span.resource === undefined ? resource : readAttributes(span.resource),
    events,
    error: readError(span, events),
  };
}

/** Phoenix moves OpenInference's kind out of the attributes. */
function withPhoenixKind(attributes: Fields, kind: unknown): Fields {
  const isKnown = /^(LLM|TOOL|AGENT|CHAIN|RETRIEVER|EMBEDDING|RERANKER|GUARDRAIL|EVALUATOR)$/.test(
    asText(kind),
  );
  if (!isKnown) return attributes;
  // Naming steps after an agent's span that states no name would change the hashes that labels are tied to.
  const isUnnamed =
    kind === "AGENT" && (attributes["agent.name"] ?? attributes["graph.node.id"]) === undefined;
  return { "openinference.span.kind": isUnnamed ? "CHAIN" : kind, ...attributes };
}

function readEvent(value: unknown): SpanEvent {
  const event = asFields(value);
  return { name: asText(event.name ?? event.event_name), attributes: readAttributes(event) };
}

function readAttributes(holder: unknown): Fields {
  return pairs(unpacked(asFields(holder).attributes));
}

function pairs(value: unknown): Fields {
  if (!Array.isArray(value)) return asFields(value);
  return Object.fromEntries(value.map(asFields).map((pair) => [asText(pair.key), plain(pair.value)]));
}

/** OTLP wraps each value in an object that names its type. */
function plain(value: unknown): unknown {
  if (!isFields(value)) return value;
  const [type = "", inner] = Object.entries(value)[0] ?? [];
  if (/^array_?value$/i.test(type)) return asList(asFields(inner).values).map(plain);
  if (/^kvlist_?value$/i.test(type)) return pairs(asFields(inner).values);
  const isInteger = /^int_?value$/i.test(type) && Number.isSafeInteger(Number(asText(inner)));
  return isInteger ? Number(inner) : inner;
}

function readError(span: Fields, events: SpanEvent[]): string | undefined {
  const status = asFields(span.status);
  const code = asText(status.code ?? status.status_code ?? span.status_code ?? span.status);
  if (code !== "2" && !/error$/i.test(code)) return undefined;
  const thrown = events.find(({ name }) => name === "exception")?.attributes["exception.message"];
  return asName(thrown) ?? asName(status.message ?? status.description ?? span.status_message) ?? "error";
}
