// Checks what a single turn expects on that turn's part of the conversation: from the user's message to the next
// one of the script.

import { isWhenTurn, type TurnExpectation, userTurns } from "../../domain/case.js";
import type { Step } from "../../domain/trace.js";
import { fold } from "../../text/fold.js";
import { memoize } from "../../text/keys.js";
import { compilePattern } from "../../text/pattern.js";
import { messageText, promptIn } from "../../traces/messages/exchange.js";
import type { Path } from "./path.js";
import type { Rule, RuleContext, RuleFailure, RuleResult } from "./rule.js";

/** Makes a check that reads `key` apply to each turn that has the key too. All of it is one signal. */
export function alsoOnTurns(
  key: keyof TurnExpectation,
  create: (context: RuleContext) => Rule,
): (context: RuleContext) => Rule {
  return (context) => {
    const onWhole = create(context);
    // What the config forbids is reported once, for the whole conversation.
    const config = { ...context.config, forbidden_tools: [], forbidden_text: [], forbidden_patterns: [] };
    const onPart = create({ ...context, config });
    return (path, testCase) => {
      const whole = onWhole(path, testCase);
      const { turns, match } = testCase.expect;
      const expectations = turns?.filter((each) => each[key] !== undefined);
      if (!expectations?.length) return whole;
      const script = userTurns(testCase) ?? [];
      const starts = turnStarts(path.trace.steps, script);
      const results = expectations.flatMap(({ turn, ...expect }): RuleResult[] => {
        const parts = starts.flatMap((start, at) =>
          start.turn === turn ? [partOf(path, start.step, starts[at + 1]?.step)] : [],
        );
        if (parts.length === 0) return [isWhenTurn(script[turn]) ? "passed" : notInTrace(turn)];
        return parts.map((part) => inTurn(turn, onPart(part, { ...testCase, expect: { match, ...expect } })));
      });
      return together([whole, ...results]);
    };
  };
}

function notInTrace(turn: number): RuleFailure {
  return {
    detail: `Turn ${turn + 1} has an expectation, and the trace has no such message of the user.`,
    faults: [{ kind: "missing_turn" }],
  };
}

function inTurn(turn: number, result: RuleResult): RuleResult {
  return typeof result === "string" ? result : { ...result, detail: `In turn ${turn + 1}: ${result.detail}` };
}

function together(results: RuleResult[]): RuleResult {
  const failures = results.filter((result) => typeof result !== "string");
  if (failures.length === 0) return results.includes("passed") ? "passed" : "skipped";
  return {
    detail: failures.map(({ detail }) => detail).join(" "),
    score: Math.min(...failures.map(({ score = 0 }) => score)),
    agent: failures.find(({ agent }) => agent !== undefined)?.agent,
    faults: failures.flatMap(({ faults = [] }) => faults),
  };
}

const BLANK: Step = { role: "system", text: "", calls: [] };

/** The other steps are blanked and not removed, so that a fault keeps its step's number. */
function partOf(path: Path, from: number, to = Number.POSITIVE_INFINITY): Path {
  const isInside = ({ step }: { step: number }): boolean => step >= from && step < to;
  const steps = path.trace.steps.map((each, step) => (isInside({ step }) ? each : BLANK));
  return {
    ...path,
    trace: { ...path.trace, steps },
    calls: path.calls.filter(isInside),
    failures: path.failures.filter(isInside),
  };
}

interface TurnStart {
  /** The place in the script. */
  turn: number;
  step: number;
}

/** Where each turn that was said begins. What the agent did before the user's first message belongs to that turn. */
function turnStarts(steps: Step[], script: unknown[]): TurnStart[] {
  if (script.length === 1) return [{ turn: 0, step: 0 }];
  const asked = steps.flatMap(({ role }, step) => (role === "user" ? [step] : []));
  // With one message for each turn, the words do not matter: a recorded trace may have them masked or reworded.
  const isOneToOne = asked.length === script.length && !script.some(isWhenTurn);
  const starts = isOneToOne
    ? asked.map((step, turn) => ({ turn, step }))
    : foundByWords(steps, asked, script);
  return starts.map((start, at) => (at === 0 ? { ...start, step: 0 } : start));
}

const cachedPattern = memoize(compilePattern);

/** A framework may add messages in the user's role, such as a tool's result. They begin no turn. */
function foundByWords(steps: Step[], asked: number[], script: unknown[]): TurnStart[] {
  const turns = script.map((each, turn) => {
    const { when, say } = isWhenTurn(each) ? each : { when: undefined, say: each };
    return { turn, when, words: fold(messageText(promptIn(say).findLast(({ role }) => role === "user"))) };
  });
  const plain = turns.filter(({ when }) => when === undefined);
  const messages = asked.map((step) => ({ step, text: fold(steps[step]?.text ?? "") }));
  return messages.flatMap(({ step, text }) => {
    const heard = steps.findLast(
      (each, at) => at < step && each.role === "assistant" && each.text.trim() !== "",
    );
    const answers = turns.filter(
      ({ when }) => when !== undefined && heard && cachedPattern(when).test(heard.text),
    );
    // An agent may wrap the user's words in its own. That counts only where no message has them bare.
    const isSaid = ({ words }: { words: string }): boolean =>
      text === words || (text.includes(words) && !messages.some((other) => other.text === words));
    const said = [...answers, ...plain.slice(0, 1)].find(isSaid);
    if (said === undefined) return [];
    if (said === plain[0]) plain.shift();
    return [{ turn: said.turn, step }];
  });
}
