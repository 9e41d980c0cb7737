import { asFields, asText, unpacked } from "../../text/json.js";
import { isFlagged } from "../messages/openai.js";
import { answeredCall, type CallPart, callPart } from "../messages/parts.js";
import { isMessage, readMessages } from "../messages/read.js";
import type { SpanNode } from "./span.js";
import { attribute } from "./span.js";

const ID = ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"];
const NAME = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const ARGUMENTS = [
  "gen_ai.tool.call.arguments",
  "ai.toolCall.args",
  "ai.toolCall.input",
  "gcp.vertex.agent.tool_call_args",
  "tool_arguments",
  "input.value",
  "traceloop.entity.input",
];
const RESULT = [
  "gen_ai.tool.call.result",
  "gcp.vertex.agent.tool_response",
  "tool_response",
  "output.value",
  "traceloop.entity.output",
];

function toolName(span: SpanNode): string {
  return asText(attribute(span, ...NAME) ?? span.name.replace(/^execute_tool /, ""));
}

/** Whether the span is a call of its own. Nested instrumentation records a call twice, and ADK adds a summary. */
export function isCall(span: SpanNode): boolean {
  if (span.kind !== "tool" || toolName(span) === "(merged tools)") return false;
  const [parent] = span.ancestors;
  return parent?.kind !== "tool" || toolName(parent) !== toolName(span);
}

export function callIn(span: SpanNode): CallPart {
  const event = (name: string, key: string): unknown =>
    span.events.find((each) => each.name === name)?.attributes[key];
  const args = attribute(span, ...ARGUMENTS) ?? event("gen_ai.tool.message", "content");
  // A framework records a tool's one text argument bare. The tool ran, so that is no fault of the agent's.
  const isBare = typeof args === "string" && /^\s*[^\s[{]/.test(args);
  const part = callPart(attribute(span, ...ID), toolName(span), isBare ? { input: args } : args);
  const result = attribute(span, ...RESULT) ?? vercelResult(span) ?? event("gen_ai.choice", "message");
  const message = unpacked(result);
  const [inner] = isMessage(message) ? (readMessages([message])[0]?.parts ?? []) : [];
  if (inner?.kind === "result") return answeredCall(part, inner.result.text, inner.result.is_error);
  const status = attribute(span, "gen_ai.tool.status");
  const isError =
    span.error !== undefined || attribute(span, "error.type") !== undefined || isFlagged({ status });
  return answeredCall(part, result ?? span.error, isError || asFields(message).isError === true);
}

/** The AI SDK writes a result as JSON even if it is text. */
function vercelResult(span: SpanNode): unknown {
  const json = attribute(span, "ai.toolCall.result", "ai.toolCall.output");
  const wrapped = typeof json === "string" && json.startsWith('"') ? unpacked(`[${json}]`) : undefined;
  return Array.isArray(wrapped) ? wrapped[0] : json;
}
