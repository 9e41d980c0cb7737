import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { LabelBook, reviewerFile } from "../../src/commands/review/labels.js";
import { labelFiles } from "../../src/run/labels.js";
import { appendLabel, readLabels } from "../../src/store/labels.js";
import { ROOT } from "../support/bundle.js";
import { project, workspace } from "../support/workspace.js";
import { label } from "./builders.js";

test("labels of version 1 open whole", async () => {
  const sample = join(ROOT, "test/fixtures/formats/labels.v1.jsonl");
  const lines = readFileSync(sample, "utf8").trim().split("\n");
  expect(lines).toHaveLength(2);
  expect(await readLabels([sample])).toEqual(lines.map((line) => JSON.parse(line)));
});

test.each([
  [undefined, "Reviewer A", "tiergate.labels/reviewer-a.jsonl"],
  [undefined, "../../up", "tiergate.labels/up.jsonl"],
  [undefined, "???", "tiergate.labels/reviewer.jsonl"],
  ["eval/labels", "a", "eval/labels/a.jsonl"],
  ["eval/**/*.jsonl", "a", "eval/a.jsonl"],
  ["all.jsonl", "a", "all.jsonl"],
  [["old.jsonl", "labels"], "a", "labels/a.jsonl"],
])("with verify.labels as %j, the labels of %s go to %s, and are read back", async (labels, by, path) => {
  const own = project(labels && { verify: { labels } }, workspace());
  const file = reviewerFile(by, own);
  await appendLabel(file, label({ by }));
  expect(relative(own.dir, file)).toBe(path);
  expect(await labelFiles(own, own.dir)).toEqual([file]);
});

test("every file in the folder is read, whatever its ending, but for notes and hidden files", async () => {
  const names = ["a.ndjson", "ann.JSONL", "b.jsonl.txt", "team/c.jsonl"];
  const files = Object.fromEntries(
    names.map((by) => [`tiergate.labels/${by}`, JSON.stringify(label({ by }))]),
  );
  const own = project(
    {},
    workspace({ ...files, "tiergate.labels/README.md": "Ours.", "tiergate.labels/.DS_Store": "x" }),
  );
  expect((await readLabels(await labelFiles(own, own.dir))).map(({ by }) => by)).toEqual(names);
});

test("a file in the folder that holds no labels is an error", async () => {
  const own = project({}, workspace({ "tiergate.labels/ann.csv": "key,pass\nshown-1-2,no\n" }));
  await expect(readLabels(await labelFiles(own, own.dir))).rejects.toThrow(/ann\.csv:1: .*not a label/);
});

test.each(["l/*.jsonl", "l/**/*.{jsonl,csv}", "l/a*.Jsonl"])(
  "the glob %s takes an ending in any case",
  async (labels) => {
    const own = project({ verify: { labels } }, workspace({ "l/ann.JSONL": "", "l/ann.md": "" }));
    expect(await labelFiles(own, own.dir)).toEqual([join(own.dir, "l/ann.JSONL")]);
  },
);

test("a note is saved without a customer's address", async () => {
  const own = project({}, workspace());
  const book = await LabelBook.open(own);
  const noted = label({ note: "It wrote to kim@shop.test twice." });
  expect([await book.add(noted), await book.add(noted)]).toEqual([true, false]);
  const [saved] = await readLabels(await labelFiles(own, own.dir));
  expect(saved.note).toBe("It wrote to person1@example.com twice.");
});

test("labels are never written where the project would not read them", () => {
  const own = project({ verify: { labels: "labels/team-*.jsonl" } }, workspace());
  expect(() => reviewerFile("a", own)).toThrow("names no place for a new file");
});
