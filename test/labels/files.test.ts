import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { reviewerFile } from "../../src/commands/review/labels.js";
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

test("labels are never written where the project would not read them", () => {
  const own = project({ verify: { labels: "labels/team-*.jsonl" } }, workspace());
  expect(() => reviewerFile("a", own)).toThrow("names no place for a new file");
});
