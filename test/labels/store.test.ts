import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Labels, mergedRatings, mergeLabels } from "../../src/run/labels.js";
import { appendLabel, readLabels } from "../../src/store/labels.js";
import { host, jsonl, project, workspace } from "../support/workspace.js";
import { label } from "./builders.js";

test("an appended label reads back the same, from a folder that was not there", async () => {
  const file = join(workspace(), "new/a.jsonl");
  const saved = label({ note: "退款 😀\n}", dimensions: { need_satisfaction: 4 } });
  await appendLabel(file, saved);
  expect(await readLabels([file])).toEqual([saved]);
});

test("a line torn at any byte loses no other label", async () => {
  const file = join(workspace(), "a.jsonl");
  await appendLabel(file, label({ note: '退 "}\\', picked: { reason: "random", probability: 1.5e-7 } }));
  const line = readFileSync(file);
  const cuts = Array.from({ length: line.length - 2 }, (_, at) => line.subarray(0, at + 1));
  writeFileSync(file, Buffer.concat([line, ...cuts.flatMap((cut) => [cut, Buffer.from("\n")]), line]));
  expect(await readLabels([file])).toHaveLength(2);
});

test("a label appended after a torn line is kept", async () => {
  const file = join(workspace({ "a.jsonl": `${jsonl([label()])}{"version":1,"case_` }), "a.jsonl");
  await appendLabel(file, label({ trace_hash: "later" }));
  expect((await readLabels([file])).map((each) => each.trace_hash)).toEqual(["hash-1", "later"]);
});

test("labels appended at the same time are all kept", async () => {
  const file = join(workspace(), "a.jsonl");
  await Promise.all(
    Array.from({ length: 20 }, (_, at) => appendLabel(file, label({ trace_hash: `h${at}` }))),
  );
  expect(mergeLabels(await readLabels([file])).size).toBe(20);
});

test.each([
  [
    "a slip within a line",
    jsonl([label()]).replace('"pass":true', '"pass":no'),
    /a.jsonl:1: .*not valid JSON/,
  ],
  ["a merge conflict", `<<<<<<< HEAD\n${jsonl([label()])}`, /a.jsonl:1: .*not a label.*\n.*conflict/],
  ["a label with no reviewer", jsonl([label(), label({ by: undefined })]), /a.jsonl:2: "by" is missing/],
  ["a newer version", jsonl([label({ version: 2 })]), /version 2.*\nUpgrade Tiergate/],
])("%s is an error that gives its place", async (_name, text, message) => {
  await expect(readLabels([join(workspace({ "a.jsonl": text }), "a.jsonl")])).rejects.toThrow(message);
});

test("a reviewer's latest label stands, whatever the order and the time zone", () => {
  const labels = [label({ pass: false, time: "2026-01-10T11:00:00+03:00" }), label()];
  for (const order of [labels, labels.toReversed()]) {
    expect(mergeLabels(order).get("hash-1")).toMatchObject({ pass: true, disputed: false });
  }
});

test("a trace that reviewers disagree on has failed, and its rating is the lower middle one", () => {
  const labels = [
    label({ dimensions: { tone: 5 } }),
    label({ by: "b", pass: false, dimensions: { tone: 2 } }),
  ];
  expect(mergeLabels(labels).get("hash-1")).toMatchObject({ pass: false, disputed: true });
  expect(mergedRatings(labels).get("tone")).toBe(2);
});

test("L3 finds a label by the trace's hash, in any reviewer's file", async () => {
  const dir = workspace({
    "tiergate.labels/a.jsonl": jsonl([label()]),
    "tiergate.labels/b.jsonl": jsonl([label({ by: "reviewer-b", pass: false })]),
  });
  const lookup = await Labels.of(project({}, dir), host());
  expect(lookup.finding("hash-1")).toEqual({ good: false, by: "reviewer-b" });
  expect(lookup.finding("hash-2")).toBeUndefined();
});

test("configured labels may match nothing yet", async () => {
  const config = { verify: { labels: ["labels/*.jsonl", "more.jsonl"] } };
  const lookup = await Labels.of(project(config, workspace()), host());
  expect(lookup.finding("hash-1")).toBeUndefined();
});
