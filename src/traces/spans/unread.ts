import { callsOf, type Step, type Unread } from "../../domain/trace.js";
import { asFields, asList, asName, unpacked } from "../../text/json.js";
import { endsInAnswer } from "../account.js";
import { isMessageList } from "../messages/exchange.js";
import { emptySurvey, type Survey, survey } from "../survey.js";
import { ASKED_A_MODEL, CHILD_IDS, TRUNCATED } from "./exported.js";
import { withoutCheckers } from "./own-work.js";
import { saidIn } from "./said.js";
import { attribute, type SpanNode, statedKind } from "./span.js";
import { isInTool } from "./speakers.js";
import { resultIn } from "./tool.js";

/** Whether a span of no stated kind recorded what a function gave, as a tool's span would. */
export function isPlainFunction(node: SpanNode): boolean {
  const hasEnded = attribute(node, "output.value") !== undefined || node.error !== undefined;
  return node.kind === "other" && statedKind(node) === "" && hasEnded;
}

/** Such as MCP's "tools/call refund". */
const BEFORE_NAME = /^.*(tool|function|call|action)s?[ .:/]+/i;

/** The calls and names in every attribute and event of the agent's spans. What happens inside a tool is its own work. */
export function surveySpans(nodes: SpanNode[]): Survey {
  const found = emptySurvey();
  for (const node of withoutCheckers(nodes)) {
    if (node.kind === "tool" || isInTool(node)) continue;
    for (const { attributes } of [node, ...node.events]) {
      for (const key in attributes) survey(attributes[key], key, found);
    }
    // Tracing tools give the kind of a chain, or none, to any function.
    if (node.kind === "other" && node.ancestors.length > 0)
      found.names.push(node.name.replace(BEFORE_NAME, ""));
  }
  // Which of the models' texts the user got is for answer.ts to say.
  return { ...found, texts: [], results: [] };
}

/** What a trace's spans hold that its steps do not. */
export function unreadInSpans(nodes: SpanNode[], steps: Step[]): Unread[] {
  const parents = new Set(nodes.map(({ ancestors }) => ancestors[0]));
  const leaves = nodes.filter((node) => !parents.has(node));
  const called = new Set(callsOf({ steps }).map(({ name }) => name));
  const ids = new Set(nodes.map(({ id }) => id));
  const lacksChildren = ({ attributes }: SpanNode): boolean =>
    asList(attributes[CHILD_IDS]).some((id) => !ids.has(asName(id))) ||
    (attributes[ASKED_A_MODEL] === true && nodes.length === 1 && called.size === 0);
  const last = nodes.findLast(({ kind }) => kind === "model");
  const isReplyUnread = last && !last.error && !endsInAnswer(steps) && saidIn(last).reply.length === 0;
  return [
    ...nodes.filter(({ kind }) => kind === "tool").flatMap(unreadResult),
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

/** A call that is read without its result would count as a success, whatever the tool said. */
function unreadResult(tool: SpanNode): Unread[] {
  if ((resultIn(tool) ?? tool.error) !== undefined) return [];
  return Object.keys(tool.attributes)
    .filter((key) => /(result|output|response|return)s?(.?(value|content|text|json))?$/i.test(key))
    .filter((key) => tool.attributes[key])
    .map((name) => ({ kind: "call_part", name }));
}

/** A framework's own steps are named like classes, or take the conversation as their input. */
function looksLikeTool(node: SpanNode): boolean {
  if (!isPlainFunction(node) || isInTool(node) || !/^[a-z]/.test(node.name)) return false;
  const input = attribute(node, "input.value");
  return (
    input !== undefined && asFields(unpacked(input)).messages === undefined && !isMessageList(unpacked(input))
  );
}
