// JavaScript rounds an integer past 2^53, so two ids of 19 digits can parse to one number. Parsed data keeps the
// rounded number, which stored fingerprints were made from, and the exact one is remembered here.

import { configure } from "safe-stable-stringify";
import { endOfString } from "./limits.js";

/** By the object or list that holds the number, and then by its key. Most runs never need it. */
let exact: WeakMap<object, Map<string, bigint>> | undefined;

const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

export function isLongInteger(written: string): boolean {
  return LONG_INTEGER.test(written);
}

function remember(holder: object, key: string, value: bigint): void {
  exact ??= new WeakMap();
  exact.set(holder, (exact.get(holder) ?? new Map()).set(key, value));
}

/** Remembers the exact integers of `value`. `twin` is the same data, with each long integer as its digits. */
export function rememberDigits(value: unknown, twin: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    const digits = (twin as Record<string, unknown>)[key];
    if (typeof inner !== "number" || typeof digits !== "string") rememberDigits(inner, digits);
    else if (String(inner) !== digits) remember(value, key, BigInt(digits));
  }
}

/** Remembers the exact integers of a value that was parsed from `json`. */
export function rememberFromJson(value: unknown, json: string): void {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  let [twin, copied] = ["", 0];
  for (let token = tokens.exec(json); token; token = tokens.exec(json)) {
    if (token[0] === '"') tokens.lastIndex = endOfString(json, token.index);
    else if (isLongInteger(token[0])) {
      twin += `${json.slice(copied, token.index)}"${token[0]}"`;
      copied = tokens.lastIndex;
    }
  }
  if (copied > 0) rememberDigits(value, JSON.parse(twin + json.slice(copied)));
}

/** The value under a key: a bigint where parsing rounded it, and otherwise the value as it is. */
export function exactValue(holder: object, key: string | number): unknown {
  const value = (holder as Record<string, unknown>)[key];
  if (typeof value !== "number") return value;
  const written = exact?.get(holder)?.get(String(key));
  return written !== undefined && Number(written) === value ? written : value;
}

/** Gives a shallow copy the exact integers of the objects that it was copied from. */
export function keepDigits<T extends object>(copy: T, ...originals: object[]): T {
  for (const original of originals) {
    for (const [key, value] of exact?.get(original) ?? []) remember(copy, key, value);
  }
  return copy;
}

/** Whether a value holds a number that is not the integer that was written. */
export function wasRounded(value: unknown): boolean {
  if (typeof value === "bigint") return true;
  if (exact === undefined || typeof value !== "object" || value === null) return false;
  return exact.has(value) || Object.values(value).some(wasRounded);
}

/** A replacer for `safe-stable-stringify`, which writes a bigint as its digits. */
export function exactly(this: object, key: string, value: unknown): unknown {
  return typeof value === "number" ? exactValue(this, key) : value;
}

const inOrder = configure({ deterministic: false });

/** `JSON.stringify`, with long integers as they were written. */
export function exactJson(value: unknown): string {
  return wasRounded(value) ? (inOrder(value, exactly) as string) : JSON.stringify(value);
}
