import { expect, test } from "vitest";
import * as library from "../../src/index.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";

const rows = (n, row = () => ({})) =>
  Array.from({ length: n }, (_, at) => ({ case_id: `c${at}`, pass: true, ...row(at) }));
const csv = (all, separator = ",") =>
  [Object.keys(all[0]), ...all.map(Object.values)].map((cells) => cells.join(separator)).join("\n");

function compare(base, candidate, flags = ["--json"], ending = "csv") {
  const text = (table) => (typeof table === "string" ? table : csv(table));
  const cwd = workspace({ [`base.${ending}`]: text(base), [`new.${ending}`]: text(candidate) });
  return tiergate(["compare", `base.${ending}`, `new.${ending}`, ...flags], { cwd });
}

const BASE = rows(60, (at) => ({ scenario: at < 20 ? "refunds" : "chat", facts: 4.5 }));
const WORSE = BASE.map((row, at) => (at < 12 ? { ...row, pass: false, facts: 2.5 } : row));

test("an unchanged table passes, and a worse one blocks by its total, its scenario and its score", async () => {
  expect(await compare(BASE, BASE)).toMatchObject({ code: 0, json: { verdict: "pass", cases_used: 60 } });
  const { code, json } = await compare(BASE, WORSE);
  expect([code, json.verdict]).toEqual([1, "block"]);
  expect(json.reasons.toSorted()).toEqual([
    '40% of conversations in scenario "refunds" passed, down from 100%',
    "80% of conversations passed, down from 100%",
    "facts fell from 4.50 to 4.10",
  ]);
});

test("the terminal shows the verdict and the broken cases, and speaks of no config or tier", async () => {
  const { stdout } = await compare(BASE, WORSE, []);
  expect(stdout).toMatch(/Blocked: 80% of conversations passed.*c11/s);
  expect(stdout).not.toMatch(/tiergate pin|gate\.margin/);
});

test.each([
  ["JSONL", "jsonl", jsonl],
  ["a JSON array", "json", JSON.stringify],
  ["JSON under a key", "JSON", (results) => JSON.stringify({ results }, null, 2)],
  ["tabs", "tsv", (all) => csv(all, "\t")],
  [
    "a German spreadsheet",
    "csv",
    (all) =>
      `\ufeffLauf 7;;;\r\n\r\n${csv(all, ";").replace("case_id;pass", "Case ID;Passed").replaceAll(".", ",").replaceAll("true", "WAHR").replaceAll("false", "FALSCH").replaceAll("\n", "\r\n")}\r\n;;;`,
  ],
])("%s gives the same result as a clean CSV", async (_, ending, write) => {
  expect((await compare(write(BASE), write(WORSE), ["--json"], ending)).json).toEqual(
    (await compare(BASE, WORSE)).json,
  );
});

test("a scenario is one in any letter case, and an id in any Unicode form", async () => {
  const base = rows(40, (at) => ({ case_id: `café-${at}`, scenario: at % 2 ? "REFUNDS" : "Refunds" }));
  const { json } = await compare(base, csv(base).normalize("NFD"));
  expect(json).toMatchObject({ verdict: "pass", metrics: [{ cases: 40 }, { name: "Refunds", cases: 40 }] });
});

test("rows of one case are its trials, in any order", async () => {
  const table = (broken) =>
    rows(160, (at) => ({ case_id: `c${at % 40}`, trial: at, pass: at % 40 !== broken }));
  const { json } = await compare(table(-1), table(3).toReversed());
  expect(json).toMatchObject({ verdict: "block", cases_used: 40, changes: [{ id: "c3", kind: "broken" }] });
});

test("a case that the candidate lacks is an error, unless that is allowed, and a must_pass one always is", async () => {
  expect(await compare(BASE, BASE.slice(1))).toMatchObject({
    code: 2,
    json: { reasons: [expect.stringContaining('"c0"')] },
  });
  const flags = ["--json", "--allow-missing"];
  expect((await compare(BASE, BASE.slice(1), flags)).json).toMatchObject({
    verdict: "pass",
    changes: [{ kind: "removed" }],
  });
  expect(
    (
      await compare(
        rows(60, (at) => ({ must_pass: at === 0 })),
        rows(60).slice(1),
        flags,
      )
    ).code,
  ).toBe(2);
});

test("an empty pass is an error, up to --max-errors", async () => {
  const blank = BASE.with(0, { ...BASE[0], pass: "" });
  expect((await compare(BASE, blank)).code).toBe(2);
  expect((await compare(BASE, blank, ["--max-errors", "1"])).code).toBe(0);
});

