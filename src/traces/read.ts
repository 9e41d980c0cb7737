import type { Place } from "../domain/case.js";
import type { JsonRecord } from "../io/read.js";
import { InputError } from "../text/errors.js";
import { type Fields, valueAt } from "../text/json.js";
import { accountFor } from "./account.js";
import { addStatedFields, type FieldLookup, type TraceBody, type TraceSink } from "./format.js";
import { eachRecord } from "./records.js";
import { isAgentWork, noConversation, spanField, spansBody } from "./spans/body.js";
import { buildTree, type Span } from "./spans/span.js";
import { surveySpans } from "./spans/unread.js";

/** Where a trace was read. `text` is its JSON, or "" where that is not known. */
export type TraceSource = Omit<JsonRecord, "value">;

/** The spans of one trace, and the record that they first came in. */
interface SpanGroup {
  spans: Span[];
  stated: Fields;
  place: Place;
  outer: Fields[];
}

export interface ReadOptions {
  /** Puts all spans in one trace, whatever their trace ids. */
  isOneRun?: boolean;
  /** The dotted path under which a value lists its records. */
  records?: string;
}

/** Reads the JSON values of one file, or of one reply of an agent. `finish` turns each trace into what it gives. */
export class TraceReader<T> {
  /** Exporters write spans in batches as they end, so a trace is whole only when its file is. */
  private readonly held = new Map<string, SpanGroup>();

  /** The first spans that made no trace, for the error if none do. */
  private idle: Pick<SpanGroup, "spans" | "place"> | undefined;
  private hasTraces = false;

  constructor(
    private readonly finish: (body: TraceBody, field: FieldLookup, source: TraceSource) => T,
    private readonly options: ReadOptions = {},
  ) {}

  get isHolding(): boolean {
    return this.held.size > 0;
  }

  /** The traces that are whole with this record. */
  read(record: JsonRecord): T[] {
    const found: T[] = [];
    eachRecord(record, this.options.records, (format, item, outer) => {
      const sink: TraceSink = {
        trace: (body, field, read) =>
          found.push(this.finish(accountFor(body, read), orIn(outer, field), item)),
        wholeSpans: (spans, stated) => {
          const joined = this.join({ spans, stated, place: item.place, outer }, item.text);
          if (joined.length === 0 && stated.case_id !== undefined) throw noConversation(spans);
          found.push(...joined);
        },
        spans: (spans, stated) => this.hold({ spans, stated, place: item.place, outer }),
      };
      withPlace(item.place, () => format.read(item.value, sink));
    });
    return found;
  }

  /** The traces with these ids, of which no more spans will come. */
  release(traceIds: Iterable<string>): T[] {
    return [...traceIds].flatMap((id) => {
      const group = this.held.get(id);
      this.held.delete(id);
      return group ? withPlace(group.place, () => this.join(group, "")) : [];
    });
  }

  /** The traces of the spans that were held. Traces of other work, such as health checks, are left out. */
  end(): T[] {
    const found = this.release(this.held.keys());
    if (this.idle && !this.hasTraces) throw noConversation(this.idle.spans, this.idle.place);
    return found;
  }

  private hold({ spans, stated, ...source }: SpanGroup): void {
    for (const span of spans) {
      const key = this.options.isOneRun ? "" : span.traceId;
      const group = this.held.get(key) ?? { spans: [], stated, ...source };
      if (group.stated !== stated) group.stated = { ...stated, ...group.stated };
      group.spans.push(span);
      this.held.set(key, group);
    }
  }

  /** The one trace of these spans, or none if they are not an agent's. */
  private join({ spans, stated, place, outer }: SpanGroup, text: string): T[] {
    const nodes = buildTree(spans);
    const body = spansBody(nodes);
    if (body === undefined) {
      if (nodes.some(isAgentWork)) throw noConversation(spans);
      this.idle ??= { spans, place };
      return [];
    }
    this.hasTraces = true;
    const { spans: _, resourceSpans, ...beside } = stated;
    accountFor(addStatedFields(body, stated), beside, surveySpans(nodes));
    const field: FieldLookup = (path) => valueAt(stated, path) ?? spanField(nodes, path);
    return [this.finish(body, orIn(outer, field), { text, place })];
  }
}

/** The ids of the traces that a record holds some of the spans of. */
export function partialTraceIds(record: JsonRecord, records: string | undefined): string[] {
  const ids = new Set<string>();
  const sink: TraceSink = {
    trace: () => {},
    wholeSpans: () => {},
    spans: (spans) => {
      for (const { traceId } of spans) ids.add(traceId);
    },
  };
  eachRecord(record, records, (format, { value }) => format.read(value, sink));
  return [...ids];
}

/** A field that a listed record lacks may stand beside the list. A trial or an id there would be every record's. */
function orIn(outer: Fields[], field: FieldLookup): FieldLookup {
  if (outer.length === 0) return field;
  return (path) => {
    const own = field(path);
    if (own !== undefined || /^(trial|id|trace_id)$/.test(path)) return own;
    return outer.map((each) => valueAt(each, path)).find((value) => value !== undefined);
  };
}

/** The traces in what one run of an agent gave. */
export function readOneRun(values: unknown[], place: Place): TraceBody[] {
  const reader = new TraceReader((body) => body, { isOneRun: true });
  return [...values.flatMap((value) => reader.read({ value, text: "", place })), ...reader.end()];
}

/** Formats know nothing of files, so their errors get their place here. */
function withPlace<T>(place: Place, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError && !error.place
      ? new InputError(error.problem, error.fix, place)
      : error;
  }
}
