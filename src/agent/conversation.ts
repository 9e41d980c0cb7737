import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Case } from "../domain/case.js";
import { type Call, callsOf, type Step } from "../domain/trace.js";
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
    if ("fault" in move)
      return { ...(sofar ?? crashed(move.fault)), crash: move.fault, outage: { cause: move.cause } };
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

/** An agent may answer with the whole conversation, with its last few turns, or with only its own part of this one. */
function extended(sofar: TraceBody | undefined, said: unknown, reply: TraceBody): TraceBody {
  const steps = joined(sofar?.steps, userSteps(said), reply.steps);
  // A reply that begins in the middle of an earlier turn may have a result without its call.
  const hasLoneResult = steps.some(({ role }) => role === "tool");
  const unread = (reply.unread ?? []).filter(({ kind }) => !sofar || kind !== "result" || hasLoneResult);
  const { unread: _, ...rest } = { ...sofar, ...reply };
  const body: TraceBody = {
    ...rest,
    steps,
    usage: usageFrom(
      total([sofar?.usage.tokens, reply.usage.tokens]),
      total([sofar?.usage.cost, reply.usage.cost]),
      total([sofar?.usage.seconds, reply.usage.seconds]),
    ),
    metadata: { ...sofar?.metadata, ...reply.metadata },
    ...(sofar?.mentions && { mentions: [...sofar.mentions, ...(reply.mentions ?? [])] }),
  };
  return noteUnread(body, [...(sofar?.unread ?? []), ...unread]);
}

function joined(before: Step[] | undefined, asked: Step[], given: Step[]): Step[] {
  const [earlier, now] = [(before ?? []).filter(isUser), given.filter(isUser)];
  const own = given.filter(({ role }) => role !== "system");
  if (now.length === 0)
    return [...(before ?? given.filter(({ role }) => role === "system")), ...asked, ...own];
  if (before === undefined) return given;
  const start = turnStart(own, asked, earlier);
  const history = own.slice(0, start);
  // A history may be kept without its calls, which must still count.
  const hasEveryCall = callsOf({ steps: history }).length >= callsOf({ steps: before }).length;
  const hasEveryTurn = now.length > earlier.length && earlier.every(({ text }, at) => text === now[at]?.text);
  if (hasEveryTurn && hasEveryCall) return given;
  return [...before, ...notSeenIn(before, history), ...own.slice(start)];
}

/** Where this turn's message stands in a reply that has messages of the user. The agent may have reworded it. */
function turnStart(steps: Step[], asked: Step[], earlier: Step[]): number {
  const words = asked.findLast(isUser)?.text;
  const asSaid = steps.findLastIndex((step) => isUser(step) && step.text === words);
  if (asSaid !== -1) return asSaid;
  const isEarlier = (step: Step): boolean => isUser(step) && earlier.some(({ text }) => text === step.text);
  // With no sign of a history, all of the reply is new. A call that is made again must count again.
  if (!steps.some(isEarlier)) return 0;
  const firstNew = steps.findIndex((step) => isUser(step) && !isEarlier(step));
  return firstNew !== -1 ? firstNew : steps.findLastIndex(isUser);
}

/** What a reply's history adds to the conversation. Each earlier call accounts for one call in it, and no more. */
function notSeenIn(before: Step[], history: Step[]): Step[] {
  const unmatched = callsOf({ steps: before });
  const texts = new Set([...before.map(({ text }) => text), ...unmatched.map(({ result }) => result?.text)]);
  const isNew = (call: Call): boolean => {
    const at = unmatched.findLastIndex(
      ({ name, args }) => name === call.name && isDeepStrictEqual(args, call.args),
    );
    const [seen] = at === -1 ? [] : unmatched.splice(at, 1);
    // A call that waited for the user's approval gets its result only now.
    if (seen && call.result) seen.result ??= call.result;
    return seen === undefined;
  };
  return history
    .map((step) => ({ ...step, calls: step.calls.filter(isNew) }))
    .filter(({ text, calls }) => calls.length > 0 || (text !== "" && !texts.has(text)));
}

/** An input may hold an assistant's earlier words, which must not count as something that this run said. */
export function userSteps(said: unknown): Step[] {
  return toSteps(promptIn(said)).filter(({ role }) => role === "user" || role === "system");
}

function isUser({ role }: Step): boolean {
  return role === "user";
}