test("a column can be lower-is-better or ignored, and one that the base lacks is named", async () => {
  const timed = (seconds) => rows(40, () => ({ "Wall Time": seconds }));
  const code = async (before, now, ...flags) => (await compare(timed(before), timed(now), flags)).code;
  const lower = ["--lower-is-better", "Wall Time"];
  expect([
    await code(9, 5),
    await code(9, 5, ...lower),
    await code(5, 9, ...lower),
    await code(9, 5, "--ignore", "wall_time"),
  ]).toEqual([1, 0, 1, 0]);
  expect((await compare(rows(40), timed(9))).json.notes.join()).toContain('"wall_time"');
});

test.each([
  ["empty", () => ({ facts: "" }), /lacks it in every row/],
  ["mostly empty", (at) => ({ facts: at < 20 ? 4.5 : "n/a" }), /lacks it in 40 of 60 rows/],
  ["gone", () => ({}), /lacks it in every row/],
  ["renamed", () => ({ truth: 4.5 }), /If it is now .{1,2}truth/],
])(
  "a score of the base that is %s in the candidate is an error, unless it is ignored",
  async (_, row, message) => {
    const { code, json } = await compare(BASE, rows(60, row));
    expect([code, JSON.stringify(json.grounds)]).toEqual([2, expect.stringMatching(message)]);
    expect((await compare(BASE, rows(60, row), ["--ignore", "facts"])).code).toBe(0);
  },
);

test("a few empty scores get a note, and a score that only some cases ever have gets none", async () => {
  const few = (
    await compare(
      BASE,
      rows(60, (at) => ({ facts: at < 3 ? "" : 4.5 })),
    )
  ).json;
  expect([few.verdict, few.notes]).toEqual([
    "pass",
    [expect.stringContaining('lacks "facts" in 3 of 60 rows')],
  ]);
  const sparse = rows(60, (at) => ({ facts: at < 9 ? 4.5 : "" }));
  expect((await compare(sparse, sparse)).json).toMatchObject({ verdict: "pass", notes: [] });
});

test("the library refuses an option that it does not know", async () => {
  await expect(library.compare("a.csv", "b.csv", { min_drop: 0.1 })).rejects.toThrow(
    /Unknown option "min_drop".*minDrop/s,
  );
});

test("the policy's flags move the verdict", async () => {
  const code = async (base, now, ...flags) => (await compare(base, now, flags)).code;
  const five = rows(200, (at) => ({ pass: at >= 5 }));
  expect([
    await code(rows(200), five),
    await code(rows(200), five, "--alpha", "0.1"),
    await code(rows(200), five, "--alpha", "0.1", "--min-drop", "0.03"),
  ]).toEqual([0, 1, 0]);
  const strict = "--fail-on-inconclusive";
  expect([
    await code(rows(9), rows(9)),
    await code(rows(9), rows(9), strict),
    await code(rows(9), rows(9), strict, "--margin", "0.4"),
  ]).toEqual([0, 1, 0]);
});

test("--early-stop uses a part of the cases, the same for one seed, and hides no missing row", async () => {
  const halved = rows(200, (at) => ({ pass: at % 2 === 0 }));
  const run = async (seed, table = halved) =>
    (await compare(rows(200), table, ["--json", "--early-stop", "--seed", seed])).json;
  const first = await run("1");
  expect([first.verdict, first.cases_used < 40]).toEqual(["block", true]);
  expect(await run("1")).toEqual(first);
  expect((await run("2")).changes).not.toEqual(first.changes);
  expect((await run("1", halved.slice(1))).reasons.join()).toContain("no row");
  expect(await run("1", rows(200))).toMatchObject({ verdict: "pass", cases_used: 200 });
  expect((await compare(rows(9), rows(9), ["--early-pass"])).stderr).toMatch(
    /was removed.*Use --early-stop/s,
  );
});

test.each([
  ["no rows", "case_id,pass\n", /new\.csv.*no rows/s],
  ["no pass column", "case_id,score\na,1", /new\.csv.*pass/s],
  ["a repeated case", "case_id,pass\na,1\na,1", /new\.csv:3.*appears again, after line 2/s],
  ["a repeated trial", "case_id,trial,pass\na,0,1\na,1,1\na,1,0", /new\.csv:4.*Trial "1"/s],
  ["an empty id", "case_id,pass\n,1", /new\.csv:2.*"case_id" is empty/s],
  ["a score for a pass", "case_id,pass\na,0.7", /new\.csv:2.*neither true nor false/s],
  ["a word among scores", "case_id,pass,facts\na,1,4\nb,1,5\nc,1,good", /new\.csv:4.*not a number/s],
  ["a case in two scenarios", "case_id,trial,scenario,pass\na,0,x,1\na,1,y,1", /new\.csv:3.*"y" here/s],
])("a table with %s exits 2, naming the place and the cause", async (_, table, message) => {
  expect(await compare(BASE, table, [])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test.each([
  [["--ignore", "fact"], 'Did you mean "facts"?'],
  [["--alpha", "0"], "over 0"],
])("the flags %j exit 2 with the fix", async (flags, mend) => {
  expect(await compare(BASE, BASE, flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(mend) });
});
