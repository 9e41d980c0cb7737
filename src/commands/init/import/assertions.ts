// promptfoo's assertions, as expectations.

import { parse } from "csv-parse/sync";
import type { Fact, SingleFact } from "../../../domain/case.js";
import { asText, type Fields } from "../../../text/json.js";
import { exactValue } from "../../../text/long-integers.js";
import { compilePattern } from "../../../text/pattern.js";
import { type Converted, expectedCall, Unconvertible } from "./converted.js";
import { SourcePart } from "./source-part.js";

const CELL_TYPES = [
  "i?contains(?:-(?:all|any|html|json|sql|xml))?|equals|regex|starts-with|is-[a-z-]+|similar(?::(?:cosine|dot|euclidean))?",
  "[a-z]+-rubric|g-eval|factuality|model-graded-[a-z]+|(?:answer|context|conversation)-(?:relevance|recall|faithfulness)",
  "javascript|python|ruby|fn|eval|grade|webhook|cost|latency|levenshtein|[bg]leu|meteor|rouge-[lns]|perplexity(?:-score)?",
  "classifier|moderation|guardrails|pi|finish-reason|word-count|tool-call-f1|skill-used|trajectory:[a-z-]+|trace-[a-z-]+",
].join("|");
const CELL = new RegExp(String.raw`^((?:not-)?(?:${CELL_TYPES}))(?:\(([\d.]+)\))?(?::(.*))?$`, "s");

/** A cell such as `icontains: Paris`. Any other text is what the answer must equal. */
export function assertionInCell(cell: string): Fields {
  const [, type = "equals", threshold, value] = CELL.exec(cell) ?? [cell, undefined, undefined, cell];
  return { type: type === "grade" ? "llm-rubric" : type, threshold, value: value?.trim() };
}

/** `read` gives a value with its file loaded and its variables filled in. `around` is their test. */
export async function addAssertions(
  test: Converted,
  assertions: SourcePart,
  read: (value: unknown) => Promise<unknown>,
  around: SourcePart,
): Promise<void> {
  const all = assertions.items().map((each) => {
    if (typeof each.value !== "string") return each;
    return new SourcePart(assertionInCell(asText(each.take())));
  });
  const allWeight = all.reduce((sum, each) => sum + weightOf(each), 0);
  for (const assertion of all) {
    // `metric` names the score in promptfoo's report, and `provider` is its judge.
    const type = assertion.ignore("metric", "provider", "weight").get("type").text() ?? "";
    const value = assertion.get("value");
    try {
      refuseOptional(assertion, around, allWeight);
      refuseTransformed(assertion, around.get("options"));
      if (type === "assert-set")
        await addAssertions(test, assertion.ignore("threshold").get("assert"), read, new SourcePart({}));
      else await addAssertion(test, type, () => read(value.take()));
    } catch (error) {
      if (!(error instanceof Unconvertible)) throw error;
      assertion.take();
      test.lose(type || "an assertion", assertion.get("value", "assert", "threshold").value, error.message);
    }
  }
}

function weightOf(assertion: SourcePart): number {
  return Number(assertion.get("weight").value ?? 1);
}

function refuseOptional(assertion: SourcePart, around: SourcePart, allWeight: number): void {
  const scoreWithout = 1 - weightOf(assertion) / allWeight;
  const isOutweighed =
    around.get("assertScoringFunction").exists || scoreWithout >= Number(around.get("threshold").value);
  const isLooseSet =
    assertion.get("type").value === "assert-set" && Number(assertion.get("threshold").value) < 1;
  if (weightOf(assertion) === 0 || isOutweighed || isLooseSet)
    throw new Unconvertible("It need not hold for the test to pass, and every expectation must.");
}

/** A test's own transform changes its answer, and not its calls. */
function refuseTransformed(assertion: SourcePart, options: SourcePart): void {
  const readsAnswer = !asText(assertion.get("type").value).includes("trajectory:");
  if (assertion.get("transform").exists || (readsAnswer && options.get("transform", "postprocess").exists))
    throw new Unconvertible("It reads a transformed answer.");
}

const RUBRIC =
  /^(llm-rubric|agent-rubric|search-rubric|g-eval|model-graded-closedqa|pi|trajectory:goal-success)$/;
const REFERENCE = /^(similar.*|factuality|model-graded-factuality|levenshtein|[bg]leu|meteor|rouge-.)$/;
const TEXT = /^(i?contains(-all|-any)?|equals|regex|starts-with)$/;
const CALLS = /^(trajectory:tool-(used|sequence|args-match)|tool-call-f1)$/;

const ADVICE: [type: RegExp, why: string][] = [
  [/^(is|contains)-json$/, "Set `checks.output_format`, which holds for every case."],
  [/^(latency|cost)$/, "Set `checks.budgets`, which hold for every case."],
  [/^is-valid-.*call$/, "Set `tools`, and every call is checked against its schema."],
  [/^(javascript|python|ruby|fn|eval|webhook)$/, "Code is not converted. Add it under `checks.custom`."],
];

