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
