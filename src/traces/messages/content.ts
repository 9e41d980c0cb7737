import { InputError } from "../../text/errors.js";
import { asFields, asList, asText, describeShape, type Fields, isFields } from "../../text/json.js";
import { exactJson } from "../../text/long-integers.js";
import { survey } from "../survey.js";
import { attachedText, isMediaType, placeholder } from "./attachments.js";
import {
  chatParts,
  isFlagged,
  isResponsesItem,
  listedCall,
  responsesItem,
  responsesParts,
} from "./openai.js";
import {
  answeredCall,
  callPart,
  type Part,
  type PartReaders,
  resultPart,
  textPart,
  unknownPart,
} from "./parts.js";
import { uiToolPart, vercelParts } from "./vercel.js";

function anthropicCall(part: Fields): Part[] {
  const call = callPart(part.id, part.name, part.input ?? part.arguments);
  // Inspect keeps the result of a call that the provider ran in the same part.
  return [part.result === undefined ? call : answeredCall(call, part.error || part.result, isFlagged(part))];
}

function anthropicResult(part: Fields): Part[] {
  const isError = part.is_error === true || asText(asFields(part.content).type).endsWith("_error");
  return [resultPart(part.tool_use_id, undefined, part.content, isError || isFlagged(part))];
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
  tool_search_tool_result: anthropicResult,
  thinking: () => [],
  redacted_thinking: () => [],
};

function genAiResult(part: Fields): Part[] {
  const content = part.response ?? part.result ?? part.output ?? part.server_tool_call_response;
  return [resultPart(part.tool_call_id ?? part.call_id ?? part.id, part.name, content, isFlagged(part))];
}

/** The parts of OpenTelemetry's GenAI conventions. LangChain's content blocks spell a call the same way. */
const genAiParts: PartReaders = {
  tool_call: (part) => [listedCall(part)],
  tool_call_response: genAiResult,
  server_tool_call: (part) => [listedCall({ arguments: part.server_tool_call, ...part })],
  server_tool_call_response: genAiResult,
  server_tool_result: genAiResult,
  function_call: (part) => [callPart(part.call_id ?? part.id, part.name, part.arguments)],
};

const MEDIA = ["image", "document", "video", "inline_data", "inlineData", "file_data", "fileData", "audio"];

/** Keys that say something about a part, and are no content themselves. */
const ABOUT_A_PART = /^(thought|thought_?signature|part_?metadata|video_?metadata|media_?resolution)$/i;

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
  return codePart(part) ?? documentPart(part);
}

/** Code that Gemini ran itself is a call, as it is with the other providers. */
function codePart(part: Fields): Part[] | undefined {
  const code = part.executableCode ?? part.executable_code;
  if (isFields(code))
    return [callPart(code.id, "code_execution", { language: code.language, code: code.code })];
  const ran = part.codeExecutionResult ?? part.code_execution_result;
  if (!isFields(ran)) return undefined;
  return [resultPart(ran.id, "code_execution", ran.output, /FAILED|DEADLINE/.test(asText(ran.outcome)))];
}

function documentPart(part: Fields): Part[] | undefined {
  const guarded = asFields(part.guardContent);
  if (isFields(guarded.text)) return [textPart(guarded.text.text)];
  const cited = asList(asFields(part.citationsContent).content).map((each) => asText(asFields(each).text));
  const text = cited.length > 0 ? cited.join("") : attachedText(part);
  if (text !== undefined) return [textPart(text)];
  const media = MEDIA.find((key) => part[key] ?? guarded[key]);
  return media === undefined ? undefined : [textPart(/data/i.test(media) ? "[file]" : `[${media}]`)];
}

function bedrockContent(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map(asFields).map((block) => {
    const text = block.json === undefined ? (block.text ?? attachedText(block)) : exactJson(block.json);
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
  const type = part.type ?? part.block_type;
  if (typeof type === "string") return READERS.get(type)?.(part) ?? otherTypedPart(part, type);
  const parts = untypedPart(part);
  if (parts) return parts;
  if (!isFields(value) || survey(part).calls.length > 0) throw notUnderstood(value);
  const key = Object.keys(part).find((each) => part[each] !== null && !ABOUT_A_PART.test(each));
  return key === undefined ? [] : [unknownPart(key)];
}

/** Providers add tools faster than a list could follow, and name their parts alike. */
function otherTypedPart(part: Fields, type: string): Part[] {
  if (type.startsWith("tool-") && "toolCallId" in part) return uiToolPart(part);
  if (isResponsesItem(part)) return responsesItem(part).parts;
  if (type.endsWith("_result") && "tool_use_id" in part) return anthropicResult(part);
  const isCall = /^function$|(tool|function)[_-]?(use|call)(_chunk)?$/i.test(type);
  if (isCall && typeof (part.name ?? asFields(part.function).name) === "string") return [listedCall(part)];
  // A placeholder in place of a call would hide that call from every check.
  if (isCall || survey(part).calls.length > 0) throw notUnderstood(part, type);
  if (/reasoning|thinking/i.test(type)) return [];
  const isDocument = isMediaType(type) || type === "search_result" || type === "text-plain";
  const text = isDocument ? attachedText(part) : undefined;
  if (text !== undefined) return [textPart(text)];
  return [isMediaType(type) ? textPart(placeholder(type)) : unknownPart(type)];
}

function notUnderstood(value: unknown, type?: string): InputError {
  const kind = type === undefined ? "" : ` of type ${JSON.stringify(type)}`;
  const problem = `A part${kind} is not understood: found ${describeShape(value)}.`;
  return new InputError(problem, "Record it in one of the formats that docs/traces.md lists.");
}
