export type HealthCheck = "bunched" | "correlated" | "confidently_wrong" | "votes_differ";

export interface HealthFinding {
  check: HealthCheck;
  dimensions: string[];
  /** The share or the correlation that raised it. */
  value: number;
  message: string;
  /** How to fix it. */
  mend: string;
}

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
  | { state: "none"; why: string };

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

/** What `health --json` prints. */
export interface HealthResult {
  /** Traces that the judge rated. */
  traces: number;
  findings: HealthFinding[];
  /** Checks that had too little data. They are listed, so that having no finding is not taken for good health. */
  unchecked: { check: HealthCheck; needs: string }[];
  dimensions: RatingSpread[];
  weights: { from_labels: LabelWeights | null; from_choices: ChoiceWeights | null };
}
