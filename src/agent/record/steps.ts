// Works out what an agent did from its model calls. Not every reply is part of the conversation: the agent may
// throw one away and ask again, or ask a model on the side for a title or a check.

import { isDeepStrictEqual } from "node:util";
import { type Call, callsOf, finalAnswer, type Step, type ToolDefinition } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asFields, asName, isFields } from "../../text/json.js";
import { textsIn } from "../../text/mask.js";
import type { TraceBody } from "../../traces/format.js";
import { promptIn, replyIn } from "../../traces/messages/exchange.js";
import { toSteps } from "../../traces/messages/steps.js";
import { toolListIn, toolsIn } from "../../traces/tools.js";
import { userSteps } from "../conversation.js";
import { barePath } from "./apis/routes.js";
import { Background, KeptItems } from "./state.js";
import type { ModelCall } from "./tape.js";
import { isStillPacked } from "./wire.js";

/** One request of the user, what the agent printed for it, and the model calls that it made meanwhile. */
export interface Turn {
  said: unknown;
  printed: TraceBody;
  calls: ModelCall[];
}

/** One reply of a model, with what it was asked. */
interface Reply {
  call: ModelCall;
  prompt: Step[];
  steps: Step[];
  tools: ToolDefinition[];
  /** The prompt without its system messages, and the tools' names: what asking again leaves the same. */
  question: string;
  /** The reply that this one's prompt ends with. */
  follows?: Reply;
  isFollowed?: boolean;
}

const LONGEST_LABEL = 20;

const isAssistant = ({ role }: Step): boolean => role === "assistant";
const textOf = (steps: Step[]): string => finalAnswer({ steps }).trim();
const hasCalls = ({ steps }: Pick<Reply, "steps">): boolean => steps.some(({ calls }) => calls.length > 0);

/** A trial's conversation, and the tools and the model that it had. */
export function conversationIn(turns: Turn[]): Pick<TraceBody, "steps" | "tools" | "model"> {
  requireFetched(turns);
  const [kept, background] = [new KeptItems(), new Background<ModelCall>()];
  const [steps, tools]: [Step[], ToolDefinition[]] = [[], []];
  // A number stands for each message, or a long conversation would be held once for each of its requests.
  const numbers = new Map<string, number>();
  let model: string | undefined;
  for (const turn of turns) {
    const replies = turn.calls.flatMap((call) => {
      if (!call.answer) kept.add(call, asFields(call.reply).json);
      const finished = background.finished(call);
      return finished ? repliesTo(finished, kept, numbers) : [];
    });
    link(replies);
    const last = answering(replies, textOf(turn.printed.steps));
    const isNew = ({ role, text }: Step): boolean =>
      role !== "system" || !steps.some((step) => step.role === role && step.text === text);
    for (const step of turnSteps(turn, replies, last)) if (isNew(step)) steps.push(step);
    for (const reply of replies) tools.push(...reply.tools);
    model = last?.call.answer?.model ?? asName(asFields(last?.call.request).model) ?? model;
  }
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return { steps, tools: byName.size > 0 ? [...byName.values()] : undefined, model };
}

/**
 * Whether the agent passed on, as its answer, a reply that stopped at the model's limit of tokens. One word does not
 * count, since a classifier sets that limit on purpose.
 */
export function isAnswerCutOff({ printed, calls }: Turn): boolean {
  const said = textOf(printed.steps);
  const isSaid = (text: string): boolean => text.trim() === said;
  const isOneWord = said.length < LONGEST_LABEL && !/\s/.test(said);
  return !isOneWord && calls.some(({ answer }) => answer?.isCutOff && textsIn(answer.choices).some(isSaid));
}

/** The model may have called a tool in any reply, so a trace without one would prove nothing. */
function unreadable({ path }: ModelCall, why: string): InputError {
  return new InputError(
    `The call to ${barePath(path)} cannot be read. ${why}`,
    "Have the agent print its own trace.",
  );
}

function requireFetched(turns: Turn[]): void {
  if (turns.some(({ printed }) => printed.crash !== undefined)) return;
  const calls = turns.flatMap((turn) => turn.calls);
  const fetched = new Set(
    calls.flatMap(({ answer }) => (answer?.isFetched && !answer.isPending ? [answer.id] : [])),
  );
  const left = calls.find(({ answer }) => answer?.isPending && !fetched.has(answer.id));
  if (left) throw unreadable(left, "It runs in the background, and its reply was never fetched.");
}

function repliesTo(call: ModelCall, kept: KeptItems, numbers: Map<string, number>): Reply[] {
  if (call.answer?.unread) throw unreadable(call, call.answer.unread);
  if (!call.answer?.choices.length) return [];
  if (isStillPacked(call.request)) throw unreadable(call, "Its compression is damaged or not known.");
  if (!isFields(call.request)) throw unreadable(call, "Its body is not JSON.");
  const request = kept.wholeRequest(call, call.answer);
  const prompt = toSteps(promptIn(request));
  const tools = toolsIn([toolListIn(request)]) ?? [];
  const told = prompt.filter(({ role }) => role !== "system").map((step) => JSON.stringify(step));
  for (const text of told) if (!numbers.has(text)) numbers.set(text, numbers.size);
  const question = [tools.map(({ name }) => name).join(), ...told.map((text) => numbers.get(text))].join(
    "\n",
  );
  return call.answer.choices.map((response) => {
    const messages = replyIn({ response });
    if (!messages) throw unreadable(call, "Its reply has no message.");
    const steps = toSteps(messages).filter(isAssistant);
    return { call, prompt, steps, tools, question };
  });
}

