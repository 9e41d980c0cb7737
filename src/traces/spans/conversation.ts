import { fingerprint } from "../../text/fingerprint.js";
import { groupBy } from "../../text/keys.js";
import { messageText } from "../messages/exchange.js";
import type { CallPart, Message, ResultPart } from "../messages/parts.js";
import { type Said, saidIn } from "./said.js";
import { innermost, nearestAgent, type SpanNode } from "./span.js";
import { callIn, isCall } from "./tool.js";

interface Turn {
  message: Message;
  at: number;
  /** The span that it was said in, or that ran its call. */
  span: SpanNode;
  isReply: boolean;
}

/** The conversation that a trace's spans record: what the models said, with what the tools did, in order of time. */
export function rebuildConversation(nodes: SpanNode[]): Message[] {
  const tools = nodes.filter(isCall);
  const turns = spokenTurns(speakers(nodes), tools);
  const { ranIn, unasked } = matchCalls(turns, tools);
  timeWholeRuns(turns, ranIn);
  const ordered = [...turns, ...unasked].sort((a, b) => a.at - b.at);
  joinParallel(ordered, ranIn);
  return withAnswer(
    ordered.map(({ message }) => message),
    nodes,
  );
}

function isInTool({ ancestors }: SpanNode): boolean {
  return ancestors.some(({ kind }) => kind === "tool");
}

/** The outermost span with an input or an output, which stands for the whole run. */
function wholeRun(nodes: SpanNode[]): [SpanNode, Said] | undefined {
  for (const node of nodes.filter(
    (each) => each.kind !== "tool" && each.kind !== "model" && !isInTool(each),
  )) {
    const said = saidIn(node);
    if (said.prompt.length + said.reply.length > 0) return [node, said];
  }
  return undefined;
}

function speakers(nodes: SpanNode[]): [SpanNode, Said][] {
  const said = new Map(nodes.filter(({ kind }) => kind === "model").map((node) => [node, saidIn(node)]));
  const spoken = [...said].filter(([, { prompt, reply }]) => prompt.length + reply.length > 0);
  const kept = new Set(innermost(spoken.map(([node]) => node)));
  const models = spoken.filter(([node]) => kept.has(node));
  const whole = models.every(([node]) => isInTool(node)) ? wholeRun(nodes) : undefined;
  return whole ? [whole, ...models] : models;
}

function spokenTurns(spoken: [SpanNode, Said][], tools: SpanNode[]): Turn[] {
  const history = new History();
  return spoken.flatMap(([span, { prompt, reply }]) => {
    const agent = nearestAgent(span);
    // Some instrumentations put a sub-agent beside the call that started it, and only the times show it.
    const isDuring = (tool: SpanNode): boolean => tool.start < span.start && span.end < tool.end;
    const asked = history.newIn(prompt, agent, isInTool(span) || tools.some(isDuring));
    history.remember(asked, false);
    // A framework's result may be the whole conversation again.
    const isWhole = reply.some(({ role }) => role === "user");
    const answered = isWhole ? reply.slice(prompt.filter(({ role }) => role !== "system").length) : reply;
    history.remember(answered, !answered.some(({ role }) => role === "tool"));
    return [...asked, ...answered].map((message, index): Turn => {
      const own = message.role === "assistant" ? { ...message, agent: agent ?? message.agent } : message;
      return { message: own, at: span.start, span, isReply: index >= asked.length };
    });
  });
}

/** Finds the call that each tool's span ran. One that no model is seen to ask for becomes a turn of its own. */
function matchCalls(turns: Turn[], tools: SpanNode[]): { ranIn: Map<CallPart, SpanNode>; unasked: Turn[] } {
  const asked = turns.filter(({ isReply }) => isReply).flatMap(({ message }) => callParts(message));
  const ran = new Map(tools.map((span) => [span, callIn(span)]));
  const ranIn = new Map<CallPart, SpanNode>();
  const keys = [
    ({ id, call }: CallPart) => id && `${call.name} ${id}`,
    signature,
    ({ call }: CallPart) => call.name,
  ];
  for (const keyOf of keys) {
    const waiting = groupBy(asked.filter((each) => !ranIn.has(each) && keyOf(each)).reverse(), keyOf);
    for (const [span, done] of ran) {
      const part = waiting.get(keyOf(done))?.pop();
      if (part === undefined) continue;
      takeResult(part, done);
      ranIn.set(part, span);
      ran.delete(span);
    }
  }
  const unasked = [...ran].map(([span, part]): Turn => {
    ranIn.set(part, span);
    return {
      message: { role: "assistant", parts: [part], agent: nearestAgent(span) },
      at: span.start,
      span,
      isReply: false,
    };
  });
  return { ranIn, unasked };
}

/** The result's text is what the model was shown, where that is known. Only the span may know that it failed. */
function takeResult({ call }: CallPart, { call: { result } }: CallPart): void {
  const is_error = Boolean(call.result?.is_error || result?.is_error);
  call.result = { text: (call.result ?? result)?.text ?? "", is_error };
}

