import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync, renameSync, symlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCases } from "../../src/cases/read.js";
import { CLI, item, queueText, startReview } from "../review/queues.js";
import { call, calls, says, user } from "../support/builders.js";
import { tiergate } from "../support/cli.js";
import { jsonl, writeFiles } from "../support/workspace.js";
import { BAD, GOOD, labelled, reasonsOf } from "./labelled.js";

const VERIFIED = { verify: { command: "true" } };
const asks = (id, text) => item(id, { steps: [user(text), says(`An answer for ${id}.`)] });

test("a labelled failure becomes a case with its origin, and expects what the reviewer wrote", async () => {
  const steps = [user("Refund 9."), calls(call("refund", { order: 8 })), user("No, 9!"), says("Done.")];
  const trace = item("chat-1", { steps, scenario: "Late refunds" });
  const wanted = { contains: ["order 9"], forbidden_text: ["order 8"], answer: "Refunded." };
  const { cwd, lines, promote } = labelled(
    [[trace, { ...BAD, expect: wanted, note: "It is 9." }], [item("unlabelled")]],
    { config: VERIFIED },
  );
  expect(await promote("--must-pass")).toMatchObject({
    code: 0,
    json: { file: "cases.jsonl", written: true },
  });
  const { trace_hash } = trace;
  const run = { stage: "patrol", time: "2026-01-10T08:00:00.000Z", agent_version: "v7" };
  expect(lines().slice(1)).toEqual([
    {
      id: `late-refunds-${trace_hash.slice(0, 8)}`,
      scenario: "Late refunds",
      input: { turns: ["Refund 9.", "No, 9!"] },
      must_pass: true,
      expect: wanted,
      origin: { trace_hash, case_id: "chat-1", ...run, pass: false, by: ["reviewer-a"] },
    },
  ]);
  expect((await readCases(["cases.jsonl"], cwd))[1]).toMatchObject({ must_pass: true, expect: wanted });
});

test("no task is added twice, and each trace that is left out has its reason", async () => {
  const { read, promote } = labelled([
    [asks("retyped", " where IS  order 7? "), BAD],
    [asks("first", "Write to a@shop.example."), BAD],
    [asks("corrected", "Write to b@shop.example."), { ...BAD, expect: { contains: ["sent"] } }],
    [asks("old", "Its id is a case's only by chance."), BAD],
    [asks("fine", "Hello."), GOOD],
    [asks("disputed", "Hi."), GOOD, { ...BAD, by: "reviewer-b" }],
    [item("silent", { steps: [says("Done.")] }), BAD],
  ]);
  const { json } = await promote();
  expect(json.added.map(({ origin }) => origin.case_id)).toEqual(["corrected", "old"]);
  expect(reasonsOf(json)).toEqual([
    ["retyped", "duplicate", "old"],
    ["first", "duplicate", json.added[0].id],
    ["fine", "passed", undefined],
    ["disputed", "disputed", undefined],
    ["silent", "no_input", undefined],
  ]);
  const before = read();
  expect((await promote()).json).toMatchObject({ added: [], written: false });
  expect(read()).toBe(before);
});

test("a case that was edited after its promotion, or that a trace ran on, is not added again", async () => {
  const { cwd, read, promote } = labelled([[asks("a", "Call Jo."), BAD]]);
  await promote();
  writeFiles(cwd, { "cases.jsonl": read().replace("Call Jo.", "Call someone.") });
  expect((await promote()).json.added).toEqual([]);
  const ran = labelled([[asks("old", "An earlier wording."), BAD]], { run: { stage: "pr" } });
  expect(reasonsOf((await ran.promote()).json)).toEqual([["old", "duplicate", "old"]]);
});

test("a good trace's case expects the changes that it made, less what redaction took", async () => {
  const made = [
    call("get_order", { id: 9 }),
    call("refund", { order: 8 }, "Error: no such order"),
    call("refund", { order: 9, email: "jo@shop.example", name: "Jo Doe" }),
  ];
  const steps = [user("I am Jo Doe, jo@shop.example. Refund 9."), calls(...made), says("Done.")];
  const config = {
    ...VERIFIED,
    checks: { read_only_tools: "get_*" },
    promote: { redact: { fields: "name" } },
  };
  const wish = { ...GOOD, expect: { contains: ["Jo Doe", "Done"], answer: "Mailed jo@shop.example." } };
  const { read, lines, promote } = labelled([[item("jo@shop.example", { steps }), wish]], { config });
  expect((await promote("--passed")).json.not_applied).toMatchObject([
    { reason: "personal_data", expect: { contains: ["[redacted]"] } },
  ]);
  expect(lines()[1].input).toBe("I am [redacted], person1@example.com. Refund 9.");
  expect(lines()[1].expect).toEqual({
    calls: [{ name: "refund", args: { order: 9 } }],
    contains: ["Done"],
    answer: "Mailed person1@example.com.",
  });
  expect(read()).not.toMatch(/jo@|Doe/);
});

