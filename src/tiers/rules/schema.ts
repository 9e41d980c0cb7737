import { createContext, Script } from "node:vm";
import { Ajv2020, type AnySchema, type ErrorObject } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Place } from "../../domain/case.js";
import { InputError, messageOf } from "../../text/errors.js";
import { compilePattern, type Pattern } from "../../text/pattern.js";
import { type Show, showPath } from "../evaluator.js";
import { toLatestDraft } from "./dialects.js";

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
    // The bundled pattern for `url` takes quadratic time.
    formats: { ...fullFormats, url: (text: string) => URL.canParse(text) },
    code: { regExp, optimize: false },
  })
    .removeKeyword("multipleOf")
    .addKeyword({
      keyword: "multipleOf",
      type: "number",
      schemaType: "number",
      errors: false,
      error: { message: ({ schema }) => `must be multiple of ${schema}` },
      validate: isMultiple,
    });
}

/** A division's rounding error grows with its result, so Ajv's fixed tolerance fails 1234567.89 against 0.01. */
function isMultiple(step: number, value: number): boolean {
  if (Number.isInteger(step) && Number.isInteger(value)) return value % step === 0;
  const times = value / step;
  return Math.abs(times - Math.round(times)) <= 4 * Number.EPSILON * Math.abs(times);
}

/** The path of the value at fault, or of the key that is missing or unknown. It is "" for the whole value. */
export function violationPath({ instancePath, params }: ErrorObject): string {
  const path = instancePath
    .split("/")
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll("~1", "/").replaceAll("~0", "~")));
  const key = params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  return showPath(key === undefined ? path : [...path, key]);
}

/** `whole` names the value that was validated, such as "the arguments". */
export function describeViolation(error: ErrorObject, whole: string, show: Show): string {
  const path = violationPath(error);
  const { missingProperty, additionalProperty, unevaluatedProperty, allowedValues, allowedValue } =
    error.params;
  if (missingProperty !== undefined) return `${path} is missing`;
  if ((additionalProperty ?? unevaluatedProperty) !== undefined) return `${path} is not in the schema`;
  const allowed = allowedValues ?? allowedValue;
  const demand =
    allowed === undefined ? error.message : `must be ${allowedValues ? "one of " : ""}${show(allowed)}`;
  return `${path || whole} ${demand}, got ${show(error.data)}`;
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