function firstToolSpan({ message }: Turn, ranIn: Map<CallPart, SpanNode>): SpanNode | undefined {
  return callParts(message)
    .map((part) => ranIn.get(part))
    .find(Boolean);
}

/** A span for a whole run has one time for all of its turns, so each takes the time of the next call. */
function timeWholeRuns(turns: Turn[], ranIn: Map<CallPart, SpanNode>): void {
  let next = Number.POSITIVE_INFINITY;
  for (const turn of turns.filter(({ span, isReply }) => isReply && span.kind !== "model").reverse()) {
    next = Math.min(next, firstToolSpan(turn, ranIn)?.start ?? next);
    turn.at = next;
  }
}

/** Calls that were recorded one by one are one turn if one agent ran them at the same time. */
function joinParallel(turns: Turn[], ranIn: Map<CallPart, SpanNode>): void {
  for (const [index, turn] of turns.entries()) {
    const before = turns[index - 1];
    if (!before || turn.span.kind === "model" || before.span.kind === "model") continue;
    const [first, second] = [firstToolSpan(before, ranIn), firstToolSpan(turn, ranIn)];
    const overlaps = first && second && second.start < first.end && !second.ancestors.includes(first);
    if (overlaps && before.message.agent === turn.message.agent)
      turn.message = { ...turn.message, continues: true };
  }
}

/** If the last message is no answer, as when a tool ends the run, the run's own output is the answer. */
function withAnswer(messages: Message[], nodes: SpanNode[]): Message[] {
  const isAnswer = (message: Message | undefined): boolean =>
    message?.role === "assistant" && callParts(message).length === 0 && messageText(message) !== "";
  if (messages.length === 0 || isAnswer(messages.at(-1))) return messages;
  const [span, said] = wholeRun(nodes) ?? [];
  const last = said?.reply.at(-1);
  return span && last && isAnswer(last) ? [...messages, { ...last, agent: nearestAgent(span) }] : messages;
}

function callParts({ parts }: Message): CallPart[] {
  return parts.filter((part) => part.kind === "call");
}

function signature({ call }: CallPart): string {
  return fingerprint([call.name, call.args]);
}

/** Each request to a model repeats the conversation so far. This tells what is new in one. */
class History {
  private readonly knownCalls = new Set<string>();
  private readonly prompted = new Set<string | undefined>();
  /** How often the user has said each text. */
  private readonly heard = new Map<string, number>();
  private readonly unanswered = new Set<CallPart>();

  /** The messages of a prompt that no earlier span had. Its results go to the calls that they answer. */
  newIn(prompt: Message[], agent: string | undefined, isDelegated: boolean): Message[] {
    const isNewAgent = !this.prompted.has(agent);
    const said = new Map<string, number>();
    const isUnseen = (message: Message): boolean => callParts(message).some((part) => !this.knows(part));
    // All is new in the first prompt, and from the first call that no span showed being made.
    const unseenFrom = this.prompted.size === 0 ? 0 : prompt.findIndex(isUnseen);
    const seen = unseenFrom === -1 ? prompt : prompt.slice(0, unseenFrom);
    this.prompted.add(agent);
    // Only results after the last turn can be new: an earlier one may share its id with a later call.
    const latest = seen.slice(seen.findLastIndex(({ role }) => role === "assistant") + 1);
    for (const part of latest.flatMap(({ parts }) => parts)) if (part.kind === "result") this.answer(part);
    return prompt
      .flatMap((message, index): Message[] => {
        const isNew = index >= seen.length;
        if (message.role === "system") return isNewAgent ? [message] : [];
        if (message.role === "assistant") return isNew ? [message] : [];
        // What an agent asks of another is in its call, and must not read as the user's words.
        const isNewText = !isDelegated && this.isNewText(messageText(message), said);
        return [
          { ...message, parts: message.parts.filter(({ kind }) => (kind === "text" ? isNewText : isNew)) },
        ];
      })
      .filter(({ parts }) => parts.length > 0);
  }

  /** Notes the calls of messages that have joined the conversation. */
  remember(messages: Message[], areWaiting: boolean): void {
    for (const part of messages.flatMap(callParts)) {
      this.knownCalls.add(signature(part)).add(`id ${part.id}`);
      if (areWaiting && !part.call.result) this.unanswered.add(part);
    }
  }

  private knows(part: CallPart): boolean {
    return (
      (part.id !== undefined && this.knownCalls.has(`id ${part.id}`)) || this.knownCalls.has(signature(part))
    );
  }

  private isNewText(text: string, said: Map<string, number>): boolean {
    const times = (said.get(text) ?? 0) + 1;
    said.set(text, times);
    if (times <= (this.heard.get(text) ?? 0)) return false;
    this.heard.set(text, times);
    return true;
  }

  private answer({ id, name, result }: ResultPart): void {
    for (const part of this.unanswered) {
      const byName = name === undefined || name === part.call.name;
      if (id !== undefined && part.id !== undefined ? id !== part.id : !byName) continue;
      part.call.result = result;
      this.unanswered.delete(part);
      return;
    }
  }
}
