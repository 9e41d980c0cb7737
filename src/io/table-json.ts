import { InputError } from "../text/errors.js";
import { type Fields, isFields } from "../text/json.js";
import { endOfString } from "../text/limits.js";
import { cut } from "../text/safe.js";
import { type JsonRecord, parseJson } from "./read.js";

const ID_KEY = /^(case[ _-]?)?id$/i;

/** The records of a JSON or JSONL text. People also save one list under the ending `.jsonl`. */
export function parseRecords(text: string, file: string, wrappers: readonly string[]): JsonRecord[] {
  const isLines = !/\.json(\.gz)?$/i.test(file) && !/^\s*\[/.test(text);
  const records = isLines ? parseJsonLines(text, file) : parseJsonValues(text, file);
  return records.length === 1 ? listItems(records[0] as JsonRecord, wrappers) : records;
}

function parseJsonLines(text: string, file: string): JsonRecord[] {
  const records: JsonRecord[] = [];
  text.split(text.includes("\r") ? /\r\n|[\r\n]/ : "\n").forEach((line, index) => {
    const place = { file, line: index + 1 };
    if (line.trim() !== "") records.push({ value: parseJson(line, place), text: line, place });
  });
  return records;
}

/** The values of a JSON text: one, or several objects that follow one another as exporters print them. */
export function parseJsonValues(text: string, file: string): JsonRecord[] {
  if (text.trim() === "") return [];
  const objects = /^\s*\{/.test(text) ? objectsAt(0, text, 1) : [];
  const isFollowedByText = (object: FoundObject, at: number): boolean =>
    text.slice(object.index + object.text.length, objects[at + 1]?.index).trim() !== "";
  if (objects.length < 2 || objects.some(isFollowedByText)) {
    return [{ value: parseJson(text, { file }), text, place: { file, line: 1 } }];
  }
  return objects.map(({ text, line }) => ({
    value: parseJson(text, { file, line }),
    text,
    place: { file, line },
  }));
}

/** The items of a list, or of a list under one of the keys `wrappers`. Any other value is its own one item. */
export function listItems(record: JsonRecord, wrappers: readonly string[]): JsonRecord[] {
  const { value, text, place } = record;
  const items = listIn(value, wrappers);
  if (items === undefined) return [record];
  const objects = objectsAt(items === value ? 1 : 2, text, place.line ?? 1);
  return items.map((item, index) => {
    const found = objects.length === items.length ? objects[index] : undefined;
    return { value: item, text: found?.text ?? "", place: { file: place.file, line: found?.line } };
  });
}

export function listIn(value: unknown, wrappers: readonly string[]): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  return isFields(value) ? wrappers.map((key) => value[key]).find(Array.isArray) : undefined;
}

interface FoundObject {
  text: string;
  index: number;
  line: number;
}

/** The text and first line of each object that stands inside `depth` brackets. `JSON.parse` gives neither. */
function objectsAt(depth: number, text: string, firstLine: number): FoundObject[] {
  const objects: FoundObject[] = [];
  const marks = /["[\]{}\n]/g;
  let line = firstLine;
  let level = 0;
  let start = { index: 0, line };
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '"') marks.lastIndex = endOfString(text, mark.index);
    else if (mark[0] === "\n") line++;
    else if ("[{".includes(mark[0])) start = level++ === depth ? { index: mark.index, line } : start;
    else if (--level === depth && mark[0] === "}") {
      objects.push({ text: text.slice(start.index, mark.index + 1), ...start });
    }
  }
  return objects;
}

/** `JSON.parse` takes the last value of a key that one object has twice, and drops the other in silence. */
export function refuseRepeatedKey({ text, place }: JsonRecord): void {
  const marks = /["{}]/g;
  const colon = /\s*:/y;
  const openObjects: Set<string>[] = [];
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === "{") openObjects.push(new Set());
    if (mark[0] === "}") openObjects.pop();
    if (mark[0] !== '"') continue;
    marks.lastIndex = colon.lastIndex = endOfString(text, mark.index);
    if (!colon.test(text)) continue;
    const key = text.slice(mark.index, marks.lastIndex);
    if (openObjects.at(-1)?.has(key))
      throw new InputError(`The key ${cut(key, 40)} stands twice in one object.`, "Join the two.", place);
    openObjects.at(-1)?.add(key);
  }
}

/** A number as `text` spells it under `key`. Parsing makes 1.1 of `1.10`, and rounds a 19-digit id. */
export function numberAsWritten(value: number, key: string, text: string): string {
  for (const [, name, written] of text.matchAll(/"([^"\\]{1,80})"\s*:\s*(-?\d[\d.eE+-]*)/g)) {
    if (name === key && Number(written) === value) return written as string;
  }
  return String(value);
}

/** A record's object, in which a number that is an id has become the text that was written. */
export function fieldsOf({ value, text, place }: JsonRecord): Fields {
  if (!isFields(value)) {
    throw new InputError("This is not a JSON object.", 'Write each record as {"name": value, ...}.', place);
  }
  for (const key in value) {
    const id = value[key];
    if (typeof id === "number" && ID_KEY.test(key)) value[key] = numberAsWritten(id, key, text);
  }
  return value;
}
