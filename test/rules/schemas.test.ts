import { expect, test } from "vitest";
import { InputError } from "../../src/text/errors.js";
import { readOneRun } from "../../src/traces/read.js";
import { call, calls } from "../support/builders.js";
import { check } from "./check.js";

const toolOf = (schema, more) => ({
  name: "t",
  parameters: { type: "object", properties: { v: schema }, ...more },
});
const validate = async (tool, args) =>
  (await check([calls(call("t", args))], { tools: [tool] })).signal("valid_arguments");

test.each([
  ["a type", { type: "integer" }, 7, "7"],
  ["a format", { type: "string", format: "date" }, "2026-02-28", "2026-02-30"],
  ["a URL", { format: "url" }, "https://example.com", "example"],
  ["an unknown format", { type: "string", format: "city" }, "Oslo", 1],
  ["draft 4's bounds", { id: "v", minimum: 0, exclusiveMinimum: true }, 1, 0],
  ["draft 7's bounds", { exclusiveMinimum: 0 }, 1, 0],
  ["draft 7's tuples", { items: [{ type: "string" }], additionalItems: false }, ["a"], ["a", "b"]],
  ["draft 7's dependencies", { dependencies: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
  ["draft 2020's tuples", { prefixItems: [{ type: "string" }] }, ["a", 1], [1]],
  ["OpenAPI's nullable", { type: "string", nullable: true }, null, 1],
  ["Gemini's types", { type: "STRING" }, "a", 1],
  ["a property named like a keyword", { properties: { id: { type: "string" } } }, { id: "a" }, { id: 1 }],
  ["a required constructor", { required: ["constructor"] }, { constructor: 1 }, {}],
  ["a multiple of a cent", { multipleOf: 0.01 }, 19.99, 19.995],
  ["a large multiple of a cent", { multipleOf: 0.01 }, 123456789.07, 123456789.075],
  ["a large whole multiple", { multipleOf: 7 }, 7e14, 7e14 + 1],
  ["Gemini's unset keywords", { type: "STRING", enum: null, items: null, required: null }, "a", 1],
  ["Gemini's snake case", { any_of: [{ type_: "ARRAY", min_items: "1" }] }, [1], []],
  ["Gemini's numeric enum", { type: "INTEGER", format: "enum", enum: ["1", "2"] }, 2, 3],
  ["a nullable enum", { type: "string", enum: ["a"], nullable: true }, null, "b"],
  ["a nullable choice", { anyOf: [{ type: "string" }], nullable: true }, null, 1],
  [
    "Python's types",
    { type: "dict", properties: { n: { type: ["float", "None"] } } },
    { n: null },
    { n: "1" },
  ],
  ["a property that says it is required", { properties: { n: { required: true } } }, { n: 1 }, {}],
  ["two patterns", { allOf: [{ pattern: "^a" }, { pattern: "b$" }] }, "ab", "aa"],
  ["a pattern that backtracks", { pattern: "^(a+)+$" }, "aa", `${"a".repeat(100)}!`],
  ["a pattern with look-ahead", { pattern: "^(?!\\.)\\S+@" }, "a@b", ".a@b"],
  ["recursion", { $ref: "#" }, { v: { v: {} } }, { v: { v: 1 } }],
])("a schema with %s is enforced", async (_, schema, good, bad) => {
  expect((await validate(toolOf(schema), { v: good })).passed).toBe(true);
  expect((await validate(toolOf(schema), { v: bad })).passed).toBe(false);
});

test.each(["http://json-schema.org/draft-04/schema#", "https://json-schema.org/draft/2019-09/schema"])(
  "a schema may declare %s",
  async ($schema) => {
    const tool = toolOf({ $ref: "#/definitions/n" }, { $schema, definitions: { n: { type: "number" } } });
    expect((await validate(tool, { v: "x" })).detail).toBe('t: v must be number, got "x".');
  },
);

test.each([
  [{}, "t: v is missing."],
  [{ v: "a", w: 1 }, "t: w is not in the schema."],
  [{ v: "c" }, 't: v must be one of ["a","b"], got "c".'],
  [[], "t: the arguments must be object, got []."],
])("the arguments %j give %j", async (args, detail) => {
  const tool = toolOf({ enum: ["a", "b"] }, { required: ["v"], additionalProperties: false });
  expect((await validate(tool, args)).detail).toBe(detail);
});

test.each([[{ type: "strng" }], [{ $ref: "other.json" }], [{ pattern: "(" }], [{ pattern: "^(?=a)(a+)+$" }]])(
  "the schema %j is an input error that names the tool",
  async (schema) => {
    const error = await validate(toolOf(schema), { v: `${"a".repeat(60)}!` }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain('the tool "t"');
  },
);

test("a trace's own definitions count only where there is no tools file", async () => {
  const steps = [calls(call("t", { v: 1 }))];
  const more = { tools: [toolOf({ type: "string" })] };
  expect((await check(steps, { more })).signal("valid_arguments").passed).toBe(false);
  expect((await check(steps, { more, tools: [{ name: "t" }] })).signal("valid_arguments").passed).toBe(true);
});

const ORDER = { type: "object", properties: { order: { type: "integer" } }, required: ["order"] };
const spec = { toolSpec: { name: "t", inputSchema: { json: ORDER } } };
const declared = [{ function_declarations: [{ name: "t", parameters: ORDER }] }];

test.each([
  ["Bedrock", { toolConfig: { tools: [spec, { cachePoint: { type: "default" } }] } }],
  [
    "Bedrock, as text",
    { tools: [{ toolSpec: { name: "t", inputSchema: { json: JSON.stringify(ORDER) } } }] },
  ],
  ["Gemini's SDK", { config: { tools: declared }, tool_config: { function_calling_config: {} } }],
  ["a namespace", { tools: [{ type: "namespace", name: "crm", tools: [{ name: "t", parameters: ORDER }] }] }],
  ["openai-agents", { tools: [{ name: "t", params_json_schema: ORDER }] }],
  ["LangChain", { invocation_params: { tools: [{ name: "t", args_schema: ORDER }] } }],
  ["Cohere", { tools: [{ name: "t", parameter_definitions: { order: { type: "int", required: true } } }] }],
  [
    "a list of arguments",
    { tools: [{ name: "t", parameters: [{ name: "order", type: "integer", required: true }] }] },
  ],
])("the tools in a request of %s are enforced", async (_, request) => {
  const [{ tools }] = readOneRun([{ request: { input: "Refund.", ...request }, output: "Done." }], {
    file: "t",
  });
  const passes = async (args) =>
    (await check([calls(call("t", args))], { more: { tools } })).signals.every(({ passed }) => passed);
  expect([await passes({ order: 7 }), await passes({ order: "7" }), await passes({})]).toEqual([
    true,
    false,
    false,
  ]);
});