async function addAssertion(test: Converted, written: string, read: () => Promise<unknown>): Promise<void> {
  const type = written.replace(/^not-/, "");
  const isNegated = type !== written;
  if (TEXT.test(type)) return addText(test, type, await read(), isNegated);
  if (CALLS.test(type)) return addCalls(test, type, await read(), isNegated);
  if (RUBRIC.test(type)) {
    const lead = isNegated ? "This is not true of the answer: " : "";
    for (const text of [await read()].flat().map(asText))
      test.addCriterion(written, text.trim() && lead + text);
    return;
  }
  if (REFERENCE.test(written) && test.expect.answer === undefined) {
    test.expect.answer = asText(await read());
    throw new Unconvertible("Its text became `expect.answer`, which only L3 reads.");
  }
  throw new Unconvertible(ADVICE.find(([types]) => types.test(type))?.[1] ?? "No built-in check does this.");
}

function addText(test: Converted, type: string, value: unknown, isNegated: boolean): void {
  for (const fact of factsOf(type, value, isNegated))
    test.addFact(isNegated ? "forbidden_text" : "contains", fact);
}

function factsOf(type: string, value: unknown, isNegated: boolean): Fact[] {
  const isList = /-(all|any)$/.test(type);
  if (!isList && typeof value === "object") throw new Unconvertible("Only text is compared with the answer.");
  const texts = isList ? itemsIn(value) : [asText(value)];
  if (texts.length === 0 || texts.some((text) => text.trim() === ""))
    throw new Unconvertible("It has no value.");
  const [text = ""] = texts;
  if (type === "regex") return [patternFact(text)];
  if (type === "equals") return [{ pattern: `^${escaped(text.trim())}$`, final: true }];
  if (type === "starts-with") return [{ pattern: `^${escaped(text.trimStart())}`, final: true }];
  const facts = texts.map((each) => (type.startsWith("i") ? each : inItsCase(each, isNegated)));
  if (facts.length === 1 || type.endsWith("-any") === isNegated) return facts;
  if (isNegated) throw new Unconvertible("Each piece of forbidden text is forbidden by itself.");
  return [{ any: facts }];
}

/** Plain text ignores letter case. By that "AI" would be found in "said", and more would be forbidden than was. */
function inItsCase(text: string, isForbidden: boolean): SingleFact {
  if (isForbidden && text.toLowerCase() !== text.toUpperCase()) return { pattern: escaped(text) };
  return /^(\p{Lu}+|\p{Lu}\p{L}{1,2})$/u.test(text) ? { pattern: text } : text;
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function patternFact(pattern: string): SingleFact {
  try {
    compilePattern(pattern);
    return { pattern };
  } catch {
    throw new Unconvertible("Patterns have RE2's syntax, without back-references or look-around.");
  }
}

/** A list, or text with commas between its items and quotes around an item that holds one. */
function itemsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((_, at) => asText(exactValue(value, at)));
  try {
    const rows = parse(asText(value).replaceAll('\\"', '""'), {
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
    });
    return rows.flat().filter((item) => item !== "");
  } catch {
    throw new Unconvertible("A quote in its list is not closed.");
  }
}

function addCalls(test: Converted, type: string, value: unknown, isNegated: boolean): void {
  const whole = new SourcePart(type === "tool-call-f1" ? itemsIn(value) : value, type);
  const mode = whole.get("mode").text();
  const listed = whole.get("steps").exists ? whole.get("steps") : whole;
  const tools = Array.isArray(listed.value) ? listed.items() : [listed];
  const isUse = type === "trajectory:tool-used";
  const isCounted = tools.some((tool) => (tool.get("min").take() ?? 1) !== 1 || tool.get("max").exists);
  const names = tools.map((tool) => tool.text() ?? tool.get("name", isNegated ? "pattern" : "name").text());
  if (names.length === 0 || names.includes(undefined) || isCounted || (isNegated && !isUse)) {
    throw new Unconvertible("An expected call has one name, and a forbidden tool is never called.");
  }
  test.sources.push(whole);
  const { expect } = test;
  if (isNegated) {
    expect.forbidden_tools = [...(expect.forbidden_tools ?? []), ...names.map(asText)];
    return;
  }
  // One call may meet several assertions, but each expected call needs its own.
  const earlier = [...(expect.calls ?? [])];
  const calls = tools.map((tool, at) => {
    const call = expectedCall(asText(names[at]), tool.get("args", "arguments").fields());
    const same = earlier.findIndex((other) => other.name === call.name && !(other.args && call.args));
    return same === -1 ? call : { ...earlier.splice(same, 1)[0], ...call };
  });
  expect.calls = [...earlier, ...calls];
  expect.match = "superset";
  if (type === "tool-call-f1" || type === "trajectory:tool-sequence" || mode === "exact") {
    throw new Unconvertible(
      "Its calls are expected in any order, and more are allowed. `expect.match` can tighten that.",
    );
  }
}
