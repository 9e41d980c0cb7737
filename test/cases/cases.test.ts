import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readCases } from "../../src/cases/read.js";
import { caseFingerprint } from "../../src/cases/record.js";
import { jsonl, workspace } from "../support/workspace.js";

const read = (name, text) => readCases([name], workspace({ [name]: text }));
const unplaced = (cases) => cases.map(({ place, ...rest }) => rest);

const WRITTEN = [
  {
    id: "007",
    input: 'Refund "7", please;\n谢谢',
    scenario: "refunds",
    must_pass: true,
    expect: { calls: [{ name: "refund", args: { order: 7 } }], contains: ["1250"] },
    owner: "Zoë",
  },
  { id: "1.10", input: "Hello" },
];
const { owner, ...FIRST } = WRITTEN[0];
const CASES = [
  { ...FIRST, metadata: { owner } },
  { ...WRITTEN[1], must_pass: false, expect: {}, metadata: {} },
];

const ROWS = [
  [
    "007",
    '"Refund ""7"", please;\n谢谢"',
    "refunds",
    "TRUE",
    '"[{""name"": ""refund"", ""args"": {""order"": 7}}]"',
    "1250",
    "Zoë",
  ],
  ["1.10", "Hello", "", "", "", "", ""],
];
const HEADER = ["id", "input", "scenario", "must_pass", "expect_calls", "expect_contains", "owner"];
const csv = (separator, header = HEADER) =>
  [header, ...ROWS].map((row) => `${row.join(separator)}\n`).join("");
const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

test.each([
  ["JSONL", "c.jsonl", jsonl(WRITTEN)],
  ["JSONL from Windows", "c.JSONL", windows(`\n${jsonl(WRITTEN)}\n`)],
  ["JSONL with a number for an id", "c.jsonl", jsonl(WRITTEN).replace('"1.10"', "1.10")],
  ["a list under the ending of JSONL", "c.jsonl", JSON.stringify(WRITTEN, null, 2)],
  ["a JSON list", "c.json", JSON.stringify(WRITTEN, null, 2)],
  ["JSON under a key", "c.Json", windows(JSON.stringify({ cases: WRITTEN }, null, 2))],
  ["YAML without quotes", "c.yaml", stringify(WRITTEN).replace(/"(007|1\.10|1250)"/g, "$1")],
  ["YAML under a key", "c.YML", windows(stringify({ cases: WRITTEN }))],
  ["CSV", "c.csv", csv(",")],
  ["CSV from Windows, with semicolons", "c.CSV", windows(csv(";"))],
  ["TSV", "c.tsv", csv("\t")],
  ["CSV with a title and empty rows", "c.csv", `Our cases,,\n,,\n${csv(",")},,,,,,\n\n`],
  [
    "CSV with typed headings",
    "c.csv",
    csv(",", ["Case ID", " Input ", "SCENARIO", "Must pass", "Expected Calls", "expect.contains", "Owner"]),
  ],
])("%s gives the same cases", async (_, name, text) => {
  const cases = await read(name, text);
  expect(unplaced(cases)).toEqual(CASES);
  expect(cases.map(caseFingerprint)).toEqual(CASES.map(caseFingerprint));
});

test.each([
  ["calls", "[]", { calls: [] }],
  ["calls", "", {}],
  ["calls", "search; refund", { calls: [{ name: "search" }, { name: "refund" }] }],
  ["contains", '"1,250"', { contains: ["1,250"] }],
  ["contains", '"one\ntwo"', { contains: ["one", "two"] }],
  ["match", "In order", { match: "in_order" }],
])("the CSV cell for %s may hold %j", async (column, cell, expected) => {
  expect((await read("c.csv", `id,input,${column}\na,Hi,${cell}`))[0].expect).toEqual(expected);
});

test("a user's turns become the input", async () => {
  const [fromYaml] = await read("c.yaml", "- id: a\n  turns: [Hi, 12]");
  const [fromCsv] = await read("c.csv", 'id,turns\na,"Hi\n12"');
  expect([fromYaml.input, fromCsv.input]).toEqual([{ turns: ["Hi", "12"] }, { turns: ["Hi", "12"] }]);
});

test("in YAML, an argument keeps its type, and a leading zero makes it text", async () => {
  const [{ expect: wanted }] = await read(
    "c.yaml",
    "- {id: a, input: Hi, expect: {calls: [{name: f, args: {id: 7, zip: 01234}}]}}",
  );
  expect(wanted.calls[0].args).toEqual({ id: 7, zip: "01234" });
});

