import { relative } from "node:path";
import { expect, test } from "vitest";
import { listFiles } from "../../src/io/globs.js";
import { globInside, pathMatcher } from "../../src/text/glob.js";
import { workspace } from "../support/workspace.js";

const PATHS = [".hidden.jsonl", "_draft.jsonl", "a.jsonl", "more (new)/b.jsonl", "more (new)/c.csv"];

test.each([
  ["*.jsonl", [".hidden.jsonl", "_draft.jsonl", "a.jsonl"]],
  ["[!_.]*.jsonl", ["a.jsonl"]],
  ["**/{a,c}.*", ["a.jsonl", "more (new)/c.csv"]],
  [globInside("more (new)", "*.jsonl"), ["more (new)/b.jsonl"]],
  ["more*", []],
])("the glob %s names the same files on disk and in a list of paths", async (glob, expected) => {
  const dir = workspace(Object.fromEntries(PATHS.map((path) => [path, ""])));
  expect((await listFiles(glob, dir)).map((file) => relative(dir, file))).toEqual(expected);
  expect(PATHS.filter(pathMatcher(glob))).toEqual(expected);
});
