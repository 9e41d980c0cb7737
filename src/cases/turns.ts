// A slip in `turns` would send the user's goal or answers to the agent as they stand, so they are checked strictly.

import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { pattern } from "../config/fields.js";
import { isWhenTurn, turnsIn } from "../domain/case.js";
import { type Locate, validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";
import { asFields, asText, type Fields, isFields } from "../text/json.js";

const GOAL_KEYS = ["goal", "persona"];
const OTHER_WORDS = /^(if|on|match(es)?|pattern|then|reply|answer|respond|response)$/i;

const words = z.string().trim().min(1);
const goalSchema = z.strictObject({ turns: z.strictObject({ goal: words, persona: words.optional() }) });

const whenTurn = z.strictObject({
  when: z.preprocess((value) => (typeof value === "number" ? String(value) : value), pattern),
  say: z.custom((value) => asText(value).trim() !== "", "expected what the user says"),
});

/** Whether a case's key `turns` is about the user, and not data such as a count. */
export function isUsersTurns(turns: unknown): boolean {
  return Array.isArray(turns) ? turns.length > 0 : GOAL_KEYS.some((key) => key in asFields(turns));
}

/** A case's input, with its goal or its `when` turns checked. Any other input comes back as it is. */
export function checkedTurns(input: unknown, metadata: Fields, locate: Locate): unknown {
  const turns = turnsIn(input);
  if (!isUsersTurns(turns)) return input;
  if (Array.isArray(turns)) return checkedScript(turns, locate) ?? input;
  const beside = GOAL_KEYS.find((key) => key in metadata);
  if (beside !== undefined) {
    const fix = 'Move it into "turns". If it is your own data, rename it.';
    throw new InputError(
      `"${beside}" stands beside "turns", where the agent would see it.`,
      fix,
      locate([beside]),
    );
  }
  return validate(goalSchema, input, locate);
}

function checkedScript(turns: unknown[], locate: Locate): { turns: unknown[] } | undefined {
  const checked = turns.map((turn, at) => {
    const inTurn: Locate = (path) => locate(["turns", at, ...path]);
    const keys = Object.keys(asFields(turn));
    if (keys.includes("goal") && keys.every((key) => GOAL_KEYS.includes(key))) {
      const fix = "Write turns: { goal: ... }, with no list. The goal can say how the user begins.";
      throw new InputError("A goal stands in the list of turns.", fix, inTurn([]));
    }
    return isFields(turn) && (isWhenTurn(turn) || isSlip(keys)) ? validate(whenTurn, turn, inTurn) : turn;
  });
  if (!checked.some(isWhenTurn)) return undefined;
  if (checked.every(isWhenTurn)) {
    const fix = 'Add what the user says first, as a turn without "when".';
    throw new InputError("The user never begins.", fix, locate(["turns"]));
  }
  return { turns: checked };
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
