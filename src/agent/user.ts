// The user's side of a conversation, and the user who follows a script.

import { isWhenTurn } from "../domain/case.js";
import type { Finding } from "../domain/signal.js";
import type { Ending, OutageCause } from "../domain/trace.js";
import { memoize } from "../text/keys.js";
import type { Mask } from "../text/mask.js";
import { compilePattern } from "../text/pattern.js";
import { oneLine, tail } from "../text/safe.js";

/** The user's next move. A `fault` is not the agent's. */
export type UserMove =
  { say: unknown } | { done: true; ending?: Ending } | { fault: string; cause: OutageCause };

/** The user of one conversation. */
export interface User {
  /** `heard` are the agent's messages since the user last spoke. It is undefined at the start. */
  next(heard: string[] | undefined): UserMove | Promise<UserMove>;
  maxTurns: number;
}

const cachedPattern = memoize(compilePattern);

/** The first `when` that matches goes before the next plain turn. A script without any always ends, and has no limit. */
export function scriptedUser(turns: unknown[], maxTurns: number): User {
  const answers = turns.filter(isWhenTurn);
  const plain = turns.filter((turn) => !isWhenTurn(turn)).values();
  const unused = new Set(answers);
  return {
    maxTurns: answers.length > 0 ? maxTurns : Number.POSITIVE_INFINITY,
    next(heard) {
      const text = heard?.at(-1) ?? "";
      const answer = heard && answers.find(({ when }) => cachedPattern(when).test(text));
      if (answer) {
        unused.delete(answer);
        return { say: answer.say };
      }
      const { done, value } = plain.next();
      if (!done) return { say: value };
      return unused.size > 0 && text !== "" ? { done, ending: { kind: "unmatched", text } } : { done };
    },
  };
}

const ENDINGS: Record<Ending["kind"], string> = {
  unsent: "The user ended the conversation, and its last words were not sent",
  unanswered: "The user ended the conversation, and did not answer",
  unmatched: 'The script ended with answers unused, as no "when" matches the agent\'s last message',
};
const WORDS_SHOWN = 100;

/** Says how the user left, with each failure that rejects the trace, or else with the first. */
export function withEnding(finding: Finding, ending: Ending | undefined, mask: Mask): Finding {
  if (!ending || finding.status !== "checked") return finding;
  const failed = finding.signals.filter(({ passed }) => !passed);
  const told = failed.some(({ critical }) => critical)
    ? failed.filter(({ critical }) => critical)
    : failed.slice(0, 1);
  const words = oneLine(mask(ending.text));
  // A question stands at the end of a message.
  const shown = words.length > WORDS_SHOWN ? `…${tail(words, WORDS_SHOWN)}` : words;
  const start = ENDINGS[ending.kind];
  const signals = finding.signals.map((signal) => {
    // A finding that was kept from the pin says it already.
    if (!told.includes(signal) || signal.detail.includes(start)) return signal;
    // Short reports show only a detail's first line.
    const [first, ...rest] = signal.detail.trim().split("\n");
    return { ...signal, detail: [`${first} ${start}: "${shown}"`.trim(), ...rest].join("\n") };
  });
  return { ...finding, signals };
}
