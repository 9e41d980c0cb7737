import { asFields, asList, asText, type Fields, isFields } from "../../text/json.js";

const TYPE = /^(human|ai|system|tool|function|chat|generic)(Message(Chunk)?)?$/i;

/**
 * A LangChain message with a `role` and its fields at the top, or undefined for anything else. They come as
 * constructors (`dumpd`, `toJSON`), as `{type, data}` (`messages_to_dict`), and flat (`model_dump`, LangGraph).
 */
export function fromLangChain(message: Fields): Fields | undefined {
  const kind = message.type === "constructor" ? asList(message.id).at(-1) : message.type;
  const type = TYPE.exec(asText(kind))?.[1];
  const fields = [message.kwargs, message.data, message].find(isFields) as Fields;
  if (type === undefined || !("content" in fields || "tool_calls" in fields)) return undefined;
  const raw = asFields(fields.additional_kwargs);
  const calls = [...asList(fields.tool_calls), ...asList(fields.invalid_tool_calls)];
  return {
    ...fields,
    role: fields.role ?? type,
    tool_calls: calls.length > 0 ? calls : raw.tool_calls,
    function_call: raw.function_call,
  };
}
