import type { Expectation, ExpectedCall, Fact, UserGoal } from "../../../domain/case.js";
import type { NotCarried } from "../../../domain/setup.js";
import { asText, type Fields } from "../../../text/json.js";
import type { SourcePart } from "./source-part.js";

/** One test of another tool on its way to being a case, with what could not come along. */
export class Converted {
  /** What the id is made from, where the test has no `id` of its own. */
  name?: string;
  id?: string;
  /** Left undefined where the test cannot be a case at all. */
  input?: unknown;
  scenario?: string;
  metadata: Fields = {};
  readonly expect: Expectation = {};
  private readonly explained: Pick<NotCarried, "what" | "why">[] = [];

  /** `sources` are all the data that it is made from. */
  constructor(readonly sources: SourcePart[]) {}

  /** What was given up for a reason, and then all that was never used. */
  losses(): Pick<NotCarried, "what" | "why">[] {
    const unused = this.sources.flatMap((source) => source.unused());
    const why = "Tiergate does not read it.";
    return [...this.explained, ...unused.map(({ path, value }) => ({ what: described(path, value), why }))];
  }

  /** `kind` is the other tool's name for it, and `value` what it held. */
  lose(kind: string, value: unknown, why: string): void {
    this.explained.push({ what: described(kind, value), why });
  }

  /** Gives up a part, if it is there. */
  losePart(part: SourcePart, why: string): void {
    if (part.unused().length > 0) this.lose(part.path, part.take(), why);
  }

  /** Becomes answerable for the data and the losses of a test that is now one of its turns. */
  absorb(turn: Converted): void {
    this.sources.push(...turn.sources);
    this.explained.push(...turn.explained);
  }

  /** Every rubric of every tool arrives here, as a sentence that a good conversation meets. */
  addCriterion(kind: string, criterion: string): void {
    const text = criterion.trim();
    if (text === "") this.lose(kind, undefined, "It has no text.");
    else this.expect.criteria = [...new Set([...(this.expect.criteria ?? []), text])];
  }

  addFact(key: "contains" | "forbidden_text", fact: Fact): void {
    this.expect[key] = [...(this.expect[key] ?? []), fact];
  }

  /** What the user says, turn by turn. What an only turn expects is what the case expects. */
  setTurns(turns: { say: unknown; expect?: Expectation }[]): void {
    const [first] = turns;
    if (!first || turns.some(({ say }) => asText(say).trim() === "")) return;
    if (turns.length === 1) {
      this.input = first.say;
      Object.assign(this.expect, first.expect);
      return;
    }
    const written = turns.map(({ say, expect = {} }) =>
      Object.keys(expect).length > 0 ? { say, expect } : say,
    );
    this.input = { turns: written };
  }

  /** A model plays the user. The agent sees a case's id, so that is never made from the goal. */
  setGoal(goal: UserGoal): void {
    this.input = { turns: goal };
    this.name ??= goal.opening ?? "simulated user";
  }
}

function described(kind: string, value: unknown): string {
  return [kind, asText(value)].filter((text) => text !== "").join(": ");
}

export function expectedCall(name: string, args: Fields | undefined): ExpectedCall {
  return args ? { name, args } : { name };
}

export const ONE_ANSWER = "A case has one reference answer, which is the last.";

/** A part of a test that a case cannot hold. Its message is the reason. */
export class Unconvertible extends Error {}

/** The cases of one file. `rest` has what belongs to no one test. */
export interface ConvertedFile {
  tests: Converted[];
  rest: Converted;
}
