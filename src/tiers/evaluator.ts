import type { Case } from "../domain/case.js";
import type { Finding, Tier } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";

/** A source of signals at one tier. A tier is all the evaluators that name it. */
export interface Evaluator {
  tier: Tier;
  /** A fault outside the trace is a failed finding, never a throw. Slow evaluators bound their own concurrency. */
  evaluate: (trace: Trace, testCase: Case) => Finding | Promise<Finding>;
}
