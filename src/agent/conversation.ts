import { randomUUID } from "node:crypto";
import type { Case } from "../domain/case.js";
import type { Step } from "../domain/trace.js";
import { keepDigits } from "../text/long-integers.js";
import type { TraceBody } from "../traces/format.js";
import { promptIn } from "../traces/messages/exchange.js";
import { toSteps } from "../traces/messages/steps.js";
import { noteUnread } from "../traces/unread.js";
import { total, usageFrom } from "../traces/usage.js";
import { toChatMessages } from "../traces/write.js";
import { type AgentRequest, crashed } from "./reply.js";
import type { User } from "./user.js";

export type Ask = (request: AgentRequest) => Promise<TraceBody>;

/** Runs a case to its end: one request or, with a `user`, one for each of its turns. */
export async function converse(testCase: Case, trial: number, ask: Ask, user?: User): Promise<TraceBody> {
  const { id, input, scenario, metadata } = testCase;
  // The agent gets a case's extra fields twice: at the top, as in the cases file, and under `metadata`.
  const request = keepDigits({ ...metadata, id, input, scenario, trial, metadata }, metadata, testCase);
  if (user === undefined) return extended(undefined, input, await ask(request));
  const session = randomUUID();
  let sofar: TraceBody | undefined;
  for (let turn = 0; sofar?.crash === undefined; turn++) {
    const move = await user.next(sofar && heardIn(sofar.steps));
    if ("fault" in move) return { ...(sofar ?? crashed(move.fault)), crash: move.fault };
    if ("done" in move) return { ...(sofar as TraceBody), ...(move.ending && { ending: move.ending }) };
    if (sofar && turn >= user.maxTurns) return { ...sofar, turn_limit: user.maxTurns };
    const messages = toChatMessages([...(sofar?.steps ?? []), ...userSteps(move.say)]);
    // The case's own input has the user's goal or script, so the agent gets only this turn in its place.
    sofar = extended(sofar, move.say, await ask({ ...request, input: move.say, turn, session, messages }));
  }
  return sofar as TraceBody;
}

/** What a user would see of the latest turn: the agent's closing messages, and none of its calls or their results. */
function heardIn(steps: Step[]): string[] {
  const turn = steps.slice(steps.findLastIndex(isUser) + 1).filter(({ role }) => role === "assistant");
  const texts = (some: Step[]): string[] => some.map(({ text }) => text).filter((text) => text.trim() !== "");
  const closing = texts(turn.slice(turn.findLastIndex(({ calls }) => calls.length > 0) + 1));
  return closing.length > 0 ? closing : texts(turn).slice(-1);
}

/** An agent may answer with the whole conversation, with this turn, or with only its own part of it. */
function extended(sofar: TraceBody | undefined, said: unknown, reply: TraceBody): TraceBody {
  const before = sofar?.steps ?? [];
  const [earlier, now] = [before.filter(isUser), reply.steps.filter(isUser)];
  const isWhole = now.length > earlier.length && earlier.every((step, at) => step.text === now[at]?.text);
  const system = reply.steps.filter(({ role }) => role === "system");
  const own = reply.steps.filter(({ role }) => role !== "system");
  const asked = now.length === 0 ? userSteps(said) : [];
  return {
    ...sofar,
    ...reply,
    steps: isWhole ? reply.steps : [...(sofar ? before : system), ...asked, ...own],
    usage: usageFrom(
      total([sofar?.usage.tokens, reply.usage.tokens]),
      total([sofar?.usage.cost, reply.usage.cost]),
      total([sofar?.usage.seconds, reply.usage.seconds]),
    ),
    metadata: { ...sofar?.metadata, ...reply.metadata },
    ...(sofar?.unread && noteUnread({ unread: sofar.unread }, reply.unread ?? [])),
  };
}

/** An input may hold an assistant's earlier words, which must not count as something that this run said. */
export function userSteps(said: unknown): Step[] {
  return toSteps(promptIn(said)).filter(({ role }) => role === "user" || role === "system");
}

function isUser({ role }: Step): boolean {
  return role === "user";
}
