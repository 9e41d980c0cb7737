import type { Unread } from "../../domain/trace.js";
import { asText } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { messageText } from "../messages/exchange.js";
import { type CallPart, callParts, type Message, signature } from "../messages/parts.js";
import { withAnswer, withUnsent } from "./answer.js";
import { BY_POSITION } from "./exported.js";
import { History } from "./history.js";
import type { Said } from "./said.js";
import { nearestAgent, type SpanNode } from "./span.js";
import { isInTool, speakers } from "./speakers.js";
import { argumentsIn, callIn, isCall, toolName } from "./tool.js";
import { isPlainFunction } from "./unread.js";

interface Turn {
  message: Message;
  at: number;
  /** The span that it was said in, or that ran its call. */
  span: SpanNode;
  isReply: boolean;
}

/** The conversation that a trace's spans record: what the models said, with what the tools did, in order of time. */
export function rebuildConversation(nodes: SpanNode[], unread: Unread[]): Message[] {
  const tools = nodes.filter(isCall);
  const { spoken, run } = speakers(nodes);
  const turns = spokenTurns(spoken, tools);
  const { ranIn, unasked } = matchCalls(turns, tools, nodes);
  for (const { span } of unasked) {
    if (argumentsIn(span) === undefined) unread.push({ kind: "arguments", name: toolName(span) });
    if (span.attributes[BY_POSITION]) unread.push({ kind: "positions", name: toolName(span) });
  }
  timeWholeRuns(turns, ranIn);
  timeOpening(turns, nodes[0]?.start ?? 0);
  const ordered = [...turns, ...unasked].sort((a, b) => a.at - b.at);
  joinParallel(ordered, ranIn);
  const messages = ordered.map(({ message }) => message);
  return withUnsent(withAnswer(messages, run, unread), run, spoken);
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
    const answered = isWhole ? reply.filter(isSpoken).slice(prompt.filter(isSpoken).length) : reply;
    history.remember(answered, !answered.some(({ role }) => role === "tool"));
    return [...asked, ...answered].map((message, index): Turn => {
      const own = message.role === "assistant" ? { ...message, agent: agent ?? message.agent } : message;
      return { message: own, at: span.start, span, isReply: index >= asked.length };
    });
  });
}

function isSpoken({ role }: Message): boolean {
  return role !== "system";
}

/** Ways to tell which call a span ran, the surest first. Frameworks wrap the arguments, or record only their values. */
const CALL_KEYS: ((part: CallPart) => string | undefined)[] = [
  ({ id, call }) => id && `${call.name} ${id}`,
  signature,
  ({ call }) => JSON.stringify([call.name, valuesIn(call.args).sort()]),
  ({ call }) => call.name,
];

function valuesIn(args: unknown): string[] {
  return typeof args === "object" && args !== null ? Object.values(args).flatMap(valuesIn) : [asText(args)];
}

/** Finds the call that each tool's span ran. One that no model is seen to ask for becomes a turn of its own. */
function matchCalls(
  turns: Turn[],
  tools: SpanNode[],
  nodes: SpanNode[],
): { ranIn: Map<CallPart, SpanNode>; unasked: Turn[] } {
  const ranIn = new Map<CallPart, SpanNode>();
  const callsIn = (some: Turn[]): CallPart[] => some.flatMap(({ message }) => callParts(message));
  const ran = new Map(tools.map((span) => [span, callIn(span)]));
  const asked = callsIn(turns.filter(({ isReply }) => isReply));
  pair(asked, ran, ranIn);
  // Where a model's reply was not recorded, its calls show in the next prompt.
  const firstRun = tools[0]?.start ?? Number.POSITIVE_INFINITY;
  pair(
    callsIn(turns.filter(({ isReply, at }) => !isReply && at > firstRun)),
    ran,
    ranIn,
    CALL_KEYS.slice(0, -1),
  );
  // A function that was traced without a kind is a tool if a model called one of that name.
  const names = new Set(asked.filter((part) => !ranIn.has(part)).map(({ call }) => call.name));
  const plain = nodes.filter((node) => names.has(node.name) && isPlainFunction(node));
  pair(asked, new Map(plain.map((span) => [span, callIn(span)])), ranIn);
  const wasAsked = new Set(ranIn.keys());
  const equal = groupBy([...ranIn], ([part]) => signature(part));
  const unasked = [...ran].flatMap(([span, part]): Turn[] => {
    const others = equal.get(signature(part)) ?? [];
    const twin = others.findLast(([known, other]) =>
      isSameRun(span, part, other, known, wasAsked.has(known)),
    );
    if (twin) {
      takeResult(twin[0], part);
      return [];
    }
    ranIn.set(part, span);
    others.push([part, span]);
    equal.set(signature(part), others);
    const message: Message = { role: "assistant", parts: [part], agent: nearestAgent(span) };
    return [{ message, at: span.start, span, isReply: false }];
  });
  return { ranIn, unasked };
}

/** Moves each span that ran one of these calls from `ran` to `ranIn`. */
function pair(
  calls: CallPart[],
  ran: Map<SpanNode, CallPart>,
  ranIn: Map<CallPart, SpanNode>,
  keys = CALL_KEYS,
): void {
  for (const keyOf of keys) {
    if (ran.size === 0) return;
    const waiting = groupBy(calls.filter((each) => !ranIn.has(each) && keyOf(each)).reverse(), keyOf);
    for (const [span, done] of ran) {
      const part = waiting.get(keyOf(done))?.pop();
      if (part === undefined) continue;
      takeResult(part, done);
      ranIn.set(part, span);
      ran.delete(span);
    }
  }
}

/**
 * Whether two layers, such as a framework and an MCP client, recorded one run of a tool. With no id and no model to
 * show how many calls there were, equal calls side by side count as two.
 */
function isSameRun(
  span: SpanNode,
  part: CallPart,
  other: SpanNode,
  known: CallPart,
  wasAsked: boolean,
): boolean {
  if (span.start >= other.end || other.start >= span.end) return false;
  if (part.id !== undefined && known.id !== undefined && part.id !== known.id) return false;

  return wasAsked || span.ancestors.includes(other) || (part.id !== undefined && part.id === known.id);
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

/** The user spoke before the run began, though tools may have run before a model got those words. */
function timeOpening(turns: Turn[], start: number): void {
  const opening = turns.filter(({ span, isReply }) => span === turns[0]?.span && !isReply);
  const spoken = opening.findLastIndex(
    ({ message }) => message.role === "user" && messageText(message) !== "",
  );
  for (const turn of opening.slice(0, spoken + 1)) turn.at = start;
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
