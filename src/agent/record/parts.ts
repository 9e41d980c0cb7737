// A request's parts are its fields, and the items of those that are lists. Each request repeats the conversation so
// far, so a trial holds each part once, and whatever is slow is done once for each part.

import { createHash } from "node:crypto";
import { asList, isFields } from "../../text/json.js";

export function mapParts(request: unknown, change: (part: unknown, key: string) => unknown): unknown {
  if (!isFields(request)) return change(request, "");
  const entries = Object.entries(request).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.map((item) => change(item, key)) : change(value, key),
  ]);
  return Object.fromEntries(entries);
}

/** Each part that `seen` lacks, under its key. It adds them to `seen`. */
export function newParts(request: unknown, seen: Set<unknown>): unknown[] {
  if (!isFields(request)) return [request];
  return Object.entries(request).flatMap(([key, value]) => {
    const parts = (Array.isArray(value) ? asList(value) : [value]).filter((part) => !seen.has(part));
    for (const part of parts) if (typeof part === "object") seen.add(part);
    return parts.map((part) => ({ [key]: part }));
  });
}

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

const FILE_FROM = 4096;
const FILE_FIELD = /^(data|bytes|file_data|images)$/;
const DATA_URL = /^data:[^,]{0,200};base64,/;

/** A file that is sent to a model is needed only to tell requests apart, so its hash takes its place. */
function withoutFiles(value: unknown, key: string): unknown {
  if (typeof value === "string") {
    if (value.length < FILE_FROM) return value;
    const [start = ""] = DATA_URL.exec(value) ?? [];
    const isFile = start !== "" || (FILE_FIELD.test(key) && !/[^\w+/=-]/.test(value));
    return isFile ? `${start}(${value.length} characters, ${digest(value).slice(0, 32)})` : value;
  }
  if (Array.isArray(value)) return value.map((item) => withoutFiles(item, key));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutFiles(item, name)]));
}

/** The parts of one trial's requests. */
export class Parts {
  /** The size of what is held. */
  characters = 0;
  private readonly known = new Map<string, unknown>();

  /** An equal request, made of the parts that are held. */
  hold(request: unknown): unknown {
    return mapParts(request, (part, key) => {
      const text = JSON.stringify(part) ?? "";
      const id = text.length < FILE_FROM ? text : digest(text);
      if (!this.known.has(id)) {
        const held = text.length < FILE_FROM ? part : withoutFiles(part, key);
        this.known.set(id, held);
        this.characters += (held === part ? text : JSON.stringify(held)).length;
      }
      return this.known.get(id);
    });
  }
}
