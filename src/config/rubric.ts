import { existsSync } from "node:fs";
import { parse, resolve } from "node:path";
import { isScalar } from "yaml";
import * as z from "zod";
import { packagePath } from "../io/host.js";
import { readText } from "../io/read.js";
import { type Locate, validate } from "../io/validate.js";
import { parseYaml } from "../io/yaml.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { list, nearest } from "../text/phrases.js";
import { text } from "./fields.js";
import type { Project } from "./load.js";

const dimensionName = z.string().regex(/^[a-z][a-z0-9_]*$/);
const weight = z.number().min(0);

const anchorsSchema = z.strictObject({
  1: text.describe("What a trace that scores 1 shows."),
  3: text.describe("What a trace that scores 3 shows."),
  5: text.describe("What a trace that scores 5 shows."),
});

const exampleSchema = z.strictObject({
  excerpt: text.describe("A passage of a trace, or a summary of one."),
  score: z.int().min(1).max(5).describe("The score that it deserves."),
  why: text.describe("The reason for that score."),
});

const fields = {
  description: text.describe("The one question that the dimension asks."),
  weight: weight.describe("Its part in the confidence. Weights are scaled to sum to 1."),
  critical: z.boolean().describe("Whether a score under the floor is a veto (default false)."),
  floor: z.int().min(2).max(5).describe("The lowest score that passes (default 3)."),
  yields_to_l3: z.boolean().describe("Whether a pass at L3 overrules its veto (default false)."),
  needs_sources: z
    .boolean()
    .describe("Whether a failing score is set aside when the trace's sources were cut (default false)."),
  anchors: anchorsSchema.describe("Behaviour that can be seen in a trace, at scores 1, 3 and 5."),
  examples: z.array(exampleSchema).describe("Scored examples for the judge."),
};

/** A dimension, once what it inherits has been filled in. */
const dimensionSchema = z.strictObject({
  ...fields,
  critical: fields.critical.default(false),
  floor: fields.floor.default(3),
  yields_to_l3: fields.yields_to_l3.default(false),
  needs_sources: fields.needs_sources.default(false),
  examples: fields.examples.default([]),
});

const writtenDimension = z
  .strictObject({ ...fields, anchors: anchorsSchema.partial().describe(fields.anchors.description ?? "") })
  .partial();

/** A rubric's file. A dimension may leave out whatever it inherits through `extends`. */
export const rubricSchema = z.strictObject({
  name: text.optional().describe("The name in reports; by default the file's."),
  version: z.union([text, z.number()]).describe("Change it with every edit, then pin again."),
  reason: text.optional().describe("Why the rubric last changed."),
  extends: text.optional().describe("A bundled rubric to start from."),
  dimensions: z
    .record(dimensionName, z.union([writtenDimension, z.literal(false)]), {
      error: "expected dimensions by name, in lower snake_case",
    })
    .default({})
    .describe("The dimensions by name; false removes an inherited one."),
  scenarios: z
    .record(z.string(), z.record(z.string(), weight))
    .default({})
    .describe("For a scenario, the weights that replace the dimensions' own."),
});

export type RubricFile = z.output<typeof rubricSchema>;
export type DimensionFields = z.output<typeof dimensionSchema>;

export interface Dimension extends DimensionFields {
  name: string;
}

export interface Rubric {
  name: string;
  version: string;
  /** Of the dimensions and the weights. Comments, layout, the name, the version and the reason do not count. */
  hash: string;
  reason?: string;
  dimensions: Dimension[];
  /** For a scenario, the weights that replace the dimensions' own. */
  scenarios: Map<string, Map<string, number>>;
}

/** Each dimension's weight in a scenario. They sum to 1. */
export function weightsOf(rubric: Rubric, scenario?: string): Map<string, number> {
  const replaced = scenario === undefined ? undefined : rubric.scenarios.get(scenario);
  const weights = rubric.dimensions.map(({ name, weight }) => [name, replaced?.get(name) ?? weight] as const);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  // Weights that sum to 1 but for rounding stay as they were written.
  const scale = Math.abs(total - 1) < 1e-9 ? 1 : total;
  return new Map(weights.map(([name, weight]) => [name, weight / scale]));
}

export const BUNDLED_RUBRICS = ["agent-quality", "tool-use", "knowledge-qa", "multi-agent"];

