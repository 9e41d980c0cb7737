import { InputError } from "../text/errors.js";
import { asFields, describeShape, isFields } from "../text/json.js";
import { anthropicParts } from "./formats/anthropic.js";
import { chatParts } from "./formats/chat.js";
import { genAiParts } from "./formats/genai.js";
import { responsesParts } from "./formats/responses.js";
import { untypedPart } from "./formats/untyped.js";
import { uiToolPart, vercelParts } from "./formats/vercel.js";
import { type Part, placeholder, textPart } from "./message.js";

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
