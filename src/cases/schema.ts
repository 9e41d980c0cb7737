import * as z from "zod";
import { pattern, text, word } from "../config/fields.js";
import { booleanOf, snakeCase } from "../io/table-cells.js";
import { asText, type Fields, isFields, unpacked } from "../text/json.js";
import { cut } from "../text/safe.js";

/** People leave the quotes off a number that is meant as text. */
const name = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string().trim().normalize().min(1),
);
const names = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(name));

/** Checked and not copied, since a copy would lose an argument named `__proto__`. */
const fields = z.custom<Fields>(isFields, "expected an object");

const rule = z.union([
  z.enum(["ignore", "any_order"]),
  z.strictObject({ pattern }),
  z.strictObject({ tolerance: z.number().min(0) }),
]);

const expectedCall = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({
    name: text,
    args: z.preprocess(unpacked, fields).optional(),
    rules: z.record(z.string(), rule).optional(),
  }),
);

export const expectSchema = z.strictObject({
  calls: z.array(expectedCall).optional(),
  match: z
    .preprocess(
      (value) => (typeof value === "string" ? snakeCase(value) : value),
      word(["default", "exact", "in_order", "superset"]),
    )
    .optional(),
  contains: names.optional(),
  answer: z.preprocess(asText, z.string()).optional(),
  forbidden_tools: names.optional(),
  forbidden_text: names.optional(),
});

const day = z.preprocess(
  (value) => isoDay(asText(value)) ?? value,
  z.iso.date({
    error: ({ input }) =>
      `found ${cut(JSON.stringify(input) ?? "", 40)}, and expected a date with its year first, such as 2026-03-31`,
  }),
);

export const caseSchema = z.strictObject({
  id: name,
  input: z.unknown().nonoptional(),
  scenario: name.optional(),
  must_pass: z.preprocess((value) => booleanOf(value) ?? value, z.boolean()).default(false),
  expect: expectSchema.prefault({}),
  quarantine: z.strictObject({ reason: text, until: day }).optional(),
});

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/**
 * A date as YYYY-MM-DD, if its spelling leaves no doubt. Spreadsheets save dates in the local order, and
 * 01/02/2026 is two different days.
 */
function isoDay(written: string): string | undefined {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/[t ]\d\d?:\d\d.*$/, "");
  const [first = "", second = "", third = "", ...more] = text.split(/[\s,./-]+/);
  if (more.length > 0) return undefined;
  if (/^\d{4}$/.test(first)) return iso(first, second, third);
  if (!/^\d{4}$/.test(third)) return undefined;
  const [a, b] = [Number(first), Number(second)];
  if (Number.isNaN(a) || b > 12) return iso(third, first, second);
  const isDayFirst = Number.isNaN(b) || a > 12 || a === b || text.includes(".");
  return isDayFirst ? iso(third, second, first) : undefined;
}

function iso(year: string, month: string, day: string): string {
  const number = /^\d+$/.test(month) ? month : String(MONTHS.indexOf(month.slice(0, 3)) + 1);
  return `${year}-${number.padStart(2, "0")}-${day.padStart(2, "0")}`;
}