test("a correction goes into the new case of its task, or is named with the reason that it did not", async () => {
  const wants = (expect, more = BAD) => ({ ...more, expect });
  const { cwd, lines, promote } = labelled([
    [asks("known", "Where is order 7?"), wants({ contains: ["in transit"] })],
    [asks("first", "Refund 9."), wants({ contains: ["refunded"] })],
    [asks("second", "refund 9."), wants({ forbidden_text: ["voucher"], answer: "It is refunded." })],
    [asks("good", "Cancel 3."), wants({ contains: ["cancelled"] }, GOOD)],
  ]);
  const { not_applied, added } = (await promote()).json;
  expect(lines().map((line) => line.expect)).toEqual([
    undefined,
    { contains: ["refunded"], forbidden_text: ["voucher"] },
  ]);
  expect(not_applied).toEqual([
    { case_id: "old", place: "cases.jsonl:1", reason: "case_exists", expect: { contains: ["in transit"] } },
    { case_id: added[0].id, reason: "answer_unread", expect: { answer: "It is refunded." } },
    { case_id: "good", reason: "no_case", expect: { contains: ["cancelled"] } },
  ]);
  const { stdout } = await tiergate(["promote"], { cwd });
  expect(stdout).toMatch(/old \(cases.jsonl:1\) was not applied.*\{"contains":\["in transit"]}/);
  writeFiles(cwd, {
    "cases.jsonl": jsonl([{ ...lines()[0], expect: { contains: ["in transit"] } }, lines()[1]]),
  });
  expect((await promote()).json.not_applied.map(({ reason }) => reason)).toEqual([
    "answer_unread",
    "no_case",
  ]);
});

test("a reviewed trace is found after a later run has replaced its queue", async () => {
  const { cwd, promote } = labelled([[item("a"), BAD]]);
  const later = { ".tiergate/run/review.jsonl": queueText([item("later")]) };
  await (await startReview(cwd)).stop();
  writeFiles(cwd, later);
  expect((await promote()).json).toMatchObject({ added: [{ input: "Ask a." }], without_trace: 0 });
  const elsewhere = labelled([[item("a"), BAD]], {
    files: { ...later, "old/review.jsonl": queueText([item("a")]) },
  });
  expect((await elsewhere.promote()).json).toMatchObject({ added: [], without_trace: 1 });
  expect((await elsewhere.promote("old")).json.added).toHaveLength(1);
});

test("the lines that were there stay as they were, with their line ends, behind a link", async () => {
  const old = '{ "id": 1,  "input": "Hi" }\r\n\r\n{"id": 2, "input": "Ho"}';
  const { cwd, read, promote } = labelled([[item("a"), BAD]], { files: { "cases.jsonl": old } });
  renameSync(join(cwd, "cases.jsonl"), join(cwd, "real.jsonl"));
  symlinkSync("real.jsonl", join(cwd, "cases.jsonl"));
  const planned = await promote("--dry-run");
  expect(read()).toBe(old);
  await promote();
  expect(read("real.jsonl")).toBe(`${old}\r\n${JSON.stringify(planned.json.added[0])}\r\n`);
  expect(lstatSync(join(cwd, "cases.jsonl")).isSymbolicLink()).toBe(true);
});

test.each([
  [{ cases: ["cases.yml", "promoted.jsonl"] }, [], { json: { file: "promoted.jsonl" } }],
  [{ cases: "*.jsonl" }, [], { json: { file: "cases.jsonl" } }],
  [{ cases: "./set/*.jsonl", promote: { to: "set/new.jsonl" } }, [], { json: { file: "set/new.jsonl" } }],
  [{ cases: "*.jsonl" }, ["--to", "more.jsonl"], { json: { file: "more.jsonl" } }],
  [{ cases: "cases.yml" }, [], { code: 2, stderr: expect.stringContaining("the regression set has none") }],
  [
    {},
    ["--to", "stray.jsonl"],
    { code: 2, stderr: expect.stringContaining("not part of the regression set") },
  ],
  [{ cases: "cases.yml" }, ["--to", "cases.yml"], { code: 2, stderr: expect.stringContaining("as JSONL") }],
])(
  "with %j and %j, new cases go to a file of the regression set or nowhere",
  async (config, flags, outcome) => {
    const { promote } = labelled([[item("a"), BAD]], {
      config,
      files: { "cases.yml": "- { id: y, input: Hi }\n" },
    });
    expect(await promote(...flags)).toMatchObject(outcome);
  },
);

test("promote says what it did, keeping a user's text off the terminal's controls", async () => {
  const { cwd } = labelled([
    [asks("a", "\u001b[2JHi\n::error::x"), BAD],
    [item("b"), GOOD],
  ]);
  const { stdout } = await tiergate(["promote"], { cwd });
  expect(stdout).toMatch(/^Added 1 case to cases.jsonl:\n {2}promoted-\w{8} {2}\uFFFD\[2JHi ::error::x\n/);
  expect(stdout).toContain("Left out 1 trace: labelled as passed");
  expect(stdout).toContain("Nothing is expected yet of promoted-");
  expect((await labelled([[item("a")]]).promote()).stderr).toContain("There are no labels to promote.");
});

const BULKY = jsonl(Array.from({ length: 200 }, (_, id) => ({ id, input: id, padding: "x".repeat(20_000) })));

test("when the disk takes no more, the cases are as they were", async () => {
  const { cwd, read } = labelled([[item("a"), BAD]], { files: { "cases.jsonl": BULKY } });
  const before = readdirSync(cwd);
  const limited = ["-c", 'ulimit -f 2000; exec "$0" "$@"', process.execPath, ...CLI, "promote"];
  const { status, stderr } = spawnSync("sh", limited, { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("cannot be written")]);
  expect(read() === BULKY).toBe(true);
  expect(readdirSync(cwd)).toEqual(before);
});

test("killed as it starts to write, promote leaves the old cases or the new, and can be run again", async () => {
  const { cwd, read, lines, promote } = labelled([[item("a"), BAD]], { files: { "cases.jsonl": BULKY } });
  const added = jsonl((await promote("--dry-run")).json.added);
  const child = spawn(process.execPath, [...CLI, "promote"], { cwd, stdio: "ignore" });
  const watcher = watch(cwd, () => child.kill("SIGKILL"));
  await once(child, "exit");
  watcher.close();
  expect(read().startsWith(BULKY)).toBe(true);
  expect(["", added]).toContain(read().slice(BULKY.length));
  await promote();
  expect(lines()).toHaveLength(201);
});
