import { randomUUID } from "node:crypto";
import { type Case, userTurns } from "../domain/case.js";
import type { Step } from "../domain/trace.js";
import { keepDigits } from "../text/long-integers.js";
import type { TraceBody } from "../traces/format.js";
import { promptIn } from "../traces/messages/exchange.js";
import { toSteps } from "../traces/messages/steps.js";
import { noteUnread } from "../traces/unread.js";
import { total, usageFrom } from "../traces/usage.js";
import { toChatMessages } from "../traces/write.js";
import type { AgentRequest } from "./reply.js";

export type Ask = (request: AgentRequest) => Promise<TraceBody>;

/** Runs a case to its end: one request, or one for each of its user turns. */
export async function converse(testCase: Case, trial: number, ask: Ask): Promise<TraceBody> {
  const { id, input, scenario, metadata } = testCase;
  // The agent gets a case's extra fields twice: at the top, as in the cases file, and under `metadata`.
  const request = keepDigits({ ...metadata, id, input, scenario, trial, metadata }, metadata, testCase);
  const turns = userTurns(testCase);
  if (turns === undefined) return extended(undefined, input, await ask(request));
  const session = randomUUID();
  let sofar: TraceBody | undefined;
  for (const [turn, said] of turns.entries()) {
    const messages = toChatMessages([...(sofar?.steps ?? []), ...userSteps(said)]);
    sofar = extended(sofar, said, await ask({ ...request, input: said, turn, session, messages }));
    if (sofar.crash !== undefined) break;
  }
  return sofar as TraceBody;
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
