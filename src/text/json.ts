import { isLongAndTooDeep, isTooDeepOrLarge, nestsTooDeep } from "./limits.js";
import { exactJson, rememberFromJson } from "./long-integers.js";
import { list } from "./phrases.js";
import { cut } from "./safe.js";

/** A JSON object whose fields have not been checked. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const NOTHING: Fields = Object.freeze({});

/** The value if it is an object, and otherwise one with no fields. */
export function asFields(value: unknown): Fields {
  return isFields(value) ? value : NOTHING;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A name or an id: text that is not empty, or a number. */
export function asName(value: unknown): string | undefined {
  if (typeof value === "string") return value === "" ? undefined : value;
  return typeof value === "number" ? String(value) : undefined;
}

/** Text as it is, nothing as "", and any other value as its JSON. */
export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  return value === undefined || value === null ? "" : exactJson(value);
}

/** `JSON.parse` that remembers the digits of long integers. It gives undefined for data that nests past the limit. */
export function parseExact(json: string): unknown {
  if (isLongAndTooDeep(json)) return undefined;
  const value: unknown = JSON.parse(json);
  if (!isTooDeepOrLarge(value)) return value;
  if (nestsTooDeep(value)) return undefined;
  rememberFromJson(value, json);
  return value;
}

/** The object or list that a text holds as JSON. Any other value comes back as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseExact(value) ?? value;
  } catch {
    return value;
  }
}

/** The value at a dotted path. A key may itself hold dots, and an object on the way may be JSON text. */
export function valueAt(value: unknown, path: string): unknown {
  const inner = unpacked(value);
  if (typeof inner !== "object" || inner === null) return undefined;
  const own = (key: string): unknown => (Object.hasOwn(inner, key) ? (inner as Fields)[key] : undefined);
  let found = own(path);
  for (let dot = path.indexOf("."); found === undefined && dot !== -1; dot = path.indexOf(".", dot + 1)) {
    found = valueAt(own(path.slice(0, dot)), path.slice(dot + 1));
  }
  return found;
}

/** Says what kind of value was found. It names keys and never values, which could be secret. */
export function describeShape(value: unknown): string {
  if (value === undefined || value === null) return "nothing";
  if (Array.isArray(value)) {
    return value.length === 0 ? "an empty list" : `a list that starts with ${describeShape(value[0])}`;
  }
  if (!isFields(value)) return typeof value === "string" ? "text" : `a ${typeof value}`;
  const keys = Object.keys(value).map((key) => JSON.stringify(cut(key, 40)));
  return keys.length === 0 ? "an empty object" : `an object with ${list(keys, 8)}`;
}
