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

/** Text that may stand inside a longer word, a whole word or phrase, or a pattern. */
export type SingleFact = string | { word: string } | { pattern: string };

/** An item of `contains` or `forbidden_text`. */
export type Fact = SingleFact | { any: SingleFact[] };

/** The facts of which any one counts as this fact. */
export function choicesOf(fact: Fact): SingleFact[] {
  return typeof fact === "object" && "any" in fact ? fact.any : [fact];
}

export interface Expectation {
  /** `[]` means that nothing may change. Without it, calls are not compared. */
  calls?: ExpectedCall[];
  match?: MatchMode;
  contains?: Fact[];
  /** A reference answer, for L3. */
  answer?: string;
  forbidden_tools?: string[];
  forbidden_text?: Fact[];
  /** A subset of the trace's `state`. */
  state?: Record<string, unknown>;
  /** Rules by a path in the state, as for the arguments of a call. */
  state_rules?: Record<string, ArgumentRule>;
  /** What the judge must find true of the conversation, in the team's own words. */
  criteria?: string[];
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
  /** Keys in which another tool keeps its expectations. No check reads them, so the user is warned. */
  unread?: string[];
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
