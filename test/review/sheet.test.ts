import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { call, calls, says, user } from "../support/builders.js";
import { tiergate } from "../support/cli.js";
import { writeFiles } from "../support/workspace.js";
import { item, labelsIn, post, queued, queueText, RUBRIC, rated, startReview } from "./queues.js";

const ITEMS = [item("007"), item("1e5", { ratings: [1, 4, 4, 4] }), item("c")];

async function exported(items = ITEMS, ...flags) {
  const cwd = queued(items);
  const { code, stderr } = await tiergate(["review", "--export", "sheet.csv", ...flags], { cwd });
  expect(code, stderr).toBe(0);
  const text = readFileSync(join(cwd, "sheet.csv"), "utf8");
  const bringBack = (saved, ...more) => {
    writeFileSync(join(cwd, "sheet.csv"), Array.isArray(saved) ? stringify(saved, { header: true }) : saved);
    return tiergate(["review", ...more, "--import", "sheet.csv", "--by", "reviewer-a", "--json"], { cwd });
  };
  return { cwd, text, rows: parse(text, { bom: true, columns: true }), bringBack };
}

const filledIn = ([first, second, third]) => [
  { ...first, pass: "yes", rate_need_satisfaction: "5", rate_path_efficiency: "4" },
  { ...second, pass: "no", note: 'Wrong; see "order", 订单', must_say: "one\ntwo", by: "reviewer-b" },
  { ...third, note: "Cannot tell." },
];

const FILLED_IN = [
  {
    case_id: "007",
    pass: true,
    dimensions: rated(5, 4),
    by: "reviewer-a",
    rubric: RUBRIC,
    picked: ITEMS[0].picked,
  },
  {
    case_id: "1e5",
    pass: false,
    note: 'Wrong; see "order", 订单',
    expect: { contains: ["one", "two"] },
    by: "reviewer-b",
  },
];

const csv = (rows, options) => stringify(rows, { header: true, ...options });
const mapCells = (rows, change) => rows.map((row) => Object.fromEntries(Object.entries(row).map(change)));

test.each([
  ["as it went out", (rows) => csv(rows, { bom: true, quoted: true, record_delimiter: "windows" })],
  ["with semicolons", (rows) => csv(rows, { delimiter: ";" })],
  ["with tabs", (rows) => csv(rows, { delimiter: "\t" })],
  ["sorted, under a title, with empty rows", (rows) => `Review,,\n\n${csv(rows.toReversed())},,,\n`],
  [
    "with ids turned into numbers",
    (rows) => csv(rows.map((row) => ({ ...row, case_id: Number(row.case_id) }))),
  ],
  [
    "with headings retyped",
    (rows) => csv(mapCells(rows, ([name, cell]) => [name.replaceAll("_", " ").toUpperCase(), cell])),
  ],
  [
    "with TRUE, FALSE and 4,0",
    (rows) =>
      csv(mapCells(rows, ([name, cell]) => [name, { yes: "TRUE", no: "FALSE", 4: "4,0" }[cell] ?? cell])),
  ],
  ["without the conversation", (rows) => csv(rows.map(({ conversation: _, ...row }) => row))],
])("a sheet comes back %s", async (_, save) => {
  const { cwd, rows, bringBack } = await exported();
  expect((await bringBack(save(filledIn(rows)))).json).toMatchObject({ saved: 2, unchanged: 0, empty: 1 });
  expect(await labelsIn(cwd)).toMatchObject(FILLED_IN);
});

test("a row of averages under the traces is no label", async () => {
  const { rows, bringBack } = await exported();
  const averages = { case_id: "Average", rate_need_satisfaction: "4.5" };
  expect((await bringBack([...filledIn(rows), averages])).json).toMatchObject({ saved: 2, empty: 2 });
});

test("a sheet brought back again adds only the rows that changed", async () => {
  const { cwd, rows, bringBack } = await exported();
  const [first, ...rest] = filledIn(rows);
  await bringBack([first, ...rest]);
  expect((await bringBack([{ ...first, pass: "no" }, ...rest])).json).toMatchObject({
    saved: 1,
    unchanged: 1,
  });
  expect(await labelsIn(cwd)).toHaveLength(3);
});

test("a sheet comes back after a later run and a new rubric, under the rubric that it was filled in by", async () => {
  const { cwd, rows, bringBack } = await exported();
  writeFiles(cwd, {
    ".tiergate/run/review.jsonl": queueText([item("later")]),
    "tiergate.yml": "cases: cases.jsonl\nagent: { traces: t.jsonl }\nrubric: tool-use\n",
  });
  await bringBack(filledIn(rows));
  expect(await labelsIn(cwd)).toMatchObject(FILLED_IN);
});

test("on another machine, a sheet needs the run that it came from", async () => {
  const { cwd, rows, bringBack } = await exported();
  rmSync(join(cwd, ".tiergate"), { recursive: true });
  expect((await bringBack(filledIn(rows))).stderr).toContain("The row's trace is in no review queue here.");
  writeFiles(cwd, { "artifact/review.jsonl": queueText(ITEMS) });
  expect((await bringBack(filledIn(rows), "artifact")).json.saved).toBe(2);
});

