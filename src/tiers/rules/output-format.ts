import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { readText } from "../../io/read.js";
import { parseYaml } from "../../io/yaml.js";
import { LIMITS, nestsTooDeep } from "../../text/limits.js";
import { compilePattern } from "../../text/pattern.js";
import type { Rule } from "./rule.js";
import { compileSchema, describeViolation } from "./schema.js";
import type { Show } from "./show.js";
import { ofFinalAnswer } from "./text-rules.js";

/** The declared format, with its schema read if that is in a file. Plain `json` is the schema `true`. */
export type OutputFormat = { pattern: string } | { schema: unknown };

export async function loadOutputFormat({ config, dir }: Project): Promise<OutputFormat | undefined> {
  const format = config.checks.output_format;
  if (format === "json") return { schema: true };
  if (format === undefined || "pattern" in format || typeof format.schema !== "string") return format;
  const file = resolve(dir, format.schema);
  return { schema: parseYaml(await readText(file), file).value };
}

export function outputFormat(format: OutputFormat, project: Project, show: Show): Rule {
  const problemIn =
    "pattern" in format ? patternTest(format.pattern, show) : jsonTest(format.schema, project, show);
  return (path) => ofFinalAnswer(path, problemIn);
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
