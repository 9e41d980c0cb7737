// Finds and changes single values in JSON data, such as a call's arguments.

import { keepDigits } from "../text/long-integers.js";

export interface Leaf {
  path: string[];
  /** The name of the field that it stands in, alone or in a list. */
  key: string;
  value: string | number | boolean;
}

export function leavesOf(value: unknown, path: string[] = [], key = ""): Leaf[] {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
    return path.length > 0 ? [{ path, key, value }] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    leavesOf(inner, [...path, name], Array.isArray(value) ? key : name),
  );
}

/** The data with another value at one path. The data itself is left as it is. */
export function withLeaf(data: unknown, [name, ...rest]: string[], value: unknown): unknown {
  if (name === undefined) return value;
  const holder = data as Record<string, unknown>;
  const inner = withLeaf(holder[name], rest, value);
  return keepDigits(
    Array.isArray(data) ? data.with(Number(name), inner) : { ...holder, [name]: inner },
    holder,
  );
}

/** Another value of the same form: a number's first digit changes, and a text's last digit or letter. */
export function nudged(value: Leaf["value"]): Leaf["value"] {
  if (typeof value === "boolean") return !value;
  const next = (digit: string): string => String((Number(digit) % 9) + 1);
  if (typeof value === "number") return Number(String(value).replace(/\d/, next));
  if (/\d/.test(value)) return value.replace(/\d(?=\D*$)/, next);
  return `${[...value].slice(0, -1).join("")}${/x$/i.test(value) ? "z" : "x"}`;
}
