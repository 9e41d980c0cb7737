import { asName, asText, isFields, unpacked } from "../../text/json.js";
import { fromPython, unquoted } from "../messages/encoded.js";
import { isFlagged } from "../messages/openai.js";
import { answeredCall, type CallPart, callPart, type ResultPart } from "../messages/parts.js";
import { isMessage, readMessages } from "../messages/read.js";
import { attribute, type Span, type SpanNode } from "./span.js";

const ID = ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id", "metadata.lc_tool_call_id"];
const NAME = ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const ARGUMENTS = [
  "gen_ai.tool.call.arguments",
  "gen_ai.tool.args",
  "gen_ai.tool.arguments",
  "gen_ai.tool.input",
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
  "gen_ai.tool.output",
  "gen_ai.output",
  "output.value",
  "traceloop.entity.output",
];

export function toolName(span: SpanNode): string {
  return asText(attribute(span, ...NAME) ?? span.name.replace(/^execute_tool /, ""));
}

/** Whether the span is a call of its own. Nested instrumentation records a call twice, and ADK adds a summary. */
export function isCall(span: SpanNode): boolean {
  if (span.kind !== "tool" || toolName(span) === "(merged tools)") return false;
  const [parent] = span.ancestors;
  return parent?.kind !== "tool" || toolName(parent) !== toolName(span);
}

function eventValue(span: Span, name: string, key: string): unknown {
  return span.events.find((each) => each.name === name)?.attributes[key];
}

export function argumentsIn(span: Span): unknown {
  return attribute(span, ...ARGUMENTS) ?? eventValue(span, "gen_ai.tool.message", "content");
}

export function resultIn(span: Span): unknown {
  // The AI SDK writes a result as JSON even if it is text.
  return (
    attribute(span, ...RESULT) ??
    unquoted(attribute(span, "ai.toolCall.result", "ai.toolCall.output")) ??
    eventValue(span, "gen_ai.choice", "message")
  );
}

export function callIn(span: SpanNode): CallPart {
  const args = fromPython(argumentsIn(span));
  // A framework records a tool's one argument bare. The tool ran, so that is no fault of the agent's.
  const value = unpacked(args);
  const isBare =
    typeof value === "string" ? /^\s*[^\s[{]/.test(value) : value !== undefined && !isFields(value);
  const part = callPart(attribute(span, ...ID), toolName(span), isBare ? { input: value } : args);
  const result = resultIn(span);
  // JavaScript's `recordException` leaves the span's status as it was.
  const error =
    span.error ??
    (result === undefined ? asName(eventValue(span, "exception", "exception.message")) : undefined);
  const status = attribute(span, "gen_ai.tool.status");
  const isError = error !== undefined || attribute(span, "error.type") !== undefined || isFlagged({ status });
  const inner = toolMessageIn(result);
  if (inner === undefined) return answeredCall(part, result ?? error, isError);
  return answeredCall(
    { ...part, id: part.id ?? inner.id },
    inner.result.text,
    isError || inner.result.is_error,
  );
}

/** LangChain's tools return a whole message. */
function toolMessageIn(result: unknown): ResultPart | undefined {
  const message = unpacked(result);
  const [part] = isMessage(message) ? (readMessages([message])[0]?.parts ?? []) : [];
  return part?.kind === "result" ? part : undefined;
}
