import { join } from "node:path";
import fc from "fast-check";
import { test } from "vitest";
import { stringify } from "yaml";
import { parseCases } from "../../src/cases/read.js";
import { caseFingerprint } from "../../src/cases/record.js";
import { readTools } from "../../src/cases/tools.js";
import { fuzz, mutatedTexts, mutatedValues } from "../support/fuzz.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const calls = [
  { name: "refund", args: { order: 7 }, rules: { order: { tolerance: 1 }, note: { pattern: "a+" } } },
];
const CASES = [
  {
    id: "007",
    input: "Hi",
    scenario: "s",
    must_pass: true,
    expect: { calls, contains: ["x"], match: "exact" },
  },
  {
    case_id: 2,
    turns: ["Hi", "Bye"],
    quarantine: { reason: "slow", until: "2031-03-25" },
    metadata: { a: 1 },
  },
];
const CSV = `id,input,must_pass,calls,contains,expect,quarantine_reason,quarantine_until
007,"Hi, ""you""",yes,"[{""name"": ""refund""}]",x,"{""answer"": ""y""}",slow,25 March 2031
2,Bye,,a; b,"[""x""]",,,
`;
const schema = { type: "object", properties: { order: { type: "integer" } } };
const TOOLS = [
  [
    { type: "function", function: { name: "a", parameters: schema } },
    { name: "b", input_schema: schema },
  ],
  { result: { tools: [{ name: "a", description: "A", inputSchema: schema }] } },
  [{ functionDeclarations: [{ name: "a", parameters: schema }] }],
];

const WRITERS = {
  jsonl: (value) => jsonl([value].flat()),
  json: (value) => JSON.stringify(value, null, 1),
  yaml: (value) => stringify(value),
};
const damaged = (samples, write) =>
  fc.oneof(mutatedValues(samples).map(write), mutatedTexts(samples.map(write)));

test.for(["jsonl", "json", "yaml", "csv"])(
  "damaged cases in %s are read or refused",
  { timeout: 0 },
  (ending) => {
    const inputs =
      ending === "csv" ? mutatedTexts([CSV]) : damaged([CASES, { cases: CASES }], WRITERS[ending]);
    return fuzz(`cases.${ending}`, inputs, async (text) =>
      (await parseCases(text, `c.${ending}`)).map(caseFingerprint),
    );
  },
);

test.for(["json", "yaml"])("damaged tools in %s are read or refused", { timeout: 0 }, (ending) => {
  const [dir, name] = [workspace(), `tools.${ending}`];
  return fuzz(name, damaged(TOOLS, WRITERS[ending]), (text) => {
    writeFiles(dir, { [name]: text });
    return readTools(join(dir, name));
  });
});
