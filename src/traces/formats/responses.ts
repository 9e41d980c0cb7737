import { asName, asText, type Fields } from "../../text/json.js";
import {
  answeredCall,
  callPart,
  type Message,
  type Part,
  type PartReaders,
  resultPart,
  textPart,
} from "../message.js";
import { isFlagged } from "./chat.js";

export const responsesParts: PartReaders = {
  input_text: (part) => [textPart(part.text)],
  output_text: (part) => [textPart(part.text)],
};

const SILENT = /^(reasoning|item_reference|compaction|mcp_list_tools|mcp_approval_(request|response))$/;
const TOOLS =
  "function|(custom_|hosted_)?tool|(web|file|tool)_search|computer|code_interpreter|image_generation|(local_)?shell|apply_patch|mcp";
const CALL_OR_RESULT = new RegExp(`^(${TOOLS})_call(_output|_result)?$`);
const RESULT = /_call_(output|result)$/;

export function isResponsesItem({ type, role }: Fields): boolean {
  return typeof type === "string" && role === undefined && (SILENT.test(type) || CALL_OR_RESULT.test(type));
}

/** An item of the Responses API that is not a message. The OpenAI Agents SDK's differ only in spelling. */
export function responsesItem(item: Fields): Message {
  const type = item.type as string;
  const id = item.call_id ?? item.callId ?? item.id;
  if (RESULT.test(type)) {
    const content = isOnePart(item.output) ? [item.output] : item.output;
    return { role: "tool", parts: [resultPart(id, item.name, content, isFlagged(item))] };
  }
  const parts = type.endsWith("_call") ? [callIn(item, type, id)] : [];
  return { role: "assistant", parts, agent: asName(item.agent), continues: true };
}

function isOnePart(output: unknown): boolean {
  return (output as Fields | null | undefined)?.type === "text";
}

function callIn(item: Fields, type: string, id: unknown): Part {
  if (type === "function_call") return callPart(id, item.name, item.arguments);
  if (type === "custom_tool_call") return callPart(id, item.name, { input: asText(item.input) });
  const { action, operation, queries, code } = item;
  const args =
    item.arguments ?? item.args ?? action ?? operation ?? (queries ? { queries } : code && { code });
  const call = callPart(id, item.name ?? type.replace(/_call$/, ""), args);
  // With a call id, the result is an item of its own. Without one, the provider ran the tool.
  if (item.call_id !== undefined || type === "tool_call") return call;
  const result = type === "image_generation_call" ? "[image]" : (item.output ?? item.outputs ?? item.results);
  return answeredCall(call, item.error ?? result, isFlagged(item));
}
