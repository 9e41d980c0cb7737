import type { Place } from "../domain/case.js";
import type { JsonRecord } from "../io/read.js";
import { listIn, listItems } from "../io/table-json.js";
import { InputError } from "../text/errors.js";
import { describeShape, type Fields, valueAt } from "../text/json.js";
import type { FieldLookup, TraceBody, TraceFormat, TraceSink } from "./format.js";
import { addStatedFields } from "./format.js";
import { conversation } from "./formats/conversation.js";
import { openTelemetry } from "./formats/opentelemetry.js";
import { isAgentWork, noConversation, spanField, spansBody } from "./spans/body.js";
import type { Span } from "./spans/span.js";
import { buildTree } from "./spans/span.js";

/** The first format that recognises a record reads it, so the most general one comes last. */
const FORMATS: TraceFormat[] = [openTelemetry, conversation];

/** The keys under which a file may hold its list of records. */
const WRAPPERS = ["traces", "runs", "results", "data"];

/** Where a trace was read. `text` is its JSON, or "" where that is not known. */
export type TraceSource = Omit<JsonRecord, "value">;

/** The spans of one trace, and the record that they first came in. */
interface SpanGroup {
  spans: Span[];
  stated: Fields;
  place: Place;
}

/** Reads the JSON values of one file, or of one reply of an agent. `finish` turns each trace into what it gives. */
export class TraceReader<T> {
  /** Exporters write spans in batches as they end, so a trace is whole only when its file is. */
  private readonly held = new Map<string, SpanGroup>();

  /** `isOneRun` puts all spans in one trace, whatever their trace ids. */
  constructor(
    private readonly finish: (body: TraceBody, field: FieldLookup, source: TraceSource) => T,
    private readonly isOneRun = false,
  ) {}

  /** The traces that are whole with this record. */
  read(record: JsonRecord): T[] {
    const { value, place } = record;
    const format = FORMATS.find((each) => each.recognises(value));
    if (format === undefined) {
      if (listIn(value, WRAPPERS) === undefined) throw notATrace(value, place);
      return listItems(record, WRAPPERS).flatMap((item) => this.read(item));
    }
    const found: T[] = [];
    const sink: TraceSink = {
      trace: (body, field) => found.push(this.finish(body, field, record)),
      wholeSpans: (spans, stated) => {
        const joined = this.join(spans, stated, record);
        if (joined.length === 0) throw noConversation(spans);
        found.push(...joined);
      },
      spans: (spans, stated) => this.hold(spans, stated, place),
    };
    withPlace(place, () => format.read(value, sink));
    return found;
  }

  /** The traces of the spans that were held. Traces of other work, such as health checks, are left out. */
  end(): T[] {
    const groups = [...this.held.values()];
    const found = groups.flatMap(({ spans, stated, place }) =>
      withPlace(place, () => this.join(spans, stated, { text: "", place })),
    );
    const [first] = groups;
    if (first && found.length === 0) throw noConversation(first.spans, first.place);
    return found;
  }

  private hold(spans: Span[], stated: Fields, place: Place): void {
    for (const span of spans) {
      const key = this.isOneRun ? "" : span.traceId;
      if (!this.held.has(key)) this.held.set(key, { spans: [], stated, place });
      this.held.get(key)?.spans.push(span);
    }
  }

  /** The one trace of these spans, or none if they are not an agent's. */
  private join(spans: Span[], stated: Fields, source: TraceSource): T[] {
    const nodes = buildTree(spans);
    const body = spansBody(nodes);
    if (body === undefined && nodes.some(isAgentWork)) throw noConversation(spans);
    const field: FieldLookup = (path) => valueAt(stated, path) ?? spanField(nodes, path);
    return body ? [this.finish(addStatedFields(body, stated), field, source)] : [];
  }
}

/** The traces in what one run of an agent gave. */
export function readOneRun(values: unknown[], place: Place): TraceBody[] {
  const reader = new TraceReader((body) => body, true);
  return [...values.flatMap((value) => reader.read({ value, text: "", place })), ...reader.end()];
}

/** Whether an agent's reply is meant as a trace. Any other JSON is the answer itself. */
export function isTraceLike(value: unknown): boolean {
  return FORMATS.some((format) => (format.recognisesReply ?? format.recognises)(value));
}

/** Formats know nothing of files, so their errors get their place here. */
function withPlace<T>(place: Place, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError && !error.place
      ? new InputError(error.problem, error.mend, place)
      : error;
  }
}

function notATrace(value: unknown, place: Place): InputError {
  const fix = 'Give each trace "messages" or "output". docs/cases-and-traces.md lists the other formats.';
  return new InputError(`This is not a trace in a known format: found ${describeShape(value)}.`, fix, place);
}
