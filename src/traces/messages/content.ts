import { InputError } from "../../text/errors.js";
import { asFields, asText, describeShape, type Fields, isFields } from "../../text/json.js";
import { exactJson } from "../../text/long-integers.js";
import { chatParts, isFlagged, listedCall, responsesParts } from "./openai.js";
import { callPart, type Part, type PartReaders, placeholder, resultPart, textPart } from "./parts.js";
import { uiToolPart, vercelParts } from "./vercel.js";

function anthropicCall(part: Fields): Part[] {
  return [callPart(part.id, part.name, part.input)];
}

function anthropicResult(part: Fields): Part[] {
  const isError = part.is_error === true || asText(asFields(part.content).type).endsWith("_error");
  return [resultPart(part.tool_use_id, undefined, part.content, isError)];
}

const anthropicParts: PartReaders = {
  tool_use: anthropicCall,
  server_tool_use: anthropicCall,
  mcp_tool_use: anthropicCall,
  tool_result: anthropicResult,
  mcp_tool_result: anthropicResult,
  web_search_tool_result: anthropicResult,
  web_fetch_tool_result: anthropicResult,
  code_execution_tool_result: anthropicResult,
  bash_code_execution_tool_result: anthropicResult,
  text_editor_code_execution_tool_result: anthropicResult,
  thinking: () => [],
  redacted_thinking: () => [],
};

function genAiResult(part: Fields): Part[] {
  return [resultPart(part.id, part.name, part.response ?? part.result, isFlagged(part))];
}

/** The parts of OpenTelemetry's GenAI conventions. LangChain's content blocks spell a call the same way. */
const genAiParts: PartReaders = {
  tool_call: (part) => [listedCall(part)],
  tool_call_response: genAiResult,
  function_call: (part) => [callPart(part.call_id ?? part.id, part.name, part.arguments)],
};

const MEDIA = ["image", "document", "video", "inline_data", "inlineData", "file_data", "fileData"];

/** Gemini's and Bedrock's parts have no `type`: the one key that is set tells what they are. */
function untypedPart(part: Fields): Part[] | undefined {
  if (part.thought === true || part.reasoningContent || part.cachePoint) return [];
  if (typeof part.text === "string") return [textPart(part.text)];
  const call = part.function_call ?? part.functionCall ?? part.toolUse;
  if (isFields(call)) return [callPart(call.id ?? call.toolUseId, call.name, call.args ?? call.input)];
  const reply = part.function_response ?? part.functionResponse;
  if (isFields(reply)) {
    return [resultPart(reply.id, reply.name, reply.response, Boolean(asFields(reply.response).error))];
  }
  if (isFields(part.toolResult)) {
    const { toolUseId, content, status } = part.toolResult;
    return [resultPart(toolUseId, undefined, bedrockContent(content), status === "error")];
  }
  const media = MEDIA.find((key) => part[key]);
  return media === undefined ? undefined : [textPart(/data/i.test(media) ? "[file]" : `[${media}]`)];
}

function bedrockContent(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map(asFields).map((block) => {
    const text = block.json === undefined ? block.text : exactJson(block.json);
    return { type: "text", text: text ?? `[${Object.keys(block)[0]}]` };
  });
}

/** No two formats give one `type` different meanings, so gateways may mix them. */
const READERS = new Map(
  Object.entries({ ...chatParts, ...responsesParts, ...anthropicParts, ...vercelParts, ...genAiParts }),
);

/** A message's content: text, a list of parts in any format, or an object that the agent answered with. */
export function contentParts(content: unknown): Part[] {
  if (typeof content === "string") return [textPart(content)];
  if (Array.isArray(content)) return content.length === 0 ? [textPart("")] : content.flatMap(readPart);
  return isKnownPart(content) ? readPart(content) : [textPart(content)];
}

export function isKnownPart(value: unknown): boolean {
  return isFields(value) && READERS.has(value.type as string);
}

function readPart(value: unknown): Part[] {
  if (typeof value === "string") return [textPart(value)];
  const part = asFields(value);
  const { type } = part;
  const parts = typeof type === "string" ? READERS.get(type)?.(part) : untypedPart(part);
  if (parts) return parts;
  if (typeof type === "string" && type.startsWith("tool-") && "toolCallId" in part) return uiToolPart(part);
  // A placeholder in place of a call would hide that call from every check.
  if (typeof type === "string" && !/tool|call|function/i.test(type)) return [textPart(placeholder(type))];
  const kind = typeof type === "string" ? ` of type ${JSON.stringify(type)}` : "";
  const problem = `A part${kind} is not understood: found ${describeShape(value)}.`;
  throw new InputError(problem, "Record it in one of the formats that docs/cases-and-traces.md lists.");
}
