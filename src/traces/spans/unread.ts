import { callsOf, type Step, type Unread } from "../../domain/trace.js";
import { asFields, asList, asName, unpacked } from "../../text/json.js";
import { isMessageList } from "../messages/exchange.js";
import { endsInAnswer, unreadCalls, unreadTextCalls } from "../unread.js";
import { CHILD_IDS, TRUNCATED } from "./exported.js";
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
  const ids = new Set(nodes.map(({ id }) => id));
  const lacksChildren = ({ attributes }: SpanNode): boolean =>
    asList(attributes[CHILD_IDS]).some((id) => !ids.has(asName(id)));
  const last = nodes.findLast(({ kind }) => kind === "model");
  const isReplyUnread = last && !last.error && !endsInAnswer(steps) && saidIn(last).reply.length === 0;
  return [
    ...unreadTextCalls(steps),
    ...outputs.flatMap(([key, value]) =>
      unreadCalls(unpacked(value), key.slice(key.lastIndexOf(".") + 1), steps),
    ),
    ...nodes.filter(lacksChildren).map((): Unread => ({ kind: "children" })),
    ...nodes.filter(isCutOff).map(({ name }): Unread => ({ kind: "cut", name })),
    ...leaves
      .filter((node) => node !== nodes[0] && !called.has(node.name) && looksLikeTool(node))
      .map(({ name }): Unread => ({ kind: "span", name })),
    ...(isReplyUnread ? [{ kind: "answer" as const, name: last.name }] : []),
  ];
}

/** The start of a model's reply in JSON. */
const REPLY_IN_JSON =
  /^\s*[[{][\s\S]*?"(role":\s*"(assistant|model)"|(tool_?calls|function_?call|tool_use)")/i;

/** Exporters limit a value's length. What a framework's own steps took and gave is not read, so it may be cut. */
function isCutOff(node: SpanNode): boolean {
  const { kind, ancestors, attributes } = node;
  if (kind !== "model" && kind !== "tool" && ancestors.length > 0) return false;
  if (attributes["input.value"] === TRUNCATED || attributes["output.value"] === TRUNCATED) return true;
  if (kind !== "model" || attributes["llm.output_messages.0.message.role"] !== undefined) return false;
  const output = attribute(node, "gen_ai.output.messages", "output.value");
  return typeof output === "string" && REPLY_IN_JSON.test(output) && unpacked(output) === output;
}

/** The names of the chains that no call accounts for. Tracing tools give that kind to any function. */
export function chainsIn(nodes: SpanNode[], steps: Step[]): string[] {
  const called = new Set(callsOf({ steps }).map(({ name }) => name));
  const chains = nodes.filter(
    (node) => node.ancestors.length > 0 && node.kind === "other" && /^(chain|task|)$/.test(statedKind(node)),
  );
  return [...new Set(chains.map(({ name }) => name))].filter((name) => !called.has(name));
}

/** A framework's own steps are named like classes, or take the conversation as their input. */
function looksLikeTool(node: SpanNode): boolean {
  if (!isPlainFunction(node) || isInTool(node) || !/^[a-z]/.test(node.name)) return false;
  const input = attribute(node, "input.value");
  return (
    input !== undefined && asFields(unpacked(input)).messages === undefined && !isMessageList(unpacked(input))
  );
}