test("spellings of one scenario are one scenario", async () => {
  const scenarios = ["Late refunds", "LATE  REFUNDS", "late refunds.", "Ｌate refunds", "C", "C++"];
  const cases = await read("c.jsonl", jsonl(scenarios.map((scenario, id) => ({ id, input: "", scenario }))));
  expect([...new Set(cases.map(({ scenario }) => scenario))]).toEqual(["Late refunds", "C", "C++"]);
});

test("an id takes one Unicode form, and an input stays as it is", async () => {
  const decomposed = "e\u0301";
  expect(await read("c.csv", `id,input\n${decomposed},${decomposed}`)).toMatchObject([
    { id: "é", input: decomposed },
  ]);
});

test.each([
  ["2031/3/5", "2031-03-05"],
  ["2031-03-05T00:00:00Z", "2031-03-05"],
  ["25/03/2031", "2031-03-25"],
  ["3/25/2031 12:00 AM", "2031-03-25"],
  ["05.03.2031", "2031-03-05"],
  ["5-Mar-2031", "2031-03-05"],
  ["August 5, 2031", "2031-08-05"],
  ["05/03/2031", undefined],
  ["25/03/31", undefined],
  ["2031-02-30", undefined],
  ["5 mai 2031", undefined],
  ["47932", undefined],
])("a quarantine until %s ends on %s", async (until, day) => {
  const reading = read("c.csv", `id,input,quarantine_reason,quarantine_until\na,Hi,slow,"${until}"`);
  if (day) expect((await reading)[0].quarantine).toEqual({ reason: "slow", until: day });
  else await expect(reading).rejects.toThrow("expected a date with its year first");
});

test("a fingerprint changes with what is asked or expected, and with nothing else", () => {
  const changes = [{ input: "Bye" }, { expect: { calls: [] } }, { must_pass: true }, { metadata: { a: 1 } }];
  const same = changes.map(
    (change) => caseFingerprint({ ...CASES[1], ...change }) === caseFingerprint(CASES[1]),
  );
  expect(same).toEqual([false, false, true, true]);
});

describe("an error has the file, the line and the cause", () => {
  const first = '{"id": "a", "input": "Hi"}\n';

  test.each([
    ["c.jsonl", `${first}\n${first}`, 'c.jsonl:3: The id "a" is already used on line 1'],
    ["c.json", `[\n${first},${first}]`, 'c.json:3: The id "a" is already used on line 2'],
    [
      "c.yaml",
      "- id: a\n  input: Hi\n- id: a\n  input: Hi",
      'c.yaml:3: The id "a" is already used on line 1',
    ],
    ["c.csv", 'id,input\na,"Hi\nthere"\na,Hi', 'c.csv:4: The id "a" is already used on line 2'],
    ["c.csv", "id,input\na,Hi\nb,Hi, there", "c.csv:3: The row has 3 cells, and the header has 2"],
    ["c.csv", "id,input,scenario\na,Hi", "c.csv:2: The row has 2 cells"],
    ["c.csv", 'id,input\na,"Hi\nb,Hi', "c.csv:2: A quoted cell is not closed"],
    ["c.csv", 'id,input\na,"Hi\nb,"Bye"', "c.csv:2: A quoted cell is not closed"],
    ["c.csv", "name,input\na,Hi", 'c.csv:1: There is no column "id"'],
    ["c.csv", "id,input,expected\na,Hi,Yes", 'c.csv:2: Unknown column "expected"'],
    ["c.csv", "id,input,must_pass\na,Hi,maybe", 'c.csv:2: "must_pass" is "maybe"'],
    ["c.jsonl", `${first}{"id": "b"}`, 'c.jsonl:2: "input" is missing'],
    ["c.jsonl", `${first}{"id": "b",`, "c.jsonl:2: This is not valid JSON"],
    ["c.yaml", "- id: a\n  input: Hi\n  expected: {contains: [x]}", 'c.yaml:3: Unknown key "expected"'],
    ["c.yaml", "- id: a\n  input: Hi\n  expect:\n    contain: [x]", 'c.yaml:4: Unknown key "expect.contain"'],
    ["c.yaml", "- id: a\n  input: Hi\n  mustpass: true", 'Did you mean "must_pass"?'],
    ["c.jsonl", "\n", "c.jsonl: There are no cases"],
    ["c.xlsx", "PK", "CSV UTF-8"],
    ["c.txt", first, "does not tell the format"],
    ["c.json", `{"id": "a", "input": ${"[".repeat(300)}${"]".repeat(300)}}`, "nests over 200"],
  ])("%s, number %#", async (name, text, message) => {
    await expect(read(name, text)).rejects.toThrow(message);
  });

  test("for an id that two files share", async () => {
    const dir = workspace({ "a.jsonl": first, "b.csv": "id,input\na,Hi" });
    await expect(readCases(["*"], dir)).rejects.toThrow('b.csv:2: The id "a" is already used in a.jsonl:1');
  });
});
