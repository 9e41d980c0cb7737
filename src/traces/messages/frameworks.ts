import { asFields, asList, asText, type Fields, isFields } from "../../text/json.js";
import { placeholder } from "./attachments.js";
import { callPart, type Message, type Part, resultPart, textPart, unknownPart } from "./parts.js";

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

export function isPydanticMessage({ kind, parts }: Fields): boolean {
  return (kind === "request" || kind === "response") && Array.isArray(parts);
}

/** A request of Pydantic AI holds the system's, the user's and the tools' parts together. */
export function pydanticMessages(message: Fields, isFirst: boolean): Message[] {
  const parts = asList(message.parts).map(asFields);
  if (message.kind === "response") return [{ role: "assistant", parts: parts.flatMap(readPydanticPart) }];
  const instructions =
    isFirst && message.instructions ? [{ part_kind: "system-prompt", content: message.instructions }] : [];
  return [...instructions, ...parts].map((part: Fields) => ({
    role: part.part_kind === "system-prompt" ? "system" : "user",
    parts: readPydanticPart(part),
  }));
}

function readPydanticPart(part: Fields): Part[] {
  const { tool_call_id: id, tool_name: name, content } = part;
  const kind = asText(part.part_kind);
  if (kind.endsWith("tool-call")) return [callPart(id, name, part.args)];
  if (kind.endsWith("tool-return"))
    return [resultPart(id, name, content, (part.outcome ?? "success") !== "success")];
  if (kind === "retry-prompt") return [name ? resultPart(id, name, content, true) : textPart(content)];
  if (kind === "thinking") return [];
  if (kind === "file") return [textPart(placeholder(kind))];
  if (content === undefined) return [unknownPart(kind)];
  return [content].flat().map((item) => textPart(typeof item === "string" ? item : mediaPlaceholder(item)));
}

function mediaPlaceholder(item: unknown): string {
  const { kind, media_type } = asFields(item);
  return placeholder(/^(image|audio|video)/.exec(asText(media_type ?? kind))?.[1] ?? "file");
}
