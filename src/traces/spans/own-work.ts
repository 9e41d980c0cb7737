import { messageText } from "../messages/exchange.js";
import { callParts, signature } from "../messages/parts.js";
import { type Said, saidIn } from "./said.js";
import { attribute, nearestAgent, type SpanNode, statedKind } from "./span.js";
import { isCall } from "./tool.js";

/** The spans of the agent's own work. A request that two layers recorded becomes one span inside the other. */
export function ownWork(nodes: SpanNode[]): SpanNode[] {
  const own = withoutCheckers(nodes);
  nestTwins(own.filter(({ kind }) => kind === "model"));
  return own;
}

export function withoutCheckers(nodes: SpanNode[]): SpanNode[] {
  return without(without(nodes, "evaluator", hasWork), "guardrail", ({ kind }) => kind === "model");
}

function hasWork(node: SpanNode): boolean {
  return node.kind !== "other" || attribute(node, "output.value") !== undefined;
}

/** Leaves out the spans of a kind and all inside them, unless they wrap the agent and no work would be left. */
function without(nodes: SpanNode[], kind: string, isWork: (node: SpanNode) => boolean): SpanNode[] {
  const marked = new Set(nodes.filter((node) => statedKind(node) === kind));
  if (marked.size === 0) return nodes;
  const rest = nodes.filter((node) => !marked.has(node) && !node.ancestors.some((each) => marked.has(each)));
  return rest.some(isWork) ? rest : nodes;
}

/** A framework and the provider's client may each record a request, side by side. */
function nestTwins(models: SpanNode[]): void {
  // Few requests overlap, so a span is read only once it does.
  const read = new Map<SpanNode, Request>();
  const requestOf = (node: SpanNode): Request => {
    const request = read.get(node) ?? requestIn(node);
    read.set(node, request);
    return request;
  };
  for (const [index, first] of models.entries()) {
    for (let at = index + 1; (models[at]?.start ?? first.end) < first.end; at++) {
      const second = models[at] as SpanNode;
      const isApart = !second.ancestors.includes(first) && !first.ancestors.includes(second);
      if (!isApart || !areTwins(requestOf(first), requestOf(second))) continue;
      const [outer, inner] =
        first.start === second.start && first.end < second.end ? [second, first] : [first, second];
      inner.ancestors = [outer, ...outer.ancestors];
      break;
    }
  }
}

/** What tells one request to a model from another. */
interface Request {
  span: SpanNode;
  asked: string | undefined;
  /** Its calls, or else its text. */
  reply: string;
  callIds: (string | undefined)[];
}

function requestIn(span: SpanNode): Request {
  const { prompt, reply } = saidIn(span);
  const calls = reply.flatMap(callParts);
  return {
    span,
    asked: messageText(prompt.findLast(({ role }) => role === "user")) || undefined,
    reply: calls.length > 0 ? calls.map(signature).join() : reply.map(messageText).join("").trim(),
    callIds: calls.map(({ id }) => id),
  };
}

function toolAround({ ancestors }: SpanNode): SpanNode | undefined {
  return ancestors.find(({ kind }) => kind === "tool");
}

/** Equal requests that really ran side by side have different ids, or are of different agents or tools. */
function areTwins(first: Request, second: Request): boolean {
  if (first.reply === "" || first.reply !== second.reply) return false;
  const differ = (a: unknown, b: unknown): boolean => a !== undefined && b !== undefined && a !== b;
  const marks = [(span: SpanNode) => attribute(span, "gen_ai.response.id"), nearestAgent, toolAround];
  if (marks.some((mark) => differ(mark(first.span), mark(second.span)))) return false;
  if (first.callIds.some((id, at) => differ(id, second.callIds[at]))) return false;
  if (first.callIds.some((id, at) => id !== undefined && id === second.callIds[at])) return true;
  const isInside = second.span.end <= first.span.end || second.span.start === first.span.start;
  return isInside && !differ(first.asked, second.asked);
}

/**
 * Leaves out the requests that a tool makes to do its job, such as to sum up a page. The agent neither said nor saw
 * that text. A tool that holds an agent, or a model that calls tools, is a sub-agent, and stays.
 */
export function withoutToolsOwn(models: [SpanNode, Said][], nodes: SpanNode[]): [SpanNode, Said][] {
  const acting = [
    ...nodes.filter((node) => node.kind === "agent" || isCall(node)),
    ...models
      .filter(([, { reply }]) => reply.some((message) => callParts(message).length > 0))
      .map(([node]) => node),
  ];
  const delegating = new Set(acting.map(toolAround));
  return models.filter(([node]) => toolAround(node) === undefined || delegating.has(toolAround(node)));
}
