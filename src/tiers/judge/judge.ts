import type { Case } from "../../domain/case.js";
import type { JudgeIdentity, Spend } from "../../domain/run.js";
import type { Finding } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import type { Evaluator } from "../evaluator.js";

/** What judging a trace would take if no request had to be repeated. Tokens are of the uncached requests. */
export interface TraceEstimate {
  requests: number;
  cached: number;
  input_tokens: number;
  output_tokens: number;
  usd: number | null;
}

export interface Judge extends Evaluator {
  identity: JudgeIdentity;
  evaluate(trace: Trace, testCase: Case): Promise<Finding>;
  /** Sends nothing. A request that an earlier estimate counted is taken as cached, if the cache is on. */
  estimate(trace: Trace, testCase: Case): Promise<TraceEstimate>;
  spend(): Spend;
  /** Sentences for the run's record, such as that the server refused `temperature`. */
  notes(): string[];
  close(): Promise<void>;
}
