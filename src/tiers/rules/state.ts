import { isInteractive } from "../../domain/case.js";
import { count } from "../../text/phrases.js";
import { showPath } from "../evaluator.js";
import { type Difference, describeDifferences, matcherFor, placeRules } from "./arguments.js";
import type { BuiltInChecks, Rule, RuleContext, RuleFailure } from "./rule.js";

/** The checks on how things stood at the end. */
export const STATE_CHECKS = {
  max_turns: { critical: true, create: () => endsInTime },
  expected_state: { critical: true, create: expectedState },
} satisfies BuiltInChecks;

/** Only a user who answers can be cut off. A fixed script always ends. */
const endsInTime: Rule = ({ trace: { turn_limit } }, testCase) => {
  if (turn_limit !== undefined)
    return {
      detail: `The conversation had not ended after ${count(turn_limit, "turn")}, which is user.max_turns.`,
    };
  return isInteractive(testCase) ? "passed" : "skipped";
};

/** It fails, where a budget would be unchecked: the state may be all that the case asks for. */
const NO_STATE: RuleFailure = {
  detail:
    'The case expects a state, and the trace has none. Give it as an object under "state" in the trace.',
  faults: [{ kind: "no_state" }],
};

function expectedState({ show }: RuleContext): Rule {
  return ({ trace }, { expect: { state, state_rules } }) => {
    // A pattern needs no value, so rules can be an expectation by themselves.
    if (state === undefined && state_rules === undefined) return "skipped";
    if (trace.state === undefined) return NO_STATE;
    const found: Difference[] = [];
    if (matcherFor(state ?? {}, placeRules(state_rules ?? {}, true), false)(trace.state, found))
      return "passed";
    return {
      detail: `In the state, ${describeDifferences(found, show, "the whole is")}.`,
      faults: found.map(({ path }) => ({ kind: "wrong_state", path: showPath(path) })),
    };
  };
}
