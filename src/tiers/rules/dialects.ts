// Tool schemas as drafts, providers and their SDKs write them, rewritten as one draft.

import { asFields, asList } from "../../text/json.js";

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
export function toLatestDraft(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(toLatestDraft);
  if (typeof schema !== "object" || schema === null) return schema;
  const { $schema, $async, id, ...keywords } = withRequiredList(withStandardKeywords(schema as Schema));
  const latest = mapValues(keywords, (value, keyword) => {
    if (HOLD_SCHEMAS.has(keyword)) return toLatestDraft(value);
    return HOLD_NAMED_SCHEMAS.has(keyword) && value ? mapValues(value as Schema, toLatestDraft) : value;
  });
  const rewrites = [withTuples, withNumericBounds, withPlainTypes, withNull];
  return rewrites.reduce((result, rewrite) => rewrite(result), latest);
}

const COUNT = /^(min|max)(Items|Length|Properties)$/;
const GEMINI_KEYWORDS = new Map([
  ["ref", "$ref"],
  ["defs", "$defs"],
]);

/** Gemini's SDKs write `min_items` and `type_`, null for each keyword that is not set, and counts as text. */
function withStandardKeywords(schema: Schema): Schema {
  const keywords = Object.entries(schema).flatMap(([written, value]): [string, unknown][] => {
    const camel = written.replace(/_([a-z]?)/g, (_, letter: string) => letter.toUpperCase());
    const keyword = GEMINI_KEYWORDS.get(camel) ?? camel;
    const isUnset = value === null ? keyword !== "const" : keyword === "enum" && asList(value).length === 0;
    if (isUnset || (written === "ref" && !String(value).startsWith("#/defs/"))) return [];
    if (keyword === "$ref") return [[keyword, String(value).replace(/^#\/defs\//, "#/$defs/")]];
    return [[keyword, COUNT.test(keyword) && typeof value === "string" ? Number(value) : value]];
  });
  return Object.fromEntries(keywords);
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

const TYPE_NAMES = new Map(
  Object.entries({
    ...{ str: "string", int: "integer", float: "number", double: "number", bool: "boolean" },
    ...{ dict: "object", list: "array", tuple: "array", none: "null", any: "", type_unspecified: "" },
  }),
);

/** Gemini writes types in capitals, and the members of a numeric `enum` as text. Others use Python's names. */
function withPlainTypes(schema: Schema): Schema {
  if (schema.type === undefined) return schema;
  const types = [schema.type].flat().map((type) => {
    const name = String(type)
      .toLowerCase()
      .replace(/^type\.|\[.*/g, "");
    return TYPE_NAMES.get(name) ?? name;
  });
  const isNumeric = types.every((type) => type === "integer" || type === "number");
  const members = isNumeric && Array.isArray(schema.enum) ? schema.enum.map(numberIfText) : schema.enum;
  return { ...schema, type: types.includes("") ? undefined : types, enum: members };
}

function numberIfText(member: unknown): unknown {
  return typeof member === "string" ? Number(member) : member;
}

/** Draft 3 and some providers write `required: true` on a property, which moves to the list of its object. */
function withRequiredList({ required, ...schema }: Schema): Schema {
  const properties = asFields(schema.properties);
  const marked = Object.keys(properties).filter((name) => asFields(properties[name]).required === true);
  const listed = typeof required === "boolean" ? [] : [required ?? []].flat();
  return { ...schema, required: [...listed, ...marked] };
}

/** OpenAPI's `nullable` allows null beside an `enum`, a `$ref` or an `anyOf` too, where Ajv would not. */
function withNull({ nullable, ...schema }: Schema): Schema {
  if (nullable !== true) return schema;
  const { enum: members, $ref, anyOf, oneOf, allOf, type } = schema;
  if (!$ref && !anyOf && !oneOf && !allOf) {
    return { ...schema, nullable: type && true, enum: members && [...asList(members), null] };
  }
  return { if: { type: "null" }, else: schema };
}
