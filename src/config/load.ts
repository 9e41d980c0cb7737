import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type * as z from "zod";
import { readText } from "../io/read.js";
import { validate, valueAtKeys } from "../io/validate.js";
import { parseYaml } from "../io/yaml.js";
import { CONFIG_FILE } from "../text/commands.js";
import type { Fix } from "../text/errors.js";
import { InputError } from "../text/errors.js";
import { parseSwitch } from "./fields.js";
import { type Config, configSchema } from "./schema.js";

export interface Project {
  /** The config file's absolute path. */
  file: string;
  /** Its folder. Paths in the config are relative to it, and users' commands run in it. */
  dir: string;
  config: Config;
}

export function parseConfig(text: string, file: string): Config {
  const { value, locate } = parseYaml(text, file);
  const written = withoutEmptyKeys(value ?? {});
  const { data, error } = configSchema.safeParse(written);
  return data ?? validate(configSchema, asMeant(written, error.issues), locate);
}

/** A section whose lines are all commented out reads as null, and means the same as leaving it out. */
function withoutEmptyKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, section]) => section !== null));
}

/** Where the schema wants a number or a boolean, `"0.05"` and `yes` can mean only one thing. */
function asMeant(config: unknown, issues: z.core.$ZodIssue[]): unknown {
  for (const issue of issues) {
    const key = issue.path.at(-1);
    if (issue.code !== "invalid_type" || key === undefined) continue;
    const holder = valueAtKeys(config, issue.path.slice(0, -1)) as Record<PropertyKey, unknown> | undefined;
    const text = holder?.[key];
    if (!holder || typeof text !== "string") continue;
    if (issue.expected === "boolean") holder[key] = parseSwitch(text) ?? text;
    if (issue.expected === "number" && /^\d*\.?\d+$/.test(text)) holder[key] = Number(text);
  }
  return config;
}

export async function loadProject(path: string | undefined, cwd: string): Promise<Project> {
  const file = resolve(cwd, path ?? CONFIG_FILE);
  if (!existsSync(file)) {
    const fix: Fix = ({ of }) => `Write one with \`${of("init")}\`, or give the path of yours with --config.`;
    throw new InputError("There is no such config file.", fix, { file });
  }
  return { file, dir: dirname(file), config: parseConfig(await readText(file), file) };
}
