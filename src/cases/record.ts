import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { text } from "../config/fields.js";
import type { Case } from "../domain/case.js";
import { booleanOf, snakeCase } from "../io/table-cells.js";
import { type Locate, validate } from "../io/validate.js";
import type { Fix } from "../text/errors.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, asText, describeShape, type Fields, isFields } from "../text/json.js";
import { memoize } from "../text/keys.js";
import { keepDigits } from "../text/long-integers.js";
import { cut } from "../text/safe.js";
import { asFingerprinted, EXPECT_KEYS, expectationFrom, name } from "./expectation.js";
import { isUsersTurns, readTurns } from "./turns.js";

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
  expect: z.unknown().optional(),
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
/** Outside `expect`, users' files have these words for data of their own, such as the state that a customer lives in. */
export const EVERYDAY_KEYS = ["state", "state_rules", "criteria"];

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
  const { metadata, ...rest } = Object.fromEntries(others);
  const unread = [...others].filter(isForeignExpectation).map(([key]) => key);
  if (known.id === undefined && (unread.length > 0 || others.has("vars") || others.has("eval_id"))) {
    const fix: Fix = ({ of }) =>
      `Add it. To convert a file of promptfoo, DeepEval or ADK, run \`${of("init", "--from", place.file)}\`.`;
    throw new InputError('"id" is missing.', fix, place);
  }
  if (known.input === undefined && others.has("goal")) {
    throw new InputError('"goal" stands outside "turns".', "Write turns: { goal: ... }.", locate(["goal"]));
  }
  const checked = validate(caseSchema, known, locate);
  const own = isFields(metadata) ? { ...metadata, ...rest } : Object.fromEntries(others);
  const testCase: Case = {
    ...checked,
    ...readTurns({ input: checked.input, expect: expectationFrom(known.expect, locate) }, own, locate),
    metadata: own,
    place,
  };
  keepDigits(testCase, value);
  keepDigits(testCase.metadata, value, asFields(metadata));
  // One space too many in YAML puts it there.
  if (Object.keys(asFields(asFields(metadata).expect)).some((key) => EXPECT_KEYS.includes(key)))
    unread.push("metadata.expect");
  if (unread.length > 0) testCase.unread = unread;
  if ([...others].some(([key, given]) => given && keyName(key) === "goal")) testCase.stray_goal = true;
  return testCase;
}

/** What promptfoo, DeepEval, ADK, Inspect, Ragas, LangSmith and OpenAI's evals call their expectations. */
const FOREIGN_KEY =
  /^(expect.*|assert(s|ions?)?|(\w+_)?(criteri(a|on)|rubrics?)|(evaluat|grad|scor)(or|er)s?|checks|default_test|references?(_(answer|output|response|tool_call|trajectory|context)s?)?|ground_truths?|(gold|golden|correct|ideal)(_(answer|output|response)s?)?|targets?|answers?|outputs?|final_response|intermediate_data|contains|forbidden_(tools|text))$/;

export function isForeignExpectation([key, value]: [string, unknown]): boolean {
  const isEmpty = value === null || value === "" || (Array.isArray(value) && value.length === 0);
  return !isEmpty && isForeignKey(key);
}

const isForeignKey = memoize((key) => FOREIGN_KEY.test(snakeCase(key)));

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
  takeTurns(known, others, locate);
  return { known, others };
}

/** The user's turns become the input. Beside an input, a `turns` of any other shape is the user's own data. */
function takeTurns(known: Fields, others: Map<string, unknown>, locate: Locate): void {
  const turns = others.get("turns");
  if (known.input !== undefined) {
    if (!isUsersTurns(turns)) return;
    const fix = 'Put every turn of the user in "turns", and remove "input".';
    throw new InputError('The case has both "input" and "turns".', fix, locate(["turns"]));
  }
  if (turns === undefined) return;
  if (!isUsersTurns(turns)) {
    const fix = "Give a list of what the user says, or { goal: ... }.";
    throw new InputError(`"turns" is not valid: found ${describeShape(turns)}.`, fix, locate(["turns"]));
  }
  known.input = { turns };
  others.delete("turns");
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
  const [first = "", ...rest] = name.split("_");
  if (
    first !== "expect" &&
    distance(first, "expect") <= 2 &&
    /^(calls|contains|forbidden)/.test(rest.join("_"))
  )
    return `expect.${rest.join("_")}`;
  const inner = name.replace(/^expect(ed)?_/, "").replace(/^(tool_calls|tools)$/, "calls");
  const isPrefixed = name.startsWith("expect");
  if (isPrefixed && EXPECT_KEYS.includes(inner) && !EVERYDAY_KEYS.includes(inner)) return `expect.${inner}`;
  if (/^(contains|forbidden_(tools|text))$/.test(name)) return `expect.${name}`;
  if (/^(must|should)_(contain|include|say)s?$/.test(name)) return "expect.contains";
  if (/^((must|should|does)_)?not_(contain|include|say)s?$/.test(name)) return "expect.forbidden_text";
  if (name === "calls" && Array.isArray(value)) return "expect.calls";
  return ["must_pass", "scenario", "quarantine"].find((key) => distance(name, key) <= 2);
}

/** Changes when a case asks or expects something else, so that its pinned trials no longer speak for it. */
export function caseFingerprint({ input, scenario, expect }: Case): string {
  return fingerprint({ input, scenario, expect: asFingerprinted(expect) });
}
