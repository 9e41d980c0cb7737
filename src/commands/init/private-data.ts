// Keeps personal data and secrets out of drafted cases, which are committed.

import type { PromoteConfig } from "../../config/review.js";
import type { Expectation, ExpectedCall } from "../../domain/case.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asText } from "../../text/json.js";
import { keepDigits } from "../../text/long-integers.js";
import { type Masks, maskDeep } from "../../text/mask.js";
import { finderFor, surelySaid } from "../../tiers/rules/facts.js";
import { type Redact, redactorFor } from "../promote/redact.js";
import { type DraftCase, isGood } from "./draft.js";

/** The stand-in for a card's number. Masking would take it for a real one, and leave the agent none to work with. */
const MADE_UP_CARD = /\b(4(?:[ -]?0){9,}(?:[ -]?\d){3})\b/;

/**
 * A draft whose input has `promote`'s stand-ins. What it expected of hidden data is left out: the traces still hold
 * the real value, and so may the agent's tools, so an expected stand-in would reject good conversations.
 */
export function withoutPrivateData(
  draft: DraftCase,
  traces: Trace[],
  config: PromoteConfig["redact"],
  masks: Masks,
): DraftCase {
  const data = traces.flatMap(callsOf).map(({ args, result }) => [args, result?.text]);
  const redact = redactorFor(config)([draft.input, data]);
  const maskButStandIns = (text: string): string =>
    text
      .split(MADE_UP_CARD)
      .map((piece, at) => (at % 2 === 1 ? piece : masks.maskKeepingWords(piece)))
      .join("");
  const hide: Redact = (input) => maskDeep(redact(input), maskButStandIns);
  // A long number can look like a card's by chance.
  if (hide(draft.id) !== draft.id && !/^\d+$/.test(draft.id)) {
    throw new InputError(
      "A case's id holds personal data or a secret, and would be committed.",
      "Give --case-id another field, which names the task. Nothing was written.",
      traces[0]?.place,
    );
  }
  const answers = traces.filter(isGood).map((trace) => surelySaid(hide(finalAnswer(trace))));
  const { calls, contains = [], ...rest } = draft.expect ?? {};
  const facts = contains.filter((fact) => typeof fact !== "string" || answers.every(finderFor(fact)));
  const expect: Expectation = {
    ...(calls && { calls: calls.map((call) => withoutHiddenArguments(call, hide)) }),
    ...rest,
    ...(facts.length > 0 && { contains: facts }),
  };
  return { ...draft, input: hide(draft.input), scenario: hide(draft.scenario), expect };
}

function withoutHiddenArguments({ name, args = {} }: ExpectedCall, hide: Redact): ExpectedCall {
  const hidden = hide(args);
  const open = Object.entries(args).filter(([key, value]) => asText(hidden[key]) === asText(value));
  return open.length > 0 ? { name, args: keepDigits(Object.fromEntries(open), args) } : { name };
}
