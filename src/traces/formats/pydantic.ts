import { asFields, asList, asText, type Fields } from "../../text/json.js";
import { callPart, type Message, type Part, placeholder, resultPart, textPart } from "../message.js";

export function isPydanticMessage({ kind, parts }: Fields): boolean {
  return (kind === "request" || kind === "response") && Array.isArray(parts);
}

/** A request of Pydantic AI holds the system's, the user's and the tools' parts together. */
export function pydanticMessages(message: Fields, isFirst: boolean): Message[] {
  const parts = asList(message.parts).map(asFields);
  if (message.kind === "response") return [{ role: "assistant", parts: parts.flatMap(readPart) }];
  const instructions =
    isFirst && message.instructions ? [{ part_kind: "system-prompt", content: message.instructions }] : [];
  return [...instructions, ...parts].map((part: Fields) => ({
    role: part.part_kind === "system-prompt" ? "system" : "user",
    parts: readPart(part),
  }));
}

function readPart(part: Fields): Part[] {
  const { tool_call_id: id, tool_name: name, content } = part;
  const kind = asText(part.part_kind);
  if (kind.endsWith("tool-call")) return [callPart(id, name, part.args)];
  if (kind.endsWith("tool-return"))
    return [resultPart(id, name, content, (part.outcome ?? "success") !== "success")];
  if (kind === "retry-prompt") return [name ? resultPart(id, name, content, true) : textPart(content)];
  if (kind === "thinking") return [];
  if (kind === "file") return [textPart(placeholder(kind))];
  return [content].flat().map((item) => textPart(typeof item === "string" ? item : mediaOf(item)));
}

function mediaOf(item: unknown): string {
  const { kind, media_type } = asFields(item);
  return placeholder(/^(image|audio|video)/.exec(asText(media_type ?? kind))?.[1] ?? "file");
}
