import * as z from "zod";
import { text, whole } from "./fields.js";

/** How the calls that an agent made must relate to the expected ones. */
export type MatchMode = "default" | "exact" | "in_order" | "superset";

/** How one argument is compared, in place of equality. */
export type ArgumentRule = "ignore" | "any_order" | { pattern: string } | { tolerance: number };

export interface ExpectedCall {
  name: string;
  args?: Record<string, unknown>;
  /** Rules by the path of an argument, such as `passengers` or `payment.*.amount`. */
  rules?: Record<string, ArgumentRule>;
  /** For a case about an error, such as an order that does not exist: a call that failed meets it too. */
  may_fail?: boolean;
}

/** Plain text, a whole word or phrase, or a pattern. A `final` one is for the final answer. */
export type SingleFact = string | { word: string } | { pattern: string; final?: boolean };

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
  /** What single turns expect. A file has each in its turn, and reading moves it here, out of the agent's sight. */
  turns?: TurnExpectation[];
}

/** What the agent must do between one turn of the user and the next. */
export interface TurnExpectation
  extends Pick<Expectation, "calls" | "match" | "contains" | "forbidden_tools" | "forbidden_text"> {
  /** The turn's place in the script, from 0. */
  turn: number;
}

/** The case's own expectation, and those of its turns. */
export function everyExpectation({ expect }: Pick<Case, "expect">): Omit<Expectation, "turns">[] {
  return [expect, ...(expect.turns ?? [])];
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
  /** Keys in which another tool keeps its expectations. They are refused, unless a user's own script reads them. */
  unread?: string[];
  /** Set where a `goal` stands beside the input. It is metadata, which the agent sees, so the user is warned. */
  stray_goal?: true;
  place: Place;
}

/** A turn that is said whenever the agent's last message matches the pattern `when`. */
export interface WhenTurn {
  when: string;
  say: unknown;
}

/** What a model that plays the user is after, and how it talks. */
export interface UserGoal {
  goal: string;
  persona?: string;
  /** The user's first message, word for word. */
  opening?: string;
}

/** The `turns` of an input that has nothing else. */
export function turnsIn(input: unknown): unknown {
  const turns = (input as { turns?: unknown } | null | undefined)?.turns;
  return turns !== undefined && Object.keys(input as object).length === 1 ? turns : undefined;
}

/** The script of a case whose input is `{turns: [...]}`. */
export function userTurns({ input }: Pick<Case, "input">): unknown[] | undefined {
  const turns = turnsIn(input);
  return Array.isArray(turns) && turns.length > 0 ? turns : undefined;
}

/** The goal of a case whose input is `{turns: {goal}}`. */
export function userGoal({ input }: Pick<Case, "input">): UserGoal | undefined {
  const turns = turnsIn(input);
  return typeof turns === "object" && turns !== null && "goal" in turns ? (turns as UserGoal) : undefined;
}

export function isWhenTurn(turn: unknown): turn is WhenTurn {
  return typeof turn === "object" && turn !== null && "when" in turn && "say" in turn;
}

/** Whether the user's turns depend on what the agent says, so that the conversation might never end. */
export function isInteractive(testCase: Pick<Case, "input">): boolean {
  return userGoal(testCase) !== undefined || (userTurns(testCase)?.some(isWhenTurn) ?? false);
}

/** Where in a user's files something stands. */
export const placeSchema = z.object({
  file: text,
  line: whole.optional(),
});
export type Place = z.output<typeof placeSchema>;
