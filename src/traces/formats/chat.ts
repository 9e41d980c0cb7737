import { InputError } from "../../text/errors.js";
import { asFields, asText, describeShape, type Fields, isFields, unpacked } from "../../text/json.js";
import { answeredCall, type CallPart, callPart, type PartReaders, textPart } from "../message.js";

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
    const mend = 'Write it as {"id": ..., "function": {"name": ..., "arguments": ...}}.';
    throw new InputError(`A tool call is not understood: found ${describeShape(call)}.`, mend);
  }
  const id = call.id ?? call.toolCallId ?? call.call_id ?? call.tool_call_id;
  if (isFields(call.custom)) return callPart(id, call.custom.name, { input: asText(call.custom.input) });
  const inner = isFields(call.function) ? call.function : call;
  const name = inner.name ?? inner.toolName ?? inner.tool_name ?? inner.tool ?? inner.function;
  const part = callPart(id, name, inner.arguments ?? inner.args ?? inner.input ?? inner.parameters);
  const result = call.result ?? call.output ?? (call.error || undefined);
  return result === undefined ? part : answeredCall(part, result, isFlagged(call));
}

/** Whether a tool's message is flagged as an error, in any of the ways that loggers do it. */
export function isFlagged(message: Fields): boolean {
  const { is_error, isError, status, error } = message;
  return is_error === true || isError === true || status === "error" || status === "failed" || Boolean(error);
}
