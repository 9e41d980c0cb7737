import type { Place } from "../domain/case.js";
import { itemsOf, type JsonRecord, listIn } from "../io/table-json.js";
import { InputError } from "../text/errors.js";
import { asFields, asList, type Fields, isFields, valueAt } from "../text/json.js";
import { spansIn } from "./formats/opentelemetry.js";
import { holdsConversation, isMessageList } from "./messages/exchange.js";
import { notATrace, recordBody, type TraceBody, withStatedFields } from "./record.js";
import { isOfAgent, noConversation, spanField, spansBody } from "./spans/body.js";
import type { Span } from "./spans/span.js";
import { treeOf } from "./spans/tree.js";

/** A trace as a file or an agent gave it, before it has a case and a trial. */
export interface FoundTrace {
  body: TraceBody;
  /** Looks up a field by its dotted path. */
  field: (path: string) => unknown;
  /** The JSON that it was read from, where that is known. */
  text: string;
  place: Place;
}

/** The spans of one trace, and the record that they first came in. */
interface SpanGroup {
  spans: Span[];
  wrapper: Fields;
  place: Place;
}

const WRAPPERS = ["traces", "runs", "results", "data"];

/** Reads the JSON values of one file, or of one reply of an agent, into traces. */
export class TraceReader {
  /** Exporters write spans in batches as they end, so a trace is whole only when its file is. */
  private readonly held = new Map<string, SpanGroup>();

  /** `isOneRun` puts all spans in one trace, whatever their trace ids. */
  constructor(private readonly isOneRun = false) {}

  read(record: JsonRecord): FoundTrace[] {
    return at(record.place, () => this.readValue(record));
  }

  /** The traces of the spans that were read. Traces of other work, such as health checks, are left out. */
  end(): FoundTrace[] {
    const groups = [...this.held.values()];
    const found = groups.flatMap((group) => at(group.place, () => traceOfSpans(group)) ?? []);
    const [first] = groups;
    if (first && found.length === 0) throw placed(noConversation(first.spans), first.place);
    return found;
  }

  private readValue(record: JsonRecord): FoundTrace[] {
    const { value, text, place } = record;
    const spans = holdsMessages(value) ? undefined : spansIn(value);
    if (spans) return this.readSpans(spans, record);
    const fields = isConversation(value) ? { messages: value } : value;
    const body = isFields(fields) ? recordBody(fields) : undefined;
    if (body) return [{ body, field: (path) => valueAt(fields, path), text, place }];
    if (listIn(value, WRAPPERS) === undefined) throw notATrace(value);
    return itemsOf(record, WRAPPERS).flatMap((item) => this.read(item));
  }

  private readSpans(spans: Span[], { value, text, place }: JsonRecord): FoundTrace[] {
    const wrapper = "attributes" in asFields(value) ? {} : asFields(value);
    if (wrapper.case_id !== undefined && (wrapper.spans ?? wrapper.resourceSpans) !== undefined) {
      const found = traceOfSpans({ spans, wrapper, place });
      if (found === undefined) throw noConversation(spans);
      return [{ ...found, text }];
    }
    for (const span of spans) {
      const key = this.isOneRun ? "" : span.traceId;
      if (!this.held.has(key)) this.held.set(key, { spans: [], wrapper: withoutSpans(wrapper), place });
      this.held.get(key)?.spans.push(span);
    }
    return [];
  }
}

/** A record around spans, without them, so that they are not held twice. */
function withoutSpans({ spans, resourceSpans, resource_spans, batches, ...others }: Fields): Fields {
  return (spans ?? resourceSpans ?? resource_spans ?? batches) === undefined ? {} : others;
}

function traceOfSpans({ spans, wrapper, place }: SpanGroup): FoundTrace | undefined {
  const nodes = treeOf(spans);
  const body = spansBody(nodes);
  if (body === undefined && nodes.some(isOfAgent)) throw noConversation(spans);
  const field = (path: string): unknown => valueAt(wrapper, path) ?? spanField(nodes, path);
  return body && { body: withStatedFields(body, wrapper), field, text: "", place };
}

function holdsMessages(value: unknown): boolean {
  return Array.isArray(asFields(value).messages);
}

/** A bare list of messages. A list of records, each of which is one message with a case id, is not. */
function isConversation(value: unknown): boolean {
  return isMessageList(value) && !asList(value).some((item) => "case_id" in asFields(item));
}

/** Whether an agent's reply is meant as a trace. Any other JSON is the answer itself. */
export function isTraceLike(value: unknown): boolean {
  if (isConversation(value) || spansIn(value) !== undefined) return true;
  return isFields(value) && (value.crash !== undefined || holdsConversation(value));
}

/** Readers of a format know nothing of files, so their errors get their place here. */
export function at<T>(place: Place, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw placed(error, place);
  }
}

function placed(error: unknown, place: Place): unknown {
  return error instanceof InputError && !error.place
    ? new InputError(error.problem, error.mend, place)
    : error;
}
