import type { Interval } from "./metric.js";
import type { JudgeIdentity, Standing } from "./run.js";

/** With fewer items or cases, kappa is mostly noise, and gives a judge no standing. */
export const FEWEST_FOR_STANDING = { items: 30, cases: 10 };

/** How well two raters agree on one dimension. */
export interface Agreement {
  name: string;
  /** Null where both sides gave one and the same rating throughout. */
  kappa: number | null;
  /** 95%. Null where the ratings vary too little to give one, as with perfect agreement. */
  interval: Interval | null;
  items: number;
  cases: number;
  /** The shares of items rated the same, and at most one point apart. */
  agreement: number;
  within_one: number;
  /** How much higher the first side rates, on average. */
  bias: number;
  /** The sides that gave every item one rating. Kappa is then 0 or undefined, however close they are. */
  constant: ("a" | "b")[];
  /** Null with too few items, or no kappa. */
  reading: Standing | null;
}

/** The two sides' ratings of one trace on one dimension. On `pass`, they are 1 or 0. */
export interface RatingPair {
  case_id: string;
  trial?: number;
  dimension: string;
  a: number;
  b: number;
}

export type NoStanding =
  | { kind: "no_dimension" }
  | { kind: "not_rated" | "never_varies"; name: string }
  | { kind: "too_few"; name: string; items: number; cases: number }
  | { kind: "too_few_blind"; items: number };

/** In a result, `why` is words that follow "No standing: ". */
export type OverallStanding<Why = string> =
  { state: Standing; kappa: number; dimension: string } | { state: "undetermined"; why: Why };

/** What became of a command's file. `file` is its path from the working directory, if it is inside that. */
export type SavedFile<Why = string> =
  | { state: "written"; file: string }
  /** `skipped` was on purpose, and `failed` was not. In a result, `why` is a sentence or two. */
  | { state: "skipped" | "failed"; file: string; why: Why };

export type SkipReason = "not_wanted" | "no_standing" | "other_judge" | "dry_run" | "no_evidence" | "too_few";

export interface AgreeNotices {
  file_skipped: { why: SkipReason };
  file_not_written: { problem: string; fix: string };
  other_rubric: { labels: number };
  one_sided: { names: string[] };
  wide_interval: { name: string };
  /** Labels that were given with the judge's scores in view. */
  not_blind: { labels: number; areLeftOut: boolean };
  uneven_sample: Record<never, never>;
}

/** What `agree --json` prints. */
export interface AgreeResult {
  a: { kind: "run" | "labels" | "table"; name: string };
  b: AgreeResult["a"];
  /** Items that both sides have, and that only one has. */
  items: number;
  unmatched: { a: number; b: number };
  /** `pass` is one of them only where it is all that the sides share, or where neither is a run. */
  dimensions: Agreement[];
  /** Agreement on pass or fail. For a run this is its judge's decision, without the traces that it deferred. */
  pass: Agreement | null;
  standing: OverallStanding;
  worst: RatingPair[];
  warnings: string[];
  /** Whose standing was measured. Null unless one side is a known judge and the other is people. */
  judge: JudgeIdentity | null;
  /** Null where there is no judge to record a standing for. */
  saved: SavedFile | null;
}
