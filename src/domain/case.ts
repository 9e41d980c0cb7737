/** How the calls that an agent made must relate to the expected ones. */
export type MatchMode = "default" | "exact" | "in_order" | "superset";

/** How one argument is compared, in place of equality. */
export type ArgumentRule = "ignore" | "any_order" | { pattern: string } | { tolerance: number };

export interface ExpectedCall {
  name: string;
  args?: Record<string, unknown>;
  /** Rules by the path of an argument, such as `passengers` or `payment.*.amount`. */
  rules?: Record<string, ArgumentRule>;
}

export interface Expectation {
  /** `[]` means that nothing may change. Without it, calls are not compared. */
  calls?: ExpectedCall[];
  match?: MatchMode;
  contains?: string[];
  /** A reference answer, for L3. */
  answer?: string;
  forbidden_tools?: string[];
  forbidden_text?: string[];
}

/** One task of the regression set. */
export interface Case {
  id: string;
  input: unknown;
  scenario?: string;
  must_pass: boolean;
  expect: Expectation;
  /** Keeps the case out of the verdict through the day `until` (YYYY-MM-DD, in UTC). */
  quarantine?: { reason: string; until: string };
  metadata: Record<string, unknown>;
  place: Place;
}

/** What the user says, turn by turn, in a case whose input is `{turns: [...]}`. */
export function userTurns({ input }: Pick<Case, "input">): unknown[] | undefined {
  const turns = (input as { turns?: unknown } | null | undefined)?.turns;
  return Array.isArray(turns) && turns.length > 0 && Object.keys(input as object).length === 1
    ? turns
    : undefined;
}

/** Where in a user's files something stands. */
export interface Place {
  file: string;
  line?: number;
}