test.each([
  ["a rating off the scale", { pass: "yes", rate_path_efficiency: "7" }, /"rate_path_efficiency" is 7/],
  ["a rating between two", { pass: "yes", rate_path_efficiency: "3.5" }, /is 3.5/],
  ["a verdict that is neither", { pass: "maybe" }, /neither true nor false/],
  ["ratings without a verdict", { rate_path_efficiency: "3" }, /"pass" is empty/],
  ["a damaged key", { pass: "yes", key: "1.2E+15" }, /"key" is empty or was changed/],
])("%s is refused with its line, and nothing is saved", async (_, slip, cause) => {
  const { cwd, rows, bringBack } = await exported();
  const brief = rows.map(({ conversation: _, findings: __, ...row }) => row);
  const { code, stderr } = await bringBack([
    { ...brief[0], pass: "yes" },
    { ...brief[1], ...slip },
  ]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).toContain("sheet.csv:3:");
  expect(await labelsIn(cwd)).toEqual([]);
});

test("two rows for one trace must agree, unless two people gave them", async () => {
  const { rows, bringBack } = await exported();
  const [yes, no] = ["yes", "no"].map((pass) => ({ ...rows[0], pass }));
  expect((await bringBack([yes, no])).stderr).toContain("labels the same trace otherwise");
  expect((await bringBack([yes, yes, { ...no, by: "reviewer-b" }])).json.saved).toBe(2);
});

test("a blind sheet holds nothing that the run found, and its labels say that they are blind", async () => {
  const vetoed = item("a", { ratings: [1, 1, 1, 1], picked: { reason: "low_score", probability: 1 } });
  const [low, high] = [await exported([vetoed], "--blind"), await exported([item("a")], "--blind")];
  expect({ ...low.rows[0], key: "" }).toEqual({ ...high.rows[0], key: "" });
  await low.bringBack([{ ...low.rows[0], pass: "no" }]);
  expect(await labelsIn(low.cwd)).toMatchObject([{ blind: true }]);
  const shown = await exported([vetoed]);
  expect(shown.rows[0]).toMatchObject({
    judge_need_satisfaction: "1",
    picked: "low_score",
    decision: "reject",
  });
  await shown.bringBack([{ ...shown.rows[0], pass: "no" }]);
  expect(await labelsIn(shown.cwd)).toMatchObject([{ blind: false }]);
});

test("no text starts a cell or a line as a formula, and every cell fits a spreadsheet", async () => {
  const formulas = ["=1+1", " =1+1", "\t@SUM(A1)", "+1", "-1", "＝1", '",=1+1\r\n=2+2\r=3'];
  const items = formulas.map((text) =>
    item(text, {
      quote: text,
      steps: [user(text), calls(call(text, {}, text)), says(`<b>${text}</b></script>`)],
    }),
  );
  const long = item("long", { steps: [user("Start"), says(`${"😀".repeat(40_000)} End`)] });
  const { text, rows } = await exported([...items, long]);
  expect(text.startsWith("\uFEFF")).toBe(true);
  expect(rows).toHaveLength(8);
  expect(rows.flatMap(Object.values).filter((cell) => /^\s*[=+\-@＝]|[\r\n][=+\-@]/.test(cell))).toEqual([]);
  expect(rows[0]).toMatchObject({
    case_id: "'=1+1",
    conversation: expect.stringContaining("<b>=1+1</b></script>"),
  });
  expect(rows[7].conversation).toMatch(/^user: Start\n.*characters left out.* End$/u);
  expect(rows[7].conversation.length).toBeLessThan(32_767);
});

test("an export never replaces a sheet that may have been filled in", async () => {
  const { cwd, text } = await exported();
  const { code, stderr } = await tiergate(["review", "--export", "sheet.csv", "--blind"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("may hold labels")]);
  expect(readFileSync(join(cwd, "sheet.csv"), "utf8")).toBe(text);
});

test("a later sheet erases nothing that its reviewer said before, and changes what is filled in", async () => {
  const { cwd, rows, bringBack } = await exported();
  const full = {
    pass: "no",
    rate_need_satisfaction: "2",
    rate_path_efficiency: "4",
    note: "Why",
    must_say: "a",
  };
  await bringBack([{ ...rows[0], ...full }]);
  expect((await bringBack([{ ...rows[0], pass: "no" }])).json).toMatchObject({ saved: 0, unchanged: 1 });
  await bringBack([{ key: rows[0].key, pass: "no", rate_need_satisfaction: "1" }]);
  await bringBack([{ ...rows[0], pass: "yes", by: "reviewer-b" }]);
  const [, changed, other] = await labelsIn(cwd);
  expect(changed).toMatchObject({ dimensions: rated(1, 4), note: "Why", expect: { contains: ["a"] } });
  expect([other.dimensions, other.note]).toEqual([undefined, undefined]);
});

test("every faulty row is named at once", async () => {
  const { rows, bringBack } = await exported();
  const slips = [{ rate_path_efficiency: "7" }, { pass: "maybe" }, { key: "lost" }];
  const { stderr } = await bringBack(rows.map(({ key }, at) => ({ key, pass: "yes", ...slips[at] })));
  expect(stderr).toMatch(/sheet.csv:2: .* is 7.*2 more rows:\n {2}line 3: .*neither.*\n {2}line 4: "key"/s);
});

test("a verdict given in the page after the rubric changed keeps the earlier ratings", async () => {
  const { cwd, rows, bringBack } = await exported();
  await bringBack([{ ...rows[0], pass: "yes", rate_need_satisfaction: "5" }]);
  writeFiles(cwd, { "tiergate.yml": "cases: cases.jsonl\nagent: { traces: t.jsonl }\nrubric: tool-use\n" });
  const { url } = await startReview(cwd, "--by", "reviewer-a");
  await post(url, "traces/0", { pass: false, dimensions: {} });
  expect((await labelsIn(cwd)).at(-1)).toMatchObject({ pass: false, dimensions: rated(5) });
});
