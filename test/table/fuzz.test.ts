import { join } from "node:path";
import fc from "fast-check";
import { test } from "vitest";
import { readTable } from "../../src/io/table.js";
import { cellBoolean, cellNumber, cellText } from "../../src/io/table-cells.js";
import { fuzz, mutatedTexts, mutatedValues } from "../support/fuzz.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const ROWS = [
  { case_id: "007", pass: true, score: 0.5 },
  { case_id: 2, pass: "no", score: null },
];
const INPUTS = {
  "table.csv": mutatedTexts([
    'case_id,pass,score\n"a,\nb",true,0.5\n2,no,\n',
    "Title\r\nCase ID;Pass;Score\r\na;1;1.234,5\r\n",
  ]),
  "table.jsonl": mutatedTexts([jsonl(ROWS)]),
  "table.json": fc.oneof(
    mutatedValues([ROWS, { rows: ROWS }]).map((value) => JSON.stringify(value)),
    mutatedTexts([JSON.stringify(ROWS, null, 1)]),
  ),
};

test.for(Object.keys(INPUTS))("a damaged %s is read or refused", { timeout: 0 }, (name) => {
  const dir = workspace();
  return fuzz(name, INPUTS[name], async (text) => {
    writeFiles(dir, { [name]: text });
    const { rows } = await readTable(join(dir, name), { required: ["case_id", "pass"] });
    return rows.map((row) => [cellText(row, "case_id"), cellBoolean(row, "pass"), cellNumber(row, "score")]);
  });
});
