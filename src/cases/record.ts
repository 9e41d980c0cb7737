import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { pattern, text, word } from "../config/fields.js";
import type { Case } from "../domain/case.js";
import { booleanOf, snakeCase } from "../io/table-cells.js";
import { type Locate, validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, asText, describeShape, type Fields, isFields, unpacked } from "../text/json.js";
import { memoize } from "../text/keys.js";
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

const expectSchema = z.strictObject({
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

const caseSchema = z.strictObject({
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

const KEYS = Object.keys(caseSchema.shape);
export const EXPECT_KEYS = Object.keys(expectSchema.shape);

/** Every case repeats the same few keys. */
const keyName = memoize(snakeCase);

/** One case, from an object of any file format. */
export function caseFrom(value: unknown, locate: Locate): Case {
  const place = locate([]);
  if (!isFields(value)) {
    const fix = 'Give each case an "id" and an "input".';
    throw new InputError(`This is not a case: found ${describeShape(value)}.`, fix, place);
  }
  const { known, others } = separateMetadata(value, locate);
  for (const [key, other] of others) refuseNearMiss(key, other, known, locate);
  if (isFields(known.expect)) known.expect = withoutNulls(known.expect);
  const { metadata, ...rest } = Object.fromEntries(others);
  return {
    ...validate(caseSchema, known, locate),
    metadata: isFields(metadata) ? { ...metadata, ...rest } : Object.fromEntries(others),
    place,
  };
}

/** Separates a case's own keys, in any spelling such as `mustPass`, from the keys that are metadata. */
function separateMetadata(fields: Fields, locate: Locate): { known: Fields; others: Map<string, unknown> } {
  const known: Fields = {};
  const others = new Map<string, unknown>();
  for (const [key, value] of Object.entries(fields)) {
    const name = keyName(key);
    if (!KEYS.includes(name) || (key !== name && name in fields)) others.set(key, value);
    else if (value !== null && (value !== "" || name === "input")) known[name] = value;
  }
  if (known.id === undefined && others.has("case_id")) {
    known.id = others.get("case_id");
    others.delete("case_id");
  }
  const turns = others.get("turns");
  if (Array.isArray(turns) && turns.length > 0) {
    if (known.input !== undefined) {
      const fix = 'Put every turn of the user in "turns", and remove "input".';
      throw new InputError('The case has both "input" and "turns".', fix, locate(["turns"]));
    }
    known.input = { turns };
    others.delete("turns");
  }
  return { known, others };
}

function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

/** A mistyped key must not become metadata. Its check would be off, and the agent would see the expected answer. */
function refuseNearMiss(key: string, value: unknown, known: Fields, locate: Locate): void {
  const meant = meantKey(keyName(key), value);
  if (meant === undefined) return;
  const [outer = "", inner] = meant.split(".");
  if ((inner === undefined ? known[outer] : asFields(known[outer])[inner]) !== undefined) return;
  const fix = `Did you mean "${meant}"? If it is your own data, rename it or move it into "metadata".`;
  throw new InputError(`Unknown key "${key}".`, fix, locate([key]));
}

function meantKey(name: string, value: unknown): string | undefined {
  if (/^expect(s|ed|ations?)$/.test(name)) return "expect";
  if (isFields(value) && distance(name, "expect") <= 2) return "expect";
  const inner = name.replace(/^expect(ed)?_/, "").replace(/^(tool_calls|tools)$/, "calls");
  const isPrefixed = name.startsWith("expect");
  if (isPrefixed && EXPECT_KEYS.includes(inner)) return `expect.${inner}`;
  if (/^(contains|forbidden_(tools|text))$/.test(name)) return `expect.${name}`;
  if (/^(must|should)_(contain|include|say)s?$/.test(name)) return "expect.contains";
  if (/^(must|should)_not_(contain|include|say)s?$/.test(name)) return "expect.forbidden_text";
  if (name === "calls" && Array.isArray(value)) return "expect.calls";
  return ["must_pass", "scenario", "quarantine"].find((key) => distance(name, key) <= 2);
}

/** Changes when a case asks or expects something else, so that its pinned trials no longer speak for it. */
export function caseFingerprint({ input, scenario, expect }: Case): string {
  return fingerprint({ input, scenario, expect });
}
