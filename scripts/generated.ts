/** The files that are made from the zod schemas, by their path from the top of the repository. */
import * as z from "zod";
import { rubricSchema } from "../src/config/rubric.js";
import { configSchema } from "../src/config/schema.js";

import { MEASURES } from "../src/domain/metric.js";

type Schema = z.core.JSONSchema.JSONSchema;

const MEASURE_NAMES = MEASURES.map((name) => `\`${name}\``);

/** zod leaves out the default of a key whose value it transforms. Ours can be written as they are. */
function keepDefault({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: Schema }): void {
  if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
}

function jsonSchema(schema: z.ZodType, title: string): Schema {
  const options = { io: "input", target: "draft-7", unrepresentable: "any", override: keepDefault } as const;
  return { title, ...z.toJSONSchema(schema, options) };
}

const code = (value: unknown): string => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

function optionsOf(schema: Schema): Schema[] {
  return schema.anyOf ? schema.anyOf.flatMap(optionsOf) : [schema];
}

function kindOf(schema: Schema): string {
  const kinds = optionsOf(schema).flatMap((option) => {
    if (option.enum) return option.enum.map(code);
    if (option.const !== undefined) return code(option.const);
    if (option.type === "number" && option.minimum === 0 && option.maximum === 1) return "0 to 1";
    const names = { string: "text", integer: "whole number", array: "list", object: "map" };
    return names[option.type as keyof typeof names] ?? option.type ?? "any";
  });
  return [...new Set(kinds)].join(", ");
}

/** The keys inside a value, with what stands between it and them: `[]` for a list, `.NAME` for a map. */
function inside(schema: Schema): { step: string; schema: Schema }[] {
  return optionsOf(schema).flatMap((option) => {
    if (option.properties) return [{ step: "", schema: option }];
    const [step, inner] = option.items ? ["[]", option.items] : [".NAME", option.additionalProperties];
    return typeof inner === "object"
      ? inside(inner as Schema).map((each) => ({ ...each, step: step + each.step }))
      : [];
  });
}

/** Keys whose inner keys are told in a sentence, where rows would repeat one another. */
const IN_BRIEF: Record<string, string> = {
  "judge.panel": "Each has the keys of `judge` from `model` to `prices`.",
  "verify.judge":
    "It has the keys of `judge` from `model` to `cache_mb`, and `votes`, which is 3 by default.",
  "checks.arguments": "A rule is `ignore`, `any_order`, `{pattern: ...}` or `{tolerance: ...}`.",
  "checks.output_format": "That is `json`, `{schema: ...}` with a schema or its path, or `{pattern: ...}`.",
  "gate.limits": `By ${MEASURE_NAMES.slice(0, -1).join(", ")} or ${MEASURE_NAMES.at(-1)}: \`max\`, the highest mean for a trace, and \`max_rise\` over the baseline, where 0.2 is 20%.`,
  "checks.overrides": "By a check's name: `off`, or a map with `critical` or `tier`.",
};

function rowsOf(schema: Schema, prefix: string): string[] {
  return Object.entries((schema.properties ?? {}) as Record<string, Schema>).flatMap(([key, field]) => {
    const path = `${prefix}${key}`;
    const isEmpty = field.default === undefined || /^(\[\]|\{\})$/.test(JSON.stringify(field.default));
    const usual = schema.required?.includes(key) ? "required" : isEmpty ? "" : code(field.default);
    const meaning = [field.description, IN_BRIEF[path]].join(" ").trim();
    const below = IN_BRIEF[path]
      ? []
      : inside(field).flatMap(({ step, schema }) => rowsOf(schema, `${path}${step}.`));
    return [`| \`${path}\` | ${kindOf(field)} | ${usual} | ${meaning} |`, ...below];
  });
}

const table = (rows: string[]): string =>
  ["| key | value | default | meaning |", "| --- | --- | --- | --- |", ...rows].join("\n");

/** The four stages have the same keys, and differ in their defaults. */
function stagesTable(stages: Schema): string {
  const each = stages.properties as Record<string, Schema>;
  const fieldOf = (stage: Schema, key: string): Schema => stage.properties?.[key] as Schema;
  const [names, first] = [Object.keys(each), Object.values(each)[0] as Schema];
  const rows = Object.keys(first.properties ?? {}).map((key) => {
    const defaults = Object.values(each).map((stage) => fieldOf(stage, key).default);
    const cells = defaults.map((value) => (value === undefined ? "" : code(value)));
    return `| \`stages.STAGE.${key}\` | ${kindOf(fieldOf(first, key))} | ${cells.join(" | ")} | ${fieldOf(first, key).description} |`;
  });
  return [
    `| key | value | ${names.join(" | ")} | meaning |`,
    `|${" --- |".repeat(names.length + 3)}`,
    ...rows,
  ].join("\n");
}

function reference(config: Schema): string {
  const fields = Object.entries(config.properties as Record<string, Schema>);
  const plain = Object.fromEntries(fields.filter(([, field]) => !field.properties));
  const sections = fields
    .filter(([, field]) => field.properties)
    .map(
      ([key, field]) =>
        `## \`${key}\`\n\n${field.description}\n\n${key === "stages" ? stagesTable(field) : table(rowsOf(field, `${key}.`))}`,
    );
  return `<!-- Made by \`npm run generate\` from src/config. Edit the schema, not this page. -->

# Config

Every key of \`tiergate.yml\`. Only \`cases\` and \`agent\` are required. Paths are relative to the file, and commands run in its folder. An unknown key is an error that suggests the nearest known one.

For completion and checks in an editor, start the file with the line below. Rubrics have \`rubric.schema.json\` beside it.

\`\`\`yaml
# yaml-language-server: $schema=node_modules/tiergate/schemas/config.schema.json
\`\`\`

## Files and seed

${table(rowsOf({ ...config, properties: plain }, ""))}

${sections.join("\n\n")}
`;
}

export function generatedFiles(): Record<string, string> {
  const config = jsonSchema(configSchema, "tiergate.yml");
  const json = (schema: Schema): string => `${JSON.stringify(schema, null, 2)}\n`;
  return {
    "schemas/config.schema.json": json(config),
    "schemas/rubric.schema.json": json(jsonSchema(rubricSchema, "A Tiergate rubric")),
    "docs/config.md": reference(config),
  };
}
