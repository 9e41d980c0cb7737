import type { Trace } from "../domain/trace.js";
import type { Fields } from "../text/json.js";
import type { Span } from "./spans/span.js";

/** Looks up a field of a trace's record, or an attribute of its spans, by its dotted path. */
export type FieldLookup = (path: string) => unknown;

/** Takes what a format finds in a record. A format may call it any number of times for one record. */
export interface TraceSink {
  /** A whole trace. `field` is where its case id and its trial are looked up. */
  trace(body: TraceBody, field: FieldLookup): void;
  /** All the spans of one trace, and the fields that its record states beside them. */
  wholeSpans(spans: Span[], stated: Fields): void;
  /** Spans of any traces, whose other spans may be in other records. They are joined by their trace ids. */
  spans(spans: Span[], stated: Fields): void;
}

/** One way of recording traces. A new one is a file in formats/, and a line in `FORMATS` in read.ts. */
export interface TraceFormat {
  /** Whether a JSON value is a record of this format. It looks only at the shape, and never throws. */
  recognises(value: unknown): boolean;
  /** A stricter test for an agent's reply, for a format whose records could be mistaken for an answer in JSON. */
  recognisesReply?(value: unknown): boolean;
  /** Reads a value that it recognised. It throws an InputError, without a place, rather than skip a part. */
  read(value: unknown, sink: TraceSink): void;
}

/** What happened in a trace, without which case and trial it was. */
export type TraceBody = Omit<Trace, "case_id" | "trial" | "place">;
