import { createContext, Script } from "node:vm";
import { Ajv2020, type AnySchema, type ErrorObject } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Place } from "../../domain/case.js";
import { InputError, messageOf } from "../../text/errors.js";
import { compilePattern, type Pattern } from "../../text/pattern.js";
import { type Show, showPath } from "../evaluator.js";

/** Gives what is wrong with a value, or nothing if it fits the schema. */
export type Validator = (value: unknown) => ErrorObject | undefined;

// Ajv tells patterns apart by their `toString`.
const regExp = Object.assign((source: string) => ({ ...schemaPattern(source), toString: () => source }), {
  code: "schemaPattern",
});

/** `owner` is whose schema it is, such as `the tool "refund"`. */
export function compileSchema(schema: unknown, owner: string, place?: Place): Validator {
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      const problem = `The JSON Schema of ${owner} cannot be used: ${messageOf(error)}.`;
      throw new InputError(problem, "Fix the schema. Every $ref must point inside it.", place);
    }
  };
  const validate = guarded(() => createAjv().compile(toLatestDraft(schema) as AnySchema));
  // Of the errors under an `anyOf`, the last is the one about the whole.
  return (value) => (guarded(() => validate(value)) ? undefined : validate.errors?.at(-1));
}

/** Each schema gets its own instance, so that two tools may use the same `$id`. */
function createAjv(): Ajv2020 {
  return new Ajv2020({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    verbose: true,
    ownProperties: true,
    multipleOfPrecision: 9,
    // The bundled pattern for `url` takes quadratic time.
    formats: { ...fullFormats, url: (text: string) => URL.canParse(text) },
    code: { regExp, optimize: false },
  });
}

/** `whole` names the value that was validated, such as "the arguments". */
export function describeViolation(error: ErrorObject, whole: string, show: Show): string {
  const path = error.instancePath
    .split("/")
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll("~1", "/").replaceAll("~0", "~")));
  const { missingProperty, additionalProperty, unevaluatedProperty, allowedValues, allowedValue } =
    error.params;
  if (missingProperty !== undefined) return `${showPath([...path, missingProperty])} is missing`;
  const unknown = additionalProperty ?? unevaluatedProperty;
  if (unknown !== undefined) return `${showPath([...path, unknown])} is not in the schema`;
  const allowed = allowedValues ?? allowedValue;
  const demand =
    allowed === undefined ? error.message : `must be ${allowedValues ? "one of " : ""}${show(allowed)}`;
  return `${path.length === 0 ? whole : showPath(path)} ${demand}, got ${show(error.data)}`;
}

const TIME_LIMIT_MS = 1000;

/**
 * A pattern inside a JSON Schema. RE2 runs all that it can. Generated schemas also use look-ahead (zod's
 * `email` does), which users cannot rewrite, so those run on JavaScript's engine and throw past a time limit.
 */
function schemaPattern(source: string): Pattern {
  try {
    return compilePattern(source);
  } catch {
    return timedPattern(source);
  }
}

function timedPattern(source: string): Pattern {
  const context = createContext({ pattern: new RegExp(source, /\\[pP]\{|\\u\{/.test(source) ? "u" : "") });
  const script = new Script("pattern.test(text)");
  return {
    test: (text) => {
      context.text = text;
      try {
        return script.runInContext(context, { timeout: TIME_LIMIT_MS }) === true;
      } catch {
        throw new Error(`the pattern ${source} takes over ${TIME_LIMIT_MS} ms to match`);
      }
    },
  };
}

type Schema = Record<string, unknown>;

const HOLD_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const HOLD_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependencies", "dependentSchemas"],
  ...["definitions", "$defs"],
]);

/**
 * Rewrites a schema of draft 4, 6, 7 or 2019-09, or of OpenAPI, as draft 2020-12. It goes by keywords, because
 * tool schemas seldom say which draft they follow.
 */
function toLatestDraft(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(toLatestDraft);
  if (typeof schema !== "object" || schema === null) return schema;
  const { $schema, $async, id, ...keywords } = schema as Schema;
  const latest = mapValues(keywords, (value, keyword) => {
    if (HOLD_SCHEMAS.has(keyword)) return toLatestDraft(value);
    return HOLD_NAMED_SCHEMAS.has(keyword) && value ? mapValues(value as Schema, toLatestDraft) : value;
  });
  return [withTuples, withNumericBounds, withPlainTypes].reduce((result, rewrite) => rewrite(result), latest);
}

function mapValues(object: Schema, change: (value: unknown, key: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function withTuples(schema: Schema): Schema {
  if (typeof schema.$ref === "string") schema.$ref = schema.$ref.replace(/\/items(?=\/\d)/g, "/prefixItems");
  if (!Array.isArray(schema.items)) return schema;
  const { items, additionalItems = true, ...rest } = schema;
  return { ...rest, prefixItems: items, items: additionalItems };
}

function withNumericBounds(schema: Schema): Schema {
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[flag] === "boolean") schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  return schema;
}

/** Gemini writes types in capitals. OpenAPI's `nullable` means nothing without a type, and Ajv refuses it. */
function withPlainTypes(schema: Schema): Schema {
  if (typeof schema.type === "string") return { ...schema, type: schema.type.toLowerCase() };
  return schema.type === undefined ? { ...schema, nullable: undefined } : schema;
}
