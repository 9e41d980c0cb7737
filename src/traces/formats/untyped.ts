import { asFields, type Fields, isFields } from "../../text/json.js";
import { callPart, type Part, resultPart, textPart } from "../message.js";

const MEDIA = ["image", "document", "video", "inline_data", "inlineData", "file_data", "fileData"];

/** Gemini's and Bedrock's parts have no `type`: the one key that is set tells what they are. */
export function untypedPart(part: Fields): Part[] | undefined {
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
    const text = block.json === undefined ? block.text : JSON.stringify(block.json);
    return { type: "text", text: text ?? `[${Object.keys(block)[0]}]` };
  });
}
