/** The files that are made from the zod schemas, by their path from the top of the repository. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { rubricSchema } from "../src/config/rubric.js";
import { configSchema } from "../src/config/schema.js";

type Schema = z.core.JSONSchema.JSONSchema;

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

type Field = [key: string, schema: Schema];

/** The keys inside a value, also where it is a list of maps, or a map of maps. */
function fieldsIn(schema: Schema): Field[] {
  return optionsOf(schema).flatMap((option) => {
    if (option.properties) return Object.entries(option.properties) as Field[];
    const inner = option.items ?? option.additionalProperties;
    return typeof inner === "object" ? fieldsIn(inner as Schema) : [];
  });
}

function defaultOf({ default: value }: Schema): string {
  const isEmpty = value === undefined || /^(\[\]|\{\})$/.test(JSON.stringify(value));
  return isEmpty ? "" : code(value);
}

/** The inner keys of these get a row each. Any other map's are only named, in that map's row. */
const WITH_ROWS = ["agent.record", "review.shares"];

/** Maps whose inner keys are told in a sentence, where a list would be long or unclear. */
const IN_BRIEF: Record<string, string> = {
  "judge.panel": "Each has the keys of `judge` from `model` to `prices`.",
  "verify.judge": "It has the keys of `judge` from `model` to `cache_mb`, and `votes` (`3`).",
  "checks.arguments": "See [arguments](checks.md#arguments).",
  "checks.forbidden_text": "See [facts](checks.md#facts-and-forbidden-text).",
  "checks.policies": "See [policies](checks.md#policies).",
  "checks.overrides": "By a check's name: `off`, or a map with `critical` or `tier`.",
  "promote.redact": "See [redaction](review.md#redaction).",
  "gate.limits": "See [path measures](checks.md#path-measures).",
};

function innerKeys(field: Schema): string {
  const names = fieldsIn(field).map(([key, inner]) =>
    defaultOf(inner) ? `${code(key)} (${defaultOf(inner)})` : code(key),
  );
  return names.length > 0 ? `Keys: ${names.join(", ")}.` : "";
}

/** The description, with the choices and the inner keys that it does not give itself. */
function meaningOf(path: string, field: Schema): string {
  const { description = "" } = field;
  const choices = field.enum?.map(code) ?? [];
  const unsaid = choices.some((choice) => !description.includes(choice));
  const inner = WITH_ROWS.includes(path) ? "" : (IN_BRIEF[path] ?? innerKeys(field));
  return [description, unsaid && `One of ${choices.join(", ")}.`, inner].filter(Boolean).join(" ");
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function rowsOf(fields: Field[], prefix: string, required: string[] = []): string[][] {
  return fields.flatMap(([key, field]) => {
    const path = prefix + key;
    const row = [code(path), required.includes(key) ? "required" : defaultOf(field), meaningOf(path, field)];
    return [row, ...(WITH_ROWS.includes(path) ? rowsOf(fieldsIn(field), `${path}.`) : [])];
  });
}

const keyTable = (fields: Field[], prefix: string, required?: string[]): string =>
  table(["key", "default", "meaning"], rowsOf(fields, prefix, required));

/** The four stages have the same keys, and differ in their defaults. */
function stagesTable(stages: Field[]): string {
  const rows = fieldsIn((stages[0] as Field)[1]).map(([key, field]) => {
    const defaults = stages.map(([, stage]) => defaultOf(stage.properties?.[key] as Schema));
    const shown = new Set(defaults).size === 1 ? (defaults[0] as string) : defaults.join(", ");
    return [code(`stages.STAGE.${key}`), shown, meaningOf(key, field)];
  });
  return table(["key", `default at ${stages.map(([name]) => code(name)).join(", ")}`, "meaning"], rows);
}

/** The simulated user reaches its model as the judge does, so those keys are explained once. */
function userTable(fields: Field[], judge: Schema): string {
  const isShared = ([key, field]: Field): boolean => isDeepStrictEqual(field, judge.properties?.[key]);
  const shared = fields.filter(isShared).map(([key]) => code(key));
  const own = fields.filter((field) => !isShared(field));
  return `${keyTable(own, "user.")}\n\nIt also has these keys of [\`judge\`](#judge): ${shared.join(", ")}.`;
}

function section([key, schema]: Field, config: Schema): string {
  const fields = fieldsIn(schema);
  const heading = `## ${code(key)}\n\n${schema.description}\n\n`;
  if (key === "stages") return heading + stagesTable(fields);
  if (key === "user") return heading + userTable(fields, config.properties?.judge as Schema);
  return heading + keyTable(fields, `${key}.`, schema.required);
}

function reference(config: Schema): string {
  const fields = fieldsIn(config);
  const plain = fields.filter(([, field]) => !field.properties);
  const sections = fields.filter(([, field]) => field.properties).map((field) => section(field, config));
  return `<!-- Made by \`npm run generate\` from src/config. Edit the schema, not this page. -->

# Config

These are the keys of \`tiergate.yml\`. Only \`cases\` and \`agent\` are required. Paths start from the file's folder, and commands run there. All \`prices\` are US dollars for a million tokens.

With this first line, an editor completes and explains each key. Rubrics have \`rubric.schema.json\`.

\`\`\`yaml
# yaml-language-server: $schema=node_modules/tiergate/schemas/config.schema.json
\`\`\`

${keyTable(plain, "", config.required)}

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
