// The user's side of a conversation, and the user who follows a script.

import { isWhenTurn } from "../domain/case.js";
import { memoize } from "../text/keys.js";
import { compilePattern } from "../text/pattern.js";

/** The user's next move. A `fault` is not the agent's, and `outageIn` reads it as such. */
export type UserMove = { say: unknown } | { done: true } | { fault: string };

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
  return {
    maxTurns: answers.length > 0 ? maxTurns : Number.POSITIVE_INFINITY,
    next(heard) {
      const answer = heard && answers.find(({ when }) => cachedPattern(when).test(heard.at(-1) ?? ""));
      if (answer) return { say: answer.say };
      const { done, value } = plain.next();
      return done ? { done } : { say: value };
    },
  };
}
