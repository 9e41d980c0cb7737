import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { choicesOf, type Fact, type SingleFact } from "../../domain/case.js";
import type { Fault } from "../../domain/signal.js";
import type { Step } from "../../domain/trace.js";
import { readText } from "../../io/read.js";
import { parseYaml } from "../../io/yaml.js";
import { unpacked } from "../../text/json.js";
import { LIMITS, nestsTooDeep } from "../../text/limits.js";
import { compilePattern } from "../../text/pattern.js";
import { count, describeFact } from "../../text/phrases.js";
import { exceptionFirst } from "../../text/stack.js";
import type { Show } from "../evaluator.js";
import { finderFor, possiblySaid, shownAnswer, surelySaid } from "./facts.js";
import type { Path } from "./path.js";
import { namesReasoning, withoutReasoning } from "./reasoning.js";
import {
  type BuiltInChecks,
  type OutputFormat,
  type Rule,
  type RuleContext,
  type RuleResult,
  ruleResult,
} from "./rule.js";
import { compileSchema, describeViolation } from "./schema.js";
import { alsoOnTurns } from "./turns.js";

/** The checks on what the agent said. */
export const TEXT_CHECKS = {
  has_output: { critical: true, create: () => hasOutput },
  output_format: { critical: true, create: outputFormat },
  forbidden_text: { critical: true, create: alsoOnTurns("forbidden_text", forbiddenText) },
  required_facts: { critical: true, create: alsoOnTurns("contains", requiredFacts) },
  length: { critical: false, create: answerLength },
} satisfies BuiltInChecks;

function hasText({ role, text }: Step): boolean {
  return role === "assistant" && text !== "";
}

const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}]/u;

function hasVisibleText(step: Step): boolean {
  return hasText(step) && VISIBLE.test(shownAnswer(step.text));
}

function finalTest(step: Step, steps: Step[]): () => boolean {
  return () => step === steps.findLast(hasVisibleText);
}

/** Judges the last thing that the agent said. */
function finalAnswerRule(problemIn: AnswerTest): Rule {
  return ({ trace }) => {
    const at = trace.steps.findLastIndex(hasVisibleText);
    const step = trace.steps[at];
    const written = step?.text.trim() ?? "";
    // The marks around reasoning are only text where they stand in a string of JSON.
    const problem = problemIn(
      unpacked(written) === written ? withoutReasoning(written).trim() : written,
      written,
    );
    if (problem === undefined) return "passed";
    return ruleResult([{ agent: step?.agent, fault: step && { step: at } }], () => problem);
  };
}

function hasOutput({ trace, calls }: Path): RuleResult {
  if (trace.crash !== undefined)
    return { detail: `The run did not finish. ${exceptionFirst(trace.crash)}`, faults: [{ kind: "crash" }] };
  if (calls.length > 0 || trace.steps.some(hasVisibleText)) return "passed";
  return { detail: "The agent said and did nothing.", faults: [{ kind: "silence" }] };
}

/** A fact's own texts, in quotes. */
function factName(fact: Fact, show: Show): string {
  const textOf = (each: SingleFact): string =>
    typeof each === "string" ? each : "word" in each ? each.word : each.pattern;
  return choicesOf(fact)
    .map((each) => show(textOf(each)))
    .join(" | ");
}

function requiredFacts({ show }: RuleContext): Rule {
  return ({ trace }, { expect: { contains = [] } }) => {
    if (contains.length === 0) return "skipped";
    const said = trace.steps
      .filter((step) => hasText(step) && !step.unsent)
      .map((step) => surelySaid(step.text, finalTest(step, trace.steps)));
    const missing = contains
      .filter((fact) => said.findLast(finderFor(fact)) === undefined)
      .map((fact) => ({ fact, fault: { path: factName(fact, show) } }));
    return ruleResult(
      missing,
      ({ fact }) => `The agent never said ${describeFact(fact, show)}`,
      1 - missing.length / contains.length,
    );
  };
}

function forbiddenText({ config, show }: RuleContext): Rule {
  const everywhere = [...config.forbidden_text, ...config.forbidden_patterns.map((pattern) => ({ pattern }))];
  return ({ trace }, { expect: { forbidden_text: here = [] } }) => {
    if (everywhere.length + here.length === 0) return "skipped";
    const messages = trace.steps.flatMap((each, step) =>
      hasText(each)
        ? [{ step, agent: each.agent, said: possiblySaid(each.text, finalTest(each, trace.steps)) }]
        : [],
    );
    const found = new Map<string, { agent: string | undefined; problem: string; fault: Fault[] }>();
    for (const fact of [...everywhere, ...here].flatMap(choicesOf)) {
      const finds = finderFor(fact);
      const holders = messages.filter(({ said }) => finds(said));
      if (holders.length === 0) continue;
      const problem = `${describeForbidden(fact, show)} was said`;
      const fault = holders.map(({ step }) => ({ path: factName(fact, show), step }));
      found.set(problem, { agent: holders[0]?.agent, problem, fault });
    }
    return ruleResult([...found.values()], ({ problem }) => problem);
  };
}

/** What matched a pattern is not quoted: it is often the very thing that must not get out. */
function describeForbidden(fact: SingleFact, show: Show): string {
  if (typeof fact === "string") return `The forbidden text ${show(fact)}`;
  return "word" in fact
    ? `The forbidden word ${show(fact.word)}`
    : `Text that matches the forbidden pattern ${show(fact.pattern)}`;
}

function answerLength({ config: { length } }: RuleContext): Rule | undefined {
  if (length?.min === undefined && length?.max === undefined) return undefined;
  const { min = 0, max = Number.POSITIVE_INFINITY } = length;
  return finalAnswerRule((answer) => {
    const characters = [...answer].length;
    if (characters >= min && characters <= max) return undefined;
    const bound = characters < min ? `under the least of ${min}` : `over the most of ${max}`;
    return `The final answer has ${count(characters, "character")}, ${bound}`;
  });
}

export async function loadOutputFormat({ config, dir }: Project): Promise<OutputFormat | undefined> {
  const format = config.checks.output_format;
  if (format === "json") return { schema: true };
  if (format === undefined || "pattern" in format || typeof format.schema !== "string") return format;
  const file = resolve(dir, format.schema);
  return { schema: parseYaml(await readText(file), file).value };
}

function outputFormat({ format, project, show }: RuleContext): Rule | undefined {
  if (format === undefined) return undefined;
  return finalAnswerRule(
    "pattern" in format ? patternTest(format.pattern, show) : jsonTest(format.schema, project, show),
  );
}

/** `answer` is without its reasoning, and `written` is all of it. Both are "" if the agent said nothing. */
type AnswerTest = (answer: string, written: string) => string | undefined;

function patternTest(source: string, show: Show): AnswerTest {
  const pattern = compilePattern(source);
  const wantsReasoning = namesReasoning(source);
  return (answer, written) =>
    pattern.test(wantsReasoning ? written : answer)
      ? undefined
      : `The final answer does not match ${show(source)}: ${show(answer)}`;
}

function jsonTest(schema: unknown, { file }: Project, show: Show): AnswerTest {
  const validate = compileSchema(schema, "checks.output_format", { file });
  return (answer) => {
    let value: unknown;
    try {
      value = JSON.parse(answer);
    } catch {
      return `The final answer is not JSON: ${show(answer)}`;
    }
    if (nestsTooDeep(value)) return `The final answer nests over ${LIMITS.nesting} levels deep`;
    const error = validate(value);
    return error && `The final answer does not fit its schema: ${describeViolation(error, "it", show)}`;
  };
}
