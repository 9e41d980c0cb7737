import { asFields, asList, asText, type Fields } from "../../text/json.js";
import { answeredCall, callPart, type Part, type PartReaders, resultPart } from "./parts.js";

const OUTPUT_TYPES = new Set<unknown>(["text", "json", "content", "error-text", "error-json"]);

/** A message wraps a tool's output in `{type, value}`. A step holds it bare, and version 4 calls it `result`. */
function result(part: Fields): Part[] {
  const { toolCallId, toolName, output } = part;
  const { type, value, reason } = asFields(output);
  if (type === "execution-denied") return [resultPart(toolCallId, toolName, reason, true)];
  if (OUTPUT_TYPES.has(type) && value !== undefined) {
    return [resultPart(toolCallId, toolName, value, asText(type).startsWith("error"))];
  }
  return [resultPart(toolCallId, toolName, output ?? part.result, part.isError === true)];
}

/** A call as `useChat` keeps it, with its result in the same part. */
export function uiToolPart(part: Fields): Part[] {
  const name = part.toolName ?? asText(part.type).replace(/^tool-/, "");
  const call = callPart(part.toolCallId, name, part.input ?? part.args ?? part.rawInput);
  if (part.state === "output-error" || part.state === "output-denied") {
    return [answeredCall(call, part.errorText, true)];
  }
  const isDone = part.state === "output-available" || part.state === "result";
  return [isDone ? answeredCall(call, part.output ?? part.result, false) : call];
}

export const vercelParts: PartReaders = {
  "tool-call": (part) => [callPart(part.toolCallId, part.toolName, part.input ?? part.args)],
  "tool-result": result,
  "tool-error": ({ toolCallId, toolName, error }) => [
    resultPart(toolCallId, toolName, asFields(error).message ?? error, true),
  ],
  "tool-invocation": (part) => uiToolPart(asFields(part.toolInvocation)),
  "dynamic-tool": uiToolPart,
  "step-start": () => [{ kind: "break" }],
  "tool-approval-request": () => [],
  "tool-approval-response": () => [],
  reasoning: () => [],
  "redacted-reasoning": () => [],
  source: () => [],
  "source-url": () => [],
  "source-document": () => [],
};

export function isVercelStep(value: unknown): boolean {
  const step = asFields(value);
  return step.finishReason !== undefined && (Array.isArray(step.content) || typeof step.text === "string");
}

/** The steps of a result, and its text if no step has it. */
export function vercelSteps({ steps, text }: Fields): Fields[] {
  const messages = asList(steps).map(vercelStep);
  const isSaid = asList(messages.at(-1)?.content).some((part) => asFields(part).text);
  return isSaid || !text || typeof text !== "string"
    ? messages
    : [...messages, { role: "assistant", content: text }];
}

/** One step of `generateText` or `streamText`, as a message. */
export function vercelStep(value: unknown): Fields {
  const step = asFields(value);
  const typed = (type: string, parts: unknown): Fields[] =>
    asList(parts).map((part) => ({ ...asFields(part), type }));
  const content = step.content ?? [
    { type: "text", text: step.text },
    ...typed("tool-call", step.toolCalls),
    ...typed("tool-result", step.toolResults),
  ];
  return { role: "assistant", content };
}
