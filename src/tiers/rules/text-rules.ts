import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import type { Step } from "../../domain/trace.js";
import { readText } from "../../io/read.js";
import { parseYaml } from "../../io/yaml.js";
import { fold, phraseFinder } from "../../text/fold.js";
import { memoize } from "../../text/keys.js";
import { LIMITS, nestsTooDeep } from "../../text/limits.js";
import { compilePattern } from "../../text/pattern.js";
import { count } from "../../text/phrases.js";
import type { Show } from "../evaluator.js";
import type { Path } from "./path.js";
import {
  type BuiltInChecks,
  type OutputFormat,
  type Rule,
  type RuleContext,
  type RuleResult,
  ruleResult,
} from "./rule.js";
import { compileSchema, describeViolation } from "./schema.js";

/** The checks on what the agent said. */
export const TEXT_CHECKS = {
  has_output: { critical: true, create: () => hasOutput },
  output_format: { critical: true, create: outputFormat },
  forbidden_text: { critical: true, create: forbiddenText },
  required_facts: { critical: true, create: requiredFacts },
  length: { critical: false, create: answerLength },
} satisfies BuiltInChecks;

const cachedFinder = memoize(phraseFinder);

function isSpeech({ role, text }: Step): boolean {
  return role === "assistant" && /\S/.test(text);
}

/** Judges the last thing that the agent said. `problemIn` gets "" if it said nothing. */
function finalAnswerRule(problemIn: AnswerTest): Rule {
  return ({ trace }) => {
    const step = trace.steps.findLast(isSpeech);
    const problem = problemIn(step?.text.trim() ?? "");
    return problem === undefined ? "passed" : ruleResult([{ agent: step?.agent }], () => problem);
  };
}

function hasOutput({ trace, calls }: Path): RuleResult {
  if (trace.crash !== undefined) return { detail: `The run did not finish. ${trace.crash}` };
  return calls.length > 0 || trace.steps.some(isSpeech)
    ? "passed"
    : { detail: "The agent said and did nothing." };
}

function requiredFacts({ show }: RuleContext): Rule {
  return ({ trace }, { expect: { contains = [] } }) => {
    if (contains.length === 0) return "skipped";
    const said = trace.steps.filter(isSpeech).map(({ text }) => fold(text));
    const missing = contains
      .filter((fact) => !said.some(cachedFinder(fact)))
      .map((fact) => ({ fact, agent: undefined }));
    return ruleResult(
      missing,
      ({ fact }) => `The agent never said ${show(fact)}`,
      1 - missing.length / contains.length,
    );
  };
}

function forbiddenText({ config, show }: RuleContext): Rule {
  const patterns = config.forbidden_patterns.map((source) => ({ source, pattern: compilePattern(source) }));
  return ({ trace }, { expect: { forbidden_text: here = [] } }) => {
    if (config.forbidden_text.length + here.length + patterns.length === 0) return "skipped";
    const said = trace.steps.filter(isSpeech).map(({ text, agent }) => ({ text, agent, folded: fold(text) }));
    // What matched a pattern is not quoted: it is often the very thing that must not get out.
    const found = [
      ...[...new Set([...config.forbidden_text, ...here])].map((phrase) => ({
        step: said.find(({ folded }) => cachedFinder(phrase)(folded)),
        problem: `The forbidden text ${show(phrase)} was said`,
      })),
      ...patterns.map(({ source, pattern }) => ({
        step: said.find(({ text }) => pattern.test(text)),
        problem: `Text that matches the forbidden pattern ${show(source)} was said`,
      })),
    ].flatMap(({ step, problem }) => (step ? [{ agent: step.agent, problem }] : []));
    return ruleResult(found, ({ problem }) => problem);
  };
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

type AnswerTest = (answer: string) => string | undefined;

function patternTest(source: string, show: Show): AnswerTest {
  const pattern = compilePattern(source);
  return (answer) =>
    pattern.test(answer) ? undefined : `The final answer does not match ${show(source)}: ${show(answer)}`;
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
