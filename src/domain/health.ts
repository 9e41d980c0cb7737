/** A fault of the rubric. `value` is the share or the correlation that raised it. */
export type HealthFinding = { dimensions: string[]; value: number } & (
  | { check: "bunched"; rating: number; traces: number; of: number }
  | { check: "correlated" }
  | { check: "confidently_wrong"; passed: number; traces: number; of: number; cases: string[] }
  | { check: "votes_differ"; gap: number; traces: number; of: number }
);

export type HealthCheck = HealthFinding["check"];

/** How the ratings on one dimension are spread. */
export interface RatingSpread {
  name: string;
  items: number;
  mean: number;
  /** Each rating that was given, and to how many items. */
  ratings: { rating: number; items: number }[];
}

export interface SuggestedWeight {
  name: string;
  /** The rubric's weight. Null where the ratings came from a table. */
  current: number | null;
  suggested: number;
}

export type LabelWeights =
  | {
      state: "suggested";
      weights: SuggestedWeight[];
      good: number;
      bad: number;
      /** How often a good trace outscores a bad one. `suggested` is measured on cases that it was not fitted to. */
      auc: { current: number; suggested: number };
    }
  | NoWeights;

export type NoWeights = { state: "none" } & (
  | { code: "one_dimension" | "other_scale" | "none_helps" }
  | { code: "too_few"; needed: number; good: number; bad: number }
);

/** A user's statement that the dimension `more` matters `times` as much as `less`. */
export interface WeightChoice {
  more: string;
  less: string;
  times: number;
}

export interface ChoiceWeights {
  weights: SuggestedWeight[];
  /** Choices that the others outvote or cancel. */
  contradicted: WeightChoice[];
}

/** `health --json` prints this, with words added. */
export interface HealthResult {
  /** Traces that the judge rated. */
  traces: number;
  findings: HealthFinding[];
  /** Checks that had too little data. They are listed, so that having no finding is not taken for good health. */
  unchecked: { check: HealthCheck; fewest: number }[];
  dimensions: RatingSpread[];
  weights: { from_labels: LabelWeights | null; from_choices: ChoiceWeights | null };
}
