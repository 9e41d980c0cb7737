// Keeps personal data and secrets out of drafted cases, which are committed.

import type { PromoteConfig } from "../../config/review.js";
import type { Expectation, ExpectedCall } from "../../domain/case.js";
import { callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asText } from "../../text/json.js";
import { keepDigits } from "../../text/long-integers.js";
import { type Masks, maskDeep, textsIn } from "../../text/mask.js";
import { finderFor, surelySaid } from "../../tiers/rules/facts.js";
import { type Redact, redactorFor } from "../promote/redact.js";
import { type DraftCase, isGood } from "./draft.js";

/** The stand-in for a card's number. Masking would take it for a real one, and leave the agent none to work with. */
const MADE_UP_CARD = /\b(4(?:[ -]?0){9,}(?:[ -]?\d){3})\b/;

const SHORTEST_HIDDEN = 6;

/** Only the letters and digits. */
function bare(value: unknown): string {
  return asText(value)
    .replace(/[^\p{L}\d]/gu, "")
    .toLowerCase();
}

/** With fewer pinned trials, `usual_actions` cannot find a change in a single case. */
const FEWEST_FOR_ONE_CASE = 3;

/**
 * A draft whose input has `promote`'s stand-ins. What it expected of hidden data is left out: the traces still hold
 * the real value, and so may the agent's tools, so an expected stand-in would reject good conversations.
 */
export function withoutPrivateData(
  draft: DraftCase,
  traces: Trace[],
  config: PromoteConfig["redact"],
  masks: Masks,
  readOnlyTools: string[],
): DraftCase {
  const data = traces.flatMap(callsOf).map(({ args, result }) => [args, result?.text]);
  const redact = redactorFor(config)([draft.input, data]);
  const maskButStandIns = (text: string): string =>
    text
      .split(MADE_UP_CARD)
      .map((piece, at) => (at % 2 === 1 ? piece : masks.maskKeepingWords(piece)))
      .join("");
  const hide: Redact = (input) => maskDeep(redact(input), maskButStandIns);
  const [asked, left] = [bare(draft.input), bare(hide(draft.input))];
  // The agent may pass on a hidden number in another spelling, such as without its dashes.
  const isRespelled = (value: unknown): boolean =>
    textsIn(value)
      .map(bare)
      .some((text) => text.length >= SHORTEST_HIDDEN && asked.includes(text) && !left.includes(text));
  // A long number can look like a card's by chance.
  if (hide(draft.id) !== draft.id && !/^\d+$/.test(draft.id)) {
    throw new InputError(
      "A case's id holds personal data or a secret, and would be committed.",
      "Give --case-id another field, which names the task. Nothing was written.",
      traces[0]?.place,
    );
  }
  const good = traces.filter(isGood);
  const answers = good.map((trace) => surelySaid(hide(finalAnswer(trace))));
  const { calls, contains = [], ...rest } = draft.expect ?? {};
  const facts = contains.filter(
    (fact) => typeof fact !== "string" || (answers.every(finderFor(fact)) && !isRespelled(fact)),
  );
  const isHidden = (value: unknown): boolean => asText(hide(value)) !== asText(value);
  // Without `calls`, `usual_actions` compares a hash of every argument, and so sees an email to the wrong person.
  const isLeftToUsual =
    good.length >= FEWEST_FOR_ONE_CASE &&
    !isHidden(draft.input) &&
    calls?.some(({ name, args }) => !readOnlyTools.includes(name) && isHidden(args));
  const expect: Expectation = {
    ...(calls &&
      !isLeftToUsual && { calls: calls.map((call) => withoutHiddenArguments(call, hide, isRespelled)) }),
    ...rest,
    ...(facts.length > 0 && { contains: facts }),
  };
  return { ...draft, input: hide(draft.input), scenario: hide(draft.scenario), expect };
}

function withoutHiddenArguments(
  call: ExpectedCall,
  hide: Redact,
  isRespelled: (value: unknown) => boolean,
): ExpectedCall {
  const hidden = hide(call.args ?? {});
  return withOpenArguments(
    call,
    (value, key) => asText(hidden[key]) === asText(value) && !isRespelled(value),
  );
}

/** An expected call with only the arguments that may be committed. */
export function withOpenArguments(
  { args = {}, ...call }: ExpectedCall,
  isOpen: (value: unknown, key: string) => boolean,
): ExpectedCall {
  const open = Object.entries(args).filter(([key, value]) => isOpen(value, key));
  return open.length > 0 ? { ...call, args: keepDigits(Object.fromEntries(open), args) } : call;
}
