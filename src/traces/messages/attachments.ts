import { asFields, asText, type Fields, isFields } from "../../text/json.js";

const MEDIA_TYPE = /^(input_|output_)?(image|audio|video|file|document|media|blob|uri|resource)([-_]\w+)?$/;
const MEDIA_DATA = ["source", "data", "image_url", "file_id", "file_data", "resource", "base64"];

/** What stands for a part that is not text, such as `[image]`. */
export function placeholder(type: string): string {
  return `[${MEDIA_TYPE.exec(type)?.[2] ?? type}]`;
}

export function isMediaType(type: string): boolean {
  return MEDIA_TYPE.test(type);
}

/** Whether an item of a tool's result is media, and not the tool's own data that happens to have such a `type`. */
export function isMedia(part: Fields): boolean {
  return typeof part.type === "string" && isMediaType(part.type) && MEDIA_DATA.some((key) => key in part);
}

/** Where providers put the body of a document, a file or a search result. */
const HOLDERS = ["resource", "source", "file", "document", "searchResult", "inlineData", "inline_data"];
const TEXT_FILE = /^(text\/|application\/(json|xml|yaml)\b|(txt|md|csv|html)$)/;

/** The text of a document that the model was given, under its title. An image or a PDF has none. */
export function attachedText(part: Fields, format?: unknown): string | undefined {
  const type = part.mime_type ?? part.mimeType ?? part.media_type ?? part.mediaType ?? part.format ?? format;
  const inner = HOLDERS.map((key) => part[key]).find(isFields);
  const text = ownText(part, asText(type)) ?? (inner && attachedText(inner, type));
  if (!text) return undefined;
  const about = [part.title, part.source, part.context].filter(
    (each) => typeof each === "string" && each !== "",
  );
  return [...about, text].join("\n");
}

function ownText(part: Fields, type: string): string | undefined {
  const { text, content, data } = part;
  if (typeof text === "string" && part.type !== "image") return text;
  if (part.type === "text" && typeof data === "string") return data;
  if (part.type === "content" && typeof content === "string") return content;
  if (Array.isArray(content)) return content.flatMap((each) => attachedText(asFields(each)) ?? []).join("\n");
  const bytes = data ?? part.file_data ?? part.base64 ?? part.blob ?? part.bytes ?? part.url ?? content;
  if (typeof bytes !== "string") return undefined;
  const [start = "", stated = type] = /^data:([^,]{0,100});base64,/.exec(bytes) ?? [];
  const base64 = bytes.slice(start.length);
  const isText = TEXT_FILE.test(stated) && !/[^\w+/=\n-]/.test(base64);
  return isText ? Buffer.from(base64, "base64").toString() : undefined;
}
