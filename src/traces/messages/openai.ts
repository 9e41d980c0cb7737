import { InputError } from "../../text/errors.js";
import { asFields, asName, asText, describeShape, type Fields, isFields, unpacked } from "../../text/json.js";
import { NO_ERROR } from "./failure.js";
import {
  answeredCall,
  type CallPart,
  callPart,
  type Message,
  type Part,
  type PartReaders,
  resultPart,
  textPart,
} from "./parts.js";

/** OpenAI's chat parts. Most other formats spell `text` alike, and GenAI spans keep it in `content`. */
export const chatParts: PartReaders = {
  text: (part) => [textPart(asFields(part.text).value ?? part.text ?? part.content)],
  refusal: (part) => [textPart(part.refusal)],
};

/** The calls that a message lists beside its content: OpenAI's, its older `function_call`, and flat ones. */
export function listedCalls(message: Fields): CallPart[] {
  const given =
    message.tool_calls ??
    message.toolCalls ??
    message.toolInvocations ??
    message.tool_call ??
    message.function_calls ??
    message.calls ??
    asFields(message.additional_kwargs).tool_calls;
  const listed = unpacked(given) || [];
  const calls = Array.isArray(listed) ? listed : [listed];
  const older = message.function_call ?? message.functionCall;
  return calls.length === 0 && isFields(older) ? [listedCall(older)] : calls.map(listedCall);
}

/** One call, with its result where the logger put that in the same object. */
export function listedCall(call: unknown): CallPart {
  if (!isFields(call)) {
    const fix = 'Write it as {"id": ..., "function": {"name": ..., "arguments": ...}}.';
    throw new InputError(`A tool call is not understood: found ${describeShape(call)}.`, fix);
  }
  const id = call.id ?? call.toolCallId ?? call.call_id ?? call.tool_call_id;
  if (isFields(call.custom)) return callPart(id, call.custom.name, { input: asText(call.custom.input) });
  const inner = isFields(call.function) ? call.function : call;
  const name =
    inner.name ?? inner.toolName ?? inner.tool_name ?? inner.tool ?? inner.function ?? inner["tool.name"];
  const args = inner.arguments ?? inner.args ?? inner.input ?? inner.parameters ?? otherArguments(inner);
  const part = callPart(id, name, args);
  const result =
    call.result ??
    call.output ??
    (statesError(call.error) ? call.error : undefined) ??
    call.observation ??
    otherResult(call);
  if (result !== undefined) return answeredCall(part, result, isFlagged(call));
  return isFlagged(call) ? answeredCall(part, "", true) : part;
}

/** Loggers have many names for the arguments, and a call read without them would pass checks that forbid. */
function otherArguments(call: Fields): unknown {
  const key = Object.keys(call).find((each) =>
    /(arg(ument)?s|inputs?|param(eter)?s|payload)(_?json)?$/i.test(each),
  );
  return key === undefined ? undefined : call[key];
}

/** A call that is read without its result would count as a success, whatever the tool said. */
function otherResult(call: Fields): unknown {
  const { tool_output, tool_result, tool_response, toolOutput, toolResult, response } = call;
  const returned = call.return_value ?? call.returnValue ?? call.raw_output;
  return tool_output ?? tool_result ?? tool_response ?? toolOutput ?? toolResult ?? response ?? returned;
}

const statesError = (error: unknown): boolean => Boolean(error) && !NO_ERROR.test(asText(error));

const NOT_DONE = /^(error(ed)?|fail(ed|ure)|timed?[_ ]?out|denied|cancell?ed|aborted|skipped)$/i;

/** Whether a tool's message is flagged as an error, in any of the ways that loggers do it. */
export function isFlagged(message: Fields): boolean {
  const { is_error, isError, status, error } = message;
  if (is_error === true || isError === true || statesError(error)) return true;
  if (typeof status === "string" && NOT_DONE.test(status)) return true;
  const { success, ok, executed, failed, tool_call_error } = message;
  return [success, ok, executed].includes(false) || [failed, tool_call_error].includes(true);
}

export const responsesParts: PartReaders = {
  input_text: (part) => [textPart(part.text)],
  output_text: (part) => [textPart(part.text)],
};

const SILENT =
  /^(reasoning|item_reference|compaction(_trigger)?|reasoning_deadline|configuration_update|mcp_list_tools|mcp_approval_(request|response))$/;
const TOOLS =
  "function|(custom_|hosted_)?tool|(web|file|tool)_search|computer|code_interpreter|image_generation|(local_)?shell|apply_patch|mcp";
const CALL_OR_RESULT = new RegExp(`^(${TOOLS})_call(_output|_result)?$`);
const RESULT = /_call_(output|result)$|^tool_search_output$/;

export function isResponsesItem({ type, role }: Fields): boolean {
  if (typeof type !== "string" || role !== undefined) return false;
  return SILENT.test(type) || CALL_OR_RESULT.test(type) || type === "tool_search_output";
}

/** An item of the Responses API that is not a message. The OpenAI Agents SDK's differ only in spelling. */
export function responsesItem(item: Fields): Message {
  const type = item.type as string;
  const id = item.call_id ?? item.callId ?? item.id;
  if (RESULT.test(type)) {
    const content = isOnePart(item.output) ? [item.output] : (item.output ?? item.tools);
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
  if (item.call_id !== undefined || type === "tool_call" || type === "tool_search_call") return call;
  const result = type === "image_generation_call" ? "[image]" : (item.output ?? item.outputs ?? item.results);
  return answeredCall(call, item.error ?? result, isFlagged(item));
}
