/** Times L1 on its worst inputs: 500 calls against 500, and patterns that a backtracking engine never finishes. */
import { loadavg } from "node:os";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { InputError } from "../src/text/errors.js";
import { check } from "../test/rules/check.js";
import { call, calls, says } from "../test/support/builders.js";
import { holds } from "./targets.js";

const CALLS = 500;
const LONG = 100_000;

/** Processor time, since other work on the machine stretches the clock's. */
async function timed(what: string, limitMs: number, work: () => Promise<string>): Promise<void> {
  const before = process.cpuUsage();
  const found = await work().catch((error: unknown) => {
    if (error instanceof InputError) return "refused";
    throw error;
  });
  const { user, system } = process.cpuUsage(before);
  const ms = (user + system) / 1000;
  holds(`${what}: ${found} in ${ms.toFixed(0)} ms (at most ${limitMs})`, ms <= limitMs);
}

async function outcome(signal: string, steps: unknown[], options: object): Promise<string> {
  return (await check(steps, options)).signal(signal)?.passed === false ? "fails" : "passes";
}

const numbers = Array.from({ length: CALLS }, (_, n) => n);
const booking = (n: number, seat = "A"): object => ({
  user: "mia_li_3668",
  flights: [{ date: "2026-05-20", seat }, { number: `HAT${n}` }],
  n,
});
const made = numbers.toReversed().map((n) => call("book", booking(n)));
const EXPECTATIONS: Record<string, (n: number) => object> = {
  "in reverse order": (n) => ({ args: booking(n) }),
  "none fits": (n) => ({ args: booking(CALLS + n, "B") }),
  "loose ones take the strict ones' partners": (n) => (n < CALLS / 2 ? {} : { args: booking(n) }),
  "overlapping tolerances": (n) => ({ args: { n: CALLS }, rules: { n: { tolerance: CALLS - n } } }),
  "a pattern each": (n) => ({ rules: { "flights.1.number": { pattern: `^HAT${n}$` } } }),
};

console.log(`Load ${loadavg()[0]?.toFixed(1)}. ${CALLS} expected calls against ${CALLS} made in one turn:`);
for (const [name, wanted] of Object.entries(EXPECTATIONS)) {
  for (const match of ["default", "in_order"]) {
    const expect = { match, calls: numbers.map((n) => ({ name: "book", ...wanted(n) })) };
    await timed(`${name}, ${match}`, 1000, () => outcome("expected_calls", [calls(...made)], { expect }));
  }
}

console.log(`Patterns, against ${LONG} characters that almost match:`);
const [pattern, text] = ["^(a+)+$", `${"a".repeat(LONG)}!`];
const withArgument = (value: unknown): unknown[] => [calls(call("t", { v: value }))];
const inSchema = (schema: object, value: unknown): Promise<string> =>
  outcome("valid_arguments", withArgument(value), {
    tools: [{ name: "t", parameters: { properties: { v: schema } } }],
  });
const PATTERNS: Record<string, () => Promise<string>> = {
  forbidden_patterns: () =>
    outcome("forbidden_text", [says(text)], { checks: { forbidden_patterns: pattern } }),
  output_format: () => outcome("output_format", [says(text)], { checks: { output_format: { pattern } } }),
  error_pattern: () =>
    outcome("tool_errors", [calls(call("t", {}, text))], { checks: { error_pattern: pattern } }),
  "an argument's rule": () =>
    outcome("expected_calls", withArgument(text), {
      expect: { calls: [{ name: "t", rules: { v: { pattern } } }] },
    }),
  "a schema's pattern": () => inSchema({ pattern }, text),
  "a schema's patternProperties": () => inSchema({ patternProperties: { [pattern]: false } }, { [text]: 1 }),
  "a schema's pattern with look-ahead": () => inSchema({ pattern: `(?=a)${pattern}` }, text),
  "a glob of tools": () =>
    outcome("forbidden_tools", [calls(call(text))], { checks: { forbidden_tools: ["*a*a*a*b"] } }),
};
for (const [name, work] of Object.entries(PATTERNS)) await timed(name, 2000, work);

const UNITS = ["a", "a.", "a-", "1", "1:", "/a", "%20", "{a", "a@"];
const texts = ["", "a@", "http://", "P"].flatMap((start) =>
  UNITS.map((unit) => `${start}${unit.repeat(LONG / unit.length)} \u0000`),
);
const formats = Object.keys(fullFormats);
await timed(`${formats.length} formats on ${texts.length} such texts`, 5000, async () => {
  for (const format of formats) await inSchema({ contains: { format }, minContains: texts.length }, texts);
  return "done";
});

const MARKS = [
  "**a",
  "_a ",
  "[a](",
  '<a "',
  "<p hidden ",
  "<!--",
  "```a",
  '{"a\\',
  "<think>",
  "&#1",
  "1,",
  "1 ",
  "中 ",
];
await timed(`Facts, in ${MARKS.length} texts that each repeat one mark`, 5000, async () => {
  const facts = ["30 days", { word: "aa" }];
  for (const mark of MARKS) {
    await check([says(`30 &${mark.repeat(LONG / mark.length)}`)], {
      expect: { contains: facts, forbidden_text: facts },
    });
  }
  return "done";
});
