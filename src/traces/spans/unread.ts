import { callsOf, type Step, type Unread } from "../../domain/trace.js";
import { asFields, unpacked } from "../../text/json.js";
import { isMessageList } from "../messages/exchange.js";
import { endsInAnswer, unreadCalls, unreadTextCalls } from "../unread.js";
import { LACKS_CHILDREN } from "./exported.js";
import { saidIn } from "./said.js";
import { attribute, type SpanNode, statedKind } from "./span.js";
import { isInTool } from "./speakers.js";

/** Whether a span of no stated kind recorded what a function gave, as a tool's span would. */
export function isPlainFunction(node: SpanNode): boolean {
  const hasEnded = attribute(node, "output.value") !== undefined || node.error !== undefined;
  return node.kind === "other" && statedKind(node) === "" && hasEnded;
}

const OUTPUT_ATTRIBUTE = /output|response|completion|tool_?calls/i;

/** What a trace's spans hold that its steps do not. */
export function unreadInSpans(nodes: SpanNode[], steps: Step[]): Unread[] {
  const parents = new Set(nodes.map(({ ancestors }) => ancestors[0]));
  const leaves = nodes.filter((node) => !parents.has(node));
  const outputs = nodes
    .filter(
      (node) =>
        (node.kind === "model" || node.ancestors.length === 0) && node.kind !== "tool" && !isInTool(node),
    )
    .flatMap(({ attributes }) => Object.entries(attributes).filter(([key]) => OUTPUT_ATTRIBUTE.test(key)));
  const called = new Set(callsOf({ steps }).map(({ name }) => name));
  const last = nodes.findLast(({ kind }) => kind === "model");
  const isReplyUnread = last && !last.error && !endsInAnswer(steps) && saidIn(last).reply.length === 0;
  return [
    ...unreadTextCalls(steps),
    ...outputs.flatMap(([key, value]) =>
      unreadCalls(unpacked(value), key.slice(key.lastIndexOf(".") + 1), steps),
    ),
    ...leaves.filter((node) => attribute(node, LACKS_CHILDREN)).map((): Unread => ({ kind: "children" })),
    ...leaves
      .filter((node) => node !== nodes[0] && !called.has(node.name) && looksLikeTool(node))
      .map(({ name }): Unread => ({ kind: "span", name })),
    ...(isReplyUnread ? [{ kind: "answer" as const, name: last.name }] : []),
  ];
}

/** A framework's own steps are named like classes, or take the conversation as their input. */
function looksLikeTool(node: SpanNode): boolean {
  if (!isPlainFunction(node) || isInTool(node) || !/^[a-z]/.test(node.name)) return false;
  const input = attribute(node, "input.value");
  return (
    input !== undefined && asFields(unpacked(input)).messages === undefined && !isMessageList(unpacked(input))
  );
}
