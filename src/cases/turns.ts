// A slip in `turns` would send the user's goal, answers or expectations to the agent, so they are checked strictly.

import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { pattern } from "../config/fields.js";
import { type Case, type Expectation, isWhenTurn, turnsIn } from "../domain/case.js";
import { snakeCase } from "../io/table-cells.js";
import { type Locate, validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";
import { asFields, asText, type Fields, isFields } from "../text/json.js";
import { EXPECT_KEYS, expectationFrom } from "./expectation.js";

const GOAL_KEYS = ["goal", "persona", "opening"];
const OTHER_WORDS = /^(if|on|match(es)?|pattern|then|reply|answer|respond|response)$/i;

const words = z.string().trim().min(1);
const goalSchema = z.strictObject({
  turns: z.strictObject({ goal: words, persona: words.optional(), opening: words.optional() }),
});

const turnSchema = z.strictObject({
  when: z.preprocess((value) => (typeof value === "number" ? String(value) : value), pattern).optional(),
  say: z.custom((value) => asText(value).trim() !== "", "expected what the user says"),
  expect: z.unknown().optional(),
});

/** Whether a case's key `turns` is about the user, and not data such as a count. */
export function isUsersTurns(turns: unknown): boolean {
  return Array.isArray(turns) ? turns.length > 0 : GOAL_KEYS.some((key) => key in asFields(turns));
}

type Task = Pick<Case, "input" | "expect">;

/** Checks a case's goal or script, and moves what its turns expect into `expect`. Any other input stays as it is. */
export function readTurns(task: Task, metadata: Fields, locate: Locate): Task {
  const turns = turnsIn(task.input);
  if (!isUsersTurns(turns)) return task;
  if (Array.isArray(turns)) return readScript(turns, task, locate);
  const beside = GOAL_KEYS.find((key) => key in metadata);
  if (beside !== undefined) {
    const fix = 'Move it into "turns". If it is your own data, rename it.';
    throw new InputError(
      `"${beside}" stands beside "turns", where the agent would see it.`,
      fix,
      locate([beside]),
    );
  }
  return { ...task, input: validate(goalSchema, task.input, locate) };
}

function readScript(written: unknown[], task: Task, locate: Locate): Task {
  let { expect } = task;
  const turns = written.map((turn, at) => {
    const inTurn: Locate = (path) => locate(["turns", at, ...path]);
    if (!isFields(turn) || !isScripted(turn, inTurn)) return turn;
    const { when, say, expect: own } = validate(turnSchema, turn, inTurn);
    if (own !== undefined && own !== null) expect = withTurn(expect, { at, say }, own, inTurn);
    return when === undefined ? say : { when, say };
  });
  if (turns.every(isWhenTurn)) {
    const fix = 'Add what the user says first, as a turn without "when".';
    throw new InputError("The user never begins.", fix, locate(["turns"]));
  }
  return turns.every((turn, at) => turn === written[at]) ? task : { input: { turns }, expect };
}

const EXPECTATION_KEY =
  /^(expect(s|ed|ations?)?|expected_(output|answer|response|calls|tool\w*)|assert(s|ions?)?)$/;

/** Whether a turn is meant in the form `{when, say, expect}`. Any other object is what the user sends. */
function isScripted(turn: Fields, locate: Locate): boolean {
  const keys = Object.keys(turn);
  if (keys.includes("goal") && keys.every((key) => GOAL_KEYS.includes(key))) {
    const fix = 'Write turns: { goal: ... }, with no list. Its "opening" is what the user says first.';
    throw new InputError("A goal stands in the list of turns.", fix, locate([]));
  }
  const expectation = keys.find((key) => EXPECTATION_KEY.test(snakeCase(key)));
  if (!keys.includes("say")) {
    if (expectation === undefined) return isSlip(keys);
    const fix = "Write the turn as { say: ..., expect: ... }.";
    throw new InputError(`The turn has "${expectation}", which the agent would see.`, fix, locate([]));
  }
  const isLikeExpect = (key: string): boolean => distance(key, "expect") <= 2 || EXPECT_KEYS.includes(key);
  return (
    keys.length === 1 ||
    isWhenTurn(turn) ||
    isSlip(keys) ||
    expectation !== undefined ||
    keys.some(isLikeExpect)
  );
}

/** A judge reads the whole conversation, so a turn's criteria become the case's, and name their turn. */
function withTurn(
  whole: Expectation,
  { at, say }: { at: number; say: unknown },
  written: unknown,
  locate: Locate,
): Expectation {
  const { criteria = [], answer, state, state_rules, ...own } = expectationFrom(written, locate);
  const [misplaced] =
    Object.entries({ answer, state, state_rules }).find(([, value]) => value !== undefined) ?? [];
  if (misplaced !== undefined) {
    const fix = 'Move it to the "expect" of the case.';
    const problem = `"${misplaced}" is about the end of the conversation, and cannot be checked on one turn.`;
    throw new InputError(problem, fix, locate(["expect", misplaced]));
  }
  const expect = { ...whole };
  if (Object.keys(own).length > 0) expect.turns = [...(whole.turns ?? []), { turn: at, ...own }];
  const which = `In its reply to the user's message ${JSON.stringify(asText(say))}, and not in another turn`;
  if (criteria.length > 0)
    expect.criteria = [...(whole.criteria ?? []), ...criteria.map((text) => `${which}: ${text}`)];
  return expect;
}

/** A turn may be any JSON, such as `{when: "Friday", where: "Paris"}`, so only a close likeness counts. */
function isSlip(keys: string[]): boolean {
  const has = (word: string): boolean =>
    keys.some((key) => distance(key.toLowerCase(), word) <= 1 && key !== "day");
  const hasOther = keys.some((key) => OTHER_WORDS.test(key));
  return (
    keys.length === 2 &&
    (hasOther ? keys.includes("when") || keys.includes("say") : has("when") && has("say"))
  );
}