export async function loadRubric({ config, dir, file: configFile }: Project): Promise<Rubric> {
  if (BUNDLED_RUBRICS.includes(config.rubric)) return bundled(config.rubric);
  const file = resolve(dir, config.rubric);
  if (existsSync(file)) return parseRubric(await readText(file), file);
  const problem = `The rubric "${config.rubric}" is neither a bundled one nor a file.`;
  throw new InputError(problem, suggest(config.rubric, BUNDLED_RUBRICS), { file: configFile });
}

export async function parseRubric(text: string, file: string): Promise<Rubric> {
  const { value, document, locate } = parseYaml(text, file);
  const written = validate(rubricSchema, value, locate);
  const parent = await loadParent(written, locate);
  const dimensions = mergeDimensions(written, parent, locate);
  const scenarios = readScenarios(written, dimensions, locate);
  // As a number, version 1.10 would be the same as 1.1.
  const version = document.get("version", true);
  const rubric = {
    name: written.name ?? parse(file).name,
    version: (isScalar(version) && version.source) || String(written.version),
    hash: fingerprint([dimensions, written.scenarios]),
    reason: written.reason,
    dimensions,
    scenarios,
  };
  requireWeight(rubric, locate);
  return rubric;
}

async function bundled(name: string): Promise<Rubric> {
  const file = packagePath("rubrics", `${name}.yml`);
  return parseRubric(await readText(file), file);
}

async function loadParent({ extends: name }: RubricFile, locate: Locate): Promise<Rubric | undefined> {
  if (name === undefined) return undefined;
  if (BUNDLED_RUBRICS.includes(name)) return bundled(name);
  const problem = `There is no bundled rubric "${name}" to extend.`;
  throw new InputError(problem, suggest(name, BUNDLED_RUBRICS), locate(["extends"]));
}

const completeSchema = z.object({ dimensions: z.record(z.string(), dimensionSchema) });

function mergeDimensions(written: RubricFile, parent: Rubric | undefined, locate: Locate): Dimension[] {
  const inherited = new Map(parent?.dimensions.map(({ name, ...fields }) => [name, fields]));
  const merged = new Map<string, unknown>(inherited);
  for (const [name, own] of Object.entries(written.dimensions)) {
    const base = inherited.get(name);
    if (parent && !base && (own === false || !own.anchors)) {
      const problem = `"${name}" is no dimension of ${parent.name}, and has no anchors of its own.`;
      throw new InputError(problem, suggest(name, [...inherited.keys()]), locate(["dimensions", name]));
    }
    if (own === false) merged.delete(name);
    else merged.set(name, { ...base, ...own, anchors: { ...base?.anchors, ...own.anchors } });
  }
  if (merged.size === 0) {
    const fix = "Add dimensions, or extend a bundled rubric.";
    throw new InputError("The rubric has no dimensions.", fix, locate(["dimensions"]));
  }
  const { dimensions } = validate(completeSchema, { dimensions: Object.fromEntries(merged) }, locate);
  return Object.entries(dimensions).map(([name, fields]) => ({ name, ...fields }));
}

function readScenarios(written: RubricFile, dimensions: Dimension[], locate: Locate): Rubric["scenarios"] {
  const names = dimensions.map(({ name }) => name);
  const scenarios: Rubric["scenarios"] = new Map();
  for (const [scenario, weights] of Object.entries(written.scenarios)) {
    const unknown = Object.keys(weights).find((name) => !names.includes(name));
    if (unknown !== undefined) {
      const place = locate(["scenarios", scenario, unknown]);
      throw new InputError(`The rubric has no dimension "${unknown}".`, suggest(unknown, names), place);
    }
    scenarios.set(scenario, new Map(Object.entries(weights)));
  }
  return scenarios;
}

function requireWeight(rubric: Rubric, locate: Locate): void {
  for (const scenario of [undefined, ...rubric.scenarios.keys()]) {
    if ([...weightsOf(rubric, scenario).values()].every(Number.isFinite)) continue;
    const place = locate(scenario === undefined ? ["dimensions"] : ["scenarios", scenario]);
    throw new InputError("Every weight is 0.", "Give at least one dimension a weight.", place);
  }
}

function suggest(name: string, known: string[]): string {
  const guess = nearest(name, known);
  return guess ? `Did you mean "${guess}"?` : `Check the spelling. The known names are ${list(known, 20)}.`;
}
