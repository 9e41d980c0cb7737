// What a trace was read from, as a hash. No change to a reader can alter it, so labels are tied to it.

import { createHash } from "node:crypto";
import type { Trace } from "../domain/trace.js";

/** The same on every checkout, whatever git did to the line ends. */
function normalised(text: string): string {
  return text.replaceAll("\r", "").trim();
}

/** Gives the traces of one file their `source`. */
export class FileSources {
  /** Of the records so far whose spans were held. A trace that is joined from them may lie in any. */
  private readonly held = createHash("sha256");

  constructor(private readonly isWanted = false) {}

  /** Traces that are whole in one record. It is hashed only if a label needs that. */
  ofRecord(traces: Trace[], text: string): Trace[] {
    if (!this.isWanted) return traces;
    let digest: string | undefined;
    return numbered(traces, () => {
      digest ??= createHash("sha256").update(normalised(text)).digest("hex");
      return digest;
    });
  }

  hold(text: string): void {
    if (this.isWanted) this.held.update(`${normalised(text)}\n`);
  }

  /** Traces that were joined from held spans. */
  ofHeld(traces: Trace[]): Trace[] {
    if (!this.isWanted || traces.length === 0) return traces;
    const digest = this.held.copy().digest("hex");
    return numbered(traces, () => digest);
  }
}

/** One text may hold several traces of a case, which their order tells apart. */
function numbered(traces: Trace[], digest: () => string): Trace[] {
  const seen = new Map<string, number>();
  for (const trace of traces) {
    const nth = seen.get(trace.case_id) ?? 0;
    seen.set(trace.case_id, nth + 1);
    // V8 puts a function that is written straight into a property in the old heap. There it would hold the text of
    // each record until the next full collection.
    const source = (): string => `${digest()} ${nth}`;
    trace.source = source;
  }
  return traces;
}
