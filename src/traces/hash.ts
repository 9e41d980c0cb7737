import type { Trace } from "../domain/trace.js";
import { fingerprint } from "../text/fingerprint.js";
import { type Mask, maskDeep } from "../text/mask.js";

/**
 * Identifies a trace by what happened in it, whatever its format, file or trial number. Secrets are masked
 * first, so that a stored transcript has the hash of the trace it came from.
 */
export function traceHash(trace: Pick<Trace, "case_id" | "steps">, mask: Mask): string {
  return fingerprint([trace.case_id, maskDeep(trace.steps, mask)]);
}
