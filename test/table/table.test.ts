import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTable } from "../../src/io/table.js";
import { cellBoolean, cellNumber, cellText } from "../../src/io/table-cells.js";
import { parseCsv } from "../../src/io/table-csv.js";
import { workspace } from "../support/workspace.js";

const OPTIONS = { required: ["case_id", "pass"], aliases: new Map([["id", "case_id"]]) };
const read = (name, text) => readTable(join(workspace({ [name]: text }), name), OPTIONS);
const cell = (value) => ({ values: { x: value }, place: { file: "t.csv", line: 2 } });

test.each([
  ["t.csv", "case_id,pass,score\n007,true,0.5\n1.10,false,\n"],
  ["t.csv", "\uFEFFCase ID;Pass;Score\r\n007;WAHR;0,5\r\n1.10;FALSCH;#N/A\r\n"],
  ["t.csv", "sep=;\nResults, March\n\nid;pass;score;;\n007;1;50%;;\n;;;;\n1.10;0;;;"],
  ["t.csv", 'caseId, pass, score\r"007", yes, .5\rcaseId, pass, score\r1.10, no, NaN'],
  ["t.csv", ",case_id,pass,score\n0,007,True,5e-1\n1,1.10,False,"],
  ["t.txt", "case_id\tpass\tscore\n007\tPASS\t0.5\n1.10\tFAIL\t"],
  ["t.JSONL", '{"case_id": "007", "pass": true, "score": 0.5}\n\n{"case_id": 1.10, "pass": 0}'],
  [
    "t.json",
    '{"results": [{"caseId": "007", "Pass": "true", "score": "0.5"}, {"caseId": 1.10, "pass": false, "score": null}]}',
  ],
])("%s may hold %j", async (name, text) => {
  const { columns, rows } = await read(name, text);
  expect(columns).toEqual(["case_id", "pass", "score"]);
  expect(
    rows.map((row) => [cellText(row, "case_id"), cellBoolean(row, "pass"), cellNumber(row, "score")]),
  ).toEqual([
    ["007", true, 0.5],
    ["1.10", false, undefined],
  ]);
});

test.each([
  ["1,234.5", 1234.5],
  ["1.234,5", 1234.5],
  ["1 234", 1234],
  ["1,234,567", 1234567],
  ["0,125", 0.125],
  ["−2", -2],
  ["7 %", 0.07],
])("the cell %j is %d", (text, number) => {
  expect(cellNumber(cell(text), "x")).toBe(number);
});

test.each([
  ["1,234", "could be thousands or a decimal"],
  ["4/5", "is not a number"],
  ["0x10", "is not a number"],
  ["1e999", "is not a number"],
  [[1], "is not a single value"],
])("the cell %j is refused", (value, message) => {
  expect(() => cellNumber(cell(value), "x")).toThrow(new RegExp(`^t.csv:2: .*${message}`));
});

test.each([
  ["t.csv", "", "has no header row"],
  ["t.csv", "case_id,score\na,1", 't.csv:1: There is no column "pass". Found: case_id and score'],
  ["t.csv", "case_id,pass,Pass\na,1,0", 't.csv:1: Two columns are named "pass"'],
  ["t.csv", "case_id,pass,score\na,1,1\nb,1,0,5", "t.csv:3: The row has 4 cells"],
  ["t.csv", Buffer.from("case_id,pass\né,1", "latin1"), "not UTF-8"],
  ["t.json", '{"case_id": "a", "pass": 1} 7 {"case_id": "b", "pass": 1}', "not valid JSON"],
  ["t.jsonl", '{"case_id": "a", "pass": 1}\n7', "t.jsonl:2: This is not a JSON object"],
])("a bad table is refused with its cause, number %#", async (name, text, message) => {
  await expect(read(name, text)).rejects.toThrow(message);
});

test("1.200 is a decimal, unless other cells have decimal commas", async () => {
  const tokens = async (score) =>
    cellNumber((await read("t.csv", `case_id;pass;n\na;1;1.200\nb;1;${score}`)).rows[0], "n");
  expect(await tokens("4.5")).toBe(1.2);
  await expect(tokens("4,5")).rejects.toThrow(
    't.csv:2: "n" is "1.200", which could be thousands or a decimal',
  );
});

test("a cell's text takes one Unicode form", () => {
  expect(cellText(cell(" e\u0301 "), "x")).toBe("é");
});

test("any cells that a CSV writer saves come back whole, under every separator", () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'a北,;|\t"\n'), minLength: 1 })
    .filter((each) => each.trim() !== "");
  const tables = fc.array(fc.record({ case_id: text, pass: text }), { minLength: 1 });
  const property = fc.property(tables, fc.constantFrom(",", ";", "\t", "|"), (records, delimiter) => {
    const saved = stringify(records, { header: true, delimiter, quoted_match: /^\s/ });
    expect(parseCsv(saved, "t.csv", OPTIONS).rows.map(({ values }) => values)).toEqual(records);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
