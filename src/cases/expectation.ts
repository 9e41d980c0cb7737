// Reads what stands under `expect`, in a case or in one of its turns.

import * as z from "zod";
import { facts, pattern, text, word } from "../config/fields.js";
import type { Expectation } from "../domain/case.js";
import { snakeCase } from "../io/table-cells.js";
import { type Locate, validate } from "../io/validate.js";
import { asText, type Fields, isFields, unpacked } from "../text/json.js";
import { exactValue, wasRounded } from "../text/long-integers.js";

/** People leave the quotes off a number that is meant as text. */
export const name = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string().trim().normalize().min(1),
);
const names = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(name));

const listOfFacts = z.preprocess((value) => (Array.isArray(value) ? value : [value]), facts(name));
/** Checked and not copied, since a copy would lose an argument named `__proto__`. */
const fields = z.custom<Fields>(isFields, "expected an object");

const rule = z.union([
  z.enum(["ignore", "any_order"]),
  z.strictObject({ pattern }),
  z.strictObject({ tolerance: z.number().min(0) }),
]);

const rules = z.record(z.string(), rule);

const expectedCall = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({
    name: text,
    args: z.preprocess(unpacked, fields).optional(),
    rules: rules.optional(),
    may_fail: z.boolean().optional(),
  }),
);

const expectSchema = z.strictObject({
  calls: z.array(expectedCall).optional(),
  match: z
    .preprocess(
      (value) => (typeof value === "string" ? snakeCase(value) : value),
      word(["default", "exact", "in_order", "superset"]),
    )
    .optional(),
  contains: listOfFacts.optional(),
  answer: z.preprocess(asText, z.string()).optional(),
  forbidden_tools: names.optional(),
  forbidden_text: listOfFacts.optional(),
  state: z.preprocess(unpacked, fields).optional(),
  state_rules: rules.optional(),
  criteria: names.optional(),
});

export const EXPECT_KEYS = Object.keys(expectSchema.shape);

/** With the key around it, so that a message names `expect.calls`. */
const holderSchema = z.object({ expect: expectSchema.prefault({}) });

/** `locate` starts at the case or the turn that has the key `expect`. */
export function expectationFrom(written: unknown, locate: Locate): Expectation {
  const read = (value: unknown): Expectation =>
    validate(holderSchema, { expect: isFields(value) ? withoutNulls(value) : value }, locate).expect;
  if (!isFields(written) || !wasRounded(written)) return read(written);
  const expect = read(withExactText(written));
  rounded.set(expect, read(JSON.parse(JSON.stringify(written))));
  return expect;
}

const rounded = new WeakMap<Expectation, Expectation>();

/** An expectation with its long integers rounded. Stored baselines have the fingerprint of that. */
export function asFingerprinted(expect: Expectation): Expectation {
  return rounded.get(expect) ?? expect;
}

/** A long integer that is meant as text becomes its digits, before the schema makes text of the rounded number. */
function withExactText(expect: Fields): Fields {
  const digitsAsText = (holder: object, key: string | number): unknown => {
    const value = exactValue(holder, key);
    if (Array.isArray(value)) return value.map((_, at) => digitsAsText(value, at));
    if (!isFields(value)) return typeof value === "bigint" ? String(value) : value;
    return Object.fromEntries(Object.keys(value).map((inner) => [inner, digitsAsText(value, inner)]));
  };
  const [contains, forbidden_text] = ["contains", "forbidden_text"].map((key) => digitsAsText(expect, key));
  const exact = { ...expect, contains, forbidden_text, answer: exactValue(expect, "answer") };
  return Object.fromEntries(Object.entries(exact).filter(([, value]) => value !== undefined));
}

function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
