import { distance } from "fastest-levenshtein";
import type * as z from "zod";
import type { Place } from "../domain/case.js";
import { InputError } from "../text/errors.js";
import { nearest } from "../text/phrases.js";

type Path = readonly PropertyKey[];
type Issue = z.core.$ZodIssue;

/** Finds where the value at a path stands in its file. */
export type Locate = (path: Path) => Place;

/** Parses a user's data, or throws an error that gives the place, the cause and the fix of its first fault. */
export function validate<T extends z.ZodType>(schema: T, value: unknown, where: Place | Locate): z.output<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const locate = typeof where === "function" ? where : () => where;
  const issue = mostTelling(parsed.error.issues, []);
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0] as string;
    const known = keysAt(schema, issue.path);
    const inside = known.find((other) => keysAt(schema, [...issue.path, other]).includes(key));
    const near = nearest(key, known);
    const guess = inside && (near === undefined || distance(key, near) > 2) ? `${inside}.${key}` : near;
    const fix = guess ? `Did you mean "${guess}"?` : `Remove it. The keys here are: ${known.join(", ")}.`;
    throw new InputError(
      `Unknown key "${describePath([...issue.path, key])}".`,
      fix,
      locate([...issue.path, key]),
    );
  }
  const name = issue.path.length === 0 ? "The content" : `"${describePath(issue.path)}"`;
  if (issue.code !== "custom" && valueAtKeys(value, issue.path) === undefined) {
    throw new InputError(`${name} is missing.`, "Add it.", locate(issue.path));
  }
  const cause = issue.message.replace(/^Invalid input: /, "").replace(/\.$/, "");
  throw new InputError(`${name} is not valid: ${cause}.`, suggestFix(issue, schema), locate(issue.path));
}

function suggestFix(issue: Issue, schema: z.ZodType): string {
  if (issue.code === "custom" && issue.params?.fix) return String(issue.params.fix);
  if (issue.code !== "invalid_type") return "Correct it.";
  if (issue.expected === "number") return "Write a plain number, without a unit.";
  const keys = issue.expected === "object" ? keysAt(schema, issue.path) : [];
  return keys.length > 0 ? `Give it keys, such as ${keys.slice(0, 4).join(", ")}.` : "Correct it.";
}

/**
 * The issue to report. An unknown key comes first, since a typo also makes the right key missing. In a union, the
 * user most likely meant the option whose fault lies deepest.
 */
function mostTelling(issues: readonly Issue[], prefix: Path): Issue {
  const first = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
  const issue = { ...first, path: [...prefix, ...first.path] };
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
  const options = issue.errors.map((errors) => mostTelling(errors, issue.path));
  const depth = ({ path, code }: Issue): number => path.length + (code === "invalid_type" ? 0 : 0.5);
  return options.reduce((best, option) => (depth(option) > depth(best) ? option : best));
}

function describePath(path: Path): string {
  const parts = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return parts.join("").replace(/^\./, "");
}

export function valueAtKeys(value: unknown, path: Path): unknown {
  return path.reduce((inner, key) => (inner as Record<PropertyKey, unknown> | undefined)?.[key], value);
}

/** The keys that a schema allows in the object at `path`. */
function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [key, ...rest] = path;
  if (def.type === "union") return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === "pipe") return [...keysAt(def.in, path), ...keysAt(def.out, path)];
  if ("innerType" in def) return keysAt(def.innerType, path);
  if (def.type === "array") return keysAt(def.element, rest);
  if (def.type === "record") return keysAt(def.valueType, rest);
  if (def.type !== "object") return [];
  if (key === undefined) return Object.keys(def.shape);
  const inner = def.shape[String(key)];
  return inner ? keysAt(inner, rest) : [];
}
