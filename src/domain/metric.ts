/** The length and cost of the agent's path. The last three are there only where the trace gives them. */
export interface Measures {
  turns: number;
  tool_calls: number;
  repeated_calls: number;
  tool_errors: number;
  tokens?: number;
  cost?: number;
  seconds?: number;
}

/** What L1 records about a trace beside its signals. */
export interface PathFacts {
  measures: Measures;
  /** The names of the tools that were called, each once, sorted. */
  tools: string[];
  /** Absent unless `handover_tools` is set. */
  handed_over?: boolean;
}

export interface Interval {
  low: number;
  high: number;
}

export type Reading = "worse" | "lower, not significant" | "within noise" | "better" | "not tested";

export interface Comparison {
  baseline: number;
  delta: number;
  /** 95%, about these pinned cases. Null where the data cannot give one. */
  interval: Interval | null;
  /** One-sided, for a change for the worse. Null for a metric that is shown and not tested. */
  p: number | null;
  reading: Reading;
}

export interface Metric {
  /** `primary` is the share not rejected. `passed` is left out where it is the same. */
  kind: "primary" | "passed" | "handover" | "dimension" | "scenario" | "tool" | "measure";
  name: string;
  /** A share runs from 0 to 1. */
  unit: "share" | "score" | "amount";
  /** Cases that have it on both sides or, with no comparison, in this run. */
  cases: number;
  candidate: number;
  comparison: Comparison | null;
}
