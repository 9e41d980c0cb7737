import type { Expectation, ExpectedCall, Fact } from "../../../domain/case.js";
import type { NotCarried } from "../../../domain/setup.js";
import { snakeCase } from "../../../io/table-cells.js";
import { asFields, asText, type Fields, isFields, unpacked } from "../../../text/json.js";
import { cut, oneLine } from "../../../text/safe.js";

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
  readonly losses: Pick<NotCarried, "what" | "why">[] = [];

  /** `kind` is the other tool's name for it, and `value` what it held. */
  lose(kind: string, value: unknown, why: string): void {
    const text = cut(oneLine(asText(value)), 200);
    this.losses.push({ what: text === "" ? kind : `${kind}: ${text}`, why });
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

  /** What the user says, turn by turn. */
  setTurns(turns: string[]): void {
    this.input = turns.length > 1 ? { turns } : turns[0];
  }
}

/** An object's fields in snake_case and without the empty ones, as Python tools write both spellings and many nulls. */
export function snakeFields(value: unknown): Fields {
  const entries = Object.entries(asFields(value)).filter(([, inner]) => inner !== null && inner !== "");
  return Object.fromEntries(entries.map(([key, inner]) => [snakeCase(key), inner]));
}

export function expectedCall(name: unknown, args: unknown): ExpectedCall {
  const given = unpacked(args);
  return isFields(given) ? { name: asText(name), args: given } : { name: asText(name) };
}

export const NEEDS_A_USER =
  "To have a model play this user, write it as `turns: { goal: ... }`, and set `user`.";

/** A part of a test that a case cannot hold. Its message is the reason. */
export class Unconvertible extends Error {}