/** Finds the reply that each prompt ends with, and gives that reply's calls the results that the prompt has. */
function link(replies: Reply[]): void {
  for (const [at, reply] of replies.entries()) {
    const last = reply.prompt.findLast(isAssistant);
    if (!last) continue;
    const before = replies.slice(0, at).filter(({ question }) => question !== reply.question);
    const shares = (isSame: (a: Call, b: Call) => boolean): Reply | undefined =>
      before.findLast((each) =>
        callsOf(each).some((made) => last.calls.some((shown) => isSame(made, shown))),
      );
    reply.follows =
      last.calls.length > 0
        ? (shares(isSameCall) ?? shares((a, b) => a.name === b.name))
        : before.findLast(({ steps }) => textOf(steps) === last.text.trim());
    if (!reply.follows) continue;
    reply.follows.isFollowed = true;
    takeResults(callsOf(reply.follows), callsOf({ steps: reply.prompt }), last.calls);
  }
}

function isSameCall(a: Call, b: Call): boolean {
  return a.name === b.name && isDeepStrictEqual(a.args, b.args);
}

/** An agent may have repaired a call's arguments, so among the `latest` calls the name is enough. */
function takeResults(made: Call[], shown: Call[], latest: Call[]): void {
  const left = shown.slice(-Math.max(made.length, latest.length));
  for (const call of made) {
    const exact = left.findIndex((each) => isSameCall(call, each));
    const isRepaired = (each: Call): boolean =>
      each.name === call.name && latest.includes(each) && !made.some((other) => isSameCall(other, each));
    const at = exact === -1 ? left.findIndex(isRepaired) : exact;
    const result = at === -1 ? undefined : left.splice(at, 1)[0]?.result;
    if (result) call.result ??= result;
  }
}

/** The reply that the agent's answer came from or, where none shows, the one that ends the longest conversation. */
function answering(replies: Reply[], answer: string): Reply | undefined {
  const longestFirst = replies.toReversed().sort((a, b) => b.prompt.length - a.prompt.length);
  return longestFirst.find(({ steps }) => answer !== "" && textOf(steps) === answer) ?? longestFirst[0];
}

/**
 * A reply whose calls nothing answers was thrown away if the agent asked the same again. An agent that passes results
 * back in the usual way has also thrown it away if it asked again with more words. Any other such call may have run.
 */
function wasThrownAway(reply: Reply, replies: Reply[], main: Set<Reply>): boolean {
  if (reply.isFollowed || main.has(reply)) return false;
  const passesResults = replies.some((each) => each.isFollowed && hasCalls(each));
  const at = replies.indexOf(reply);
  return replies.some(({ question, isFollowed }, other) =>
    question === reply.question
      ? other > at || isFollowed || main.has(replies[other] as Reply)
      : other > at && passesResults && question.startsWith(`${reply.question}\n`),
  );
}

function turnSteps({ said, printed }: Turn, replies: Reply[], last: Reply | undefined): Step[] {
  const main = new Set<Reply>();
  for (let reply = last; reply; reply = reply.follows) main.add(reply);
  const first = [...main].at(-1);
  const steps = opening(first?.prompt ?? [], userSteps(said));
  for (const reply of replies.filter((each) => !wasThrownAway(each, replies, main))) {
    if (main.has(reply) && reply !== first) steps.push(...toldSince(reply.prompt));
    // The user gets what the agent printed, and nothing that a model said on the side.
    if (!main.has(reply)) steps.push(...withCalls(reply.steps).map((step) => ({ ...step, text: "" })));
    else steps.push(...(reply === last ? withCalls(reply.steps) : reply.steps));
  }
  const answers = printed.steps
    .slice(printed.steps.findLastIndex(({ role }) => role === "user") + 1)
    .filter(isAssistant);
  const isSaidAlready = answers.length === 1 && textOf(answers) === textOf(steps.slice(-1));
  return isSaidAlready ? steps : [...steps, ...answers];
}

function withCalls(steps: Step[]): Step[] {
  return steps.filter(({ calls }) => calls.length > 0);
}

/** What the agent's code told the model after the model's last words. In whatever role, it is not the user's. */
function toldSince(prompt: Step[]): Step[] {
  return prompt
    .slice(prompt.findLastIndex(isAssistant) + 1)
    .map((step) => (step.role === "user" ? { ...step, role: "system" } : step));
}

/** The start of a turn. Examples and earlier turns in the prompt are left out, since this turn did not say them. */
function opening(prompt: Step[], user: Step[]): Step[] {
  const asked = prompt.findLastIndex(({ role }) => role === "user") + 1;
  const system = prompt.filter(({ role }) => role === "system");
  const isUsers = ({ text }: Step): boolean => user.some((step) => step.text.trim() === text.trim());
  const added = toldSince(prompt.slice(0, asked)).filter((step) => !isUsers(step));
  return [...system, ...added, ...user, ...withCalls(prompt.slice(asked))];
}
