import type { Tier } from "../cascade/signal.js";
import type { Stage } from "./record.js";
import type { Spend } from "./spend.js";

export type JudgeEstimate = Omit<Spend, "retries">;

/** What `run --dry-run` finds. L3 is reckoned for every trace that passes the rules, which is the most it gets. */
export interface Estimate {
  stage: Stage;
  tiers: Tier[];
  traces: number;
  /** First trials. Where this is not 0, the traces do not exist yet, and tokens are a lower bound. */
  agent_runs: number;
  /** To both judges together. */
  requests: number;
  /** Caps on spend that the run would reach. */
  warnings: string[];
  L2?: JudgeEstimate;
  L3?: JudgeEstimate;
}
