import type { Finding, Tier } from "../cascade/signal.js";
import type { Case } from "../cases/case.js";
import type { Trace } from "../traces/trace.js";

/** A source of signals at one tier. A tier is all the evaluators that name it. */
export interface Evaluator {
  tier: Tier;
  /** A fault outside the trace is a failed finding, never a throw. Slow evaluators bound their own concurrency. */
  evaluate: (trace: Trace, testCase: Case) => Finding | Promise<Finding>;
}
