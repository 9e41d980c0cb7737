/** What one judge used. */
export interface Spend {
  /** Traces put to the judge. */
  traces: number;
  /** HTTP requests, retries included. */
  requests: number;
  retries: number;
  /** Replies taken from the cache. */
  cached: number;
  input_tokens: number;
  output_tokens: number;
  /** Null unless prices are configured. */
  usd: number | null;
}

export interface Cost {
  /** Runs of the agent that this run made. 0 for recorded traces. */
  agent_runs: number;
  L2?: Spend;
  L3?: Spend;
  usd: number | null;
  /** What the cascade spared, against judging and verifying every trace. */
  saving: { judgements: number; verifications: number; usd: number | null };
}

/** Scores are compared only between judges of one `fingerprint`. */
export interface JudgeIdentity {
  model: string;
  rubric: { name: string; version: string; hash: string };
  /** Of all that shapes a score: the rubric, the models, the prompt and its settings. Not of the endpoint. */
  fingerprint: string;
}
