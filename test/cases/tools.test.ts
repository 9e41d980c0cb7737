import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readTools } from "../../src/cases/tools.js";
import { jsonl, workspace } from "../support/workspace.js";

const read = (text, name = "tools.json") => readTools(join(workspace({ [name]: text }), name));

const parameters = { type: "object", properties: { order: { type: "integer" } } };
const named = { name: "refund", description: "Pays back." };
const TOOL = { ...named, parameters };

test.each([
  ["OpenAI chat", [{ type: "function", function: TOOL }]],
  ["OpenAI Responses", [{ type: "function", ...TOOL, strict: true }]],
  ["an older OpenAI request", { model: "m", functions: [TOOL] }],
  ["Anthropic", [{ ...named, input_schema: parameters }]],
  ["MCP", { tools: [{ ...named, inputSchema: parameters }] }],
  ["an MCP reply", { jsonrpc: "2.0", result: { tools: [{ ...named, inputSchema: parameters }] } }],
  ["Gemini", [{ functionDeclarations: [TOOL] }]],
  ["Bedrock", { tools: [{ toolSpec: { ...named, inputSchema: { json: parameters } } }] }],
  ["a map by name", { refund: { description: named.description, inputSchema: { jsonSchema: parameters } } }],
  [
    "a Bedrock request",
    { toolConfig: { tools: [{ toolSpec: { ...named, inputSchema: { json: parameters } } }] } },
  ],
  ["LangChain", [{ ...named, args_schema: parameters }]],
  ["arguments by name", [{ ...named, parameters: parameters.properties }]],
  ["one tool alone", TOOL],
])("tools are read as %s", async (_, tools) => {
  expect(await read(JSON.stringify(tools))).toEqual([TOOL]);
});

test("tools may be YAML or JSONL, and a provider's own tool is named by its type", async () => {
  const tools = [TOOL, { type: "web_search_preview" }];
  expect(await read(stringify(tools), "tools.YAML")).toEqual([TOOL, { name: "web_search" }]);
  expect(await read(jsonl(tools), "tools.jsonl")).toEqual([TOOL, { name: "web_search" }]);
});

test.each([
  [[], "There are no tools"],
  [[TOOL, TOOL], '"refund" is defined twice'],
  [[TOOL, { parameters }], 'Tool 2 has no name: found an object with "parameters"'],
  [[{ ...named, arguments: parameters }], 'has "arguments", which is not read'],
  [[{ ...named, parameters: ["order"] }], 'has "parameters", which is not read'],
  [{ openapi: "3.0" }, 'not tool definitions: found an object with "openapi"'],
])("bad tools are refused, number %#", async (tools, message) => {
  await expect(read(JSON.stringify(tools))).rejects.toThrow(message);
});
