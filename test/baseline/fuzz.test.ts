import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { it } from "vitest";
import { decide } from "../../src/cascade/cascade.js";
import { packagePath } from "../../src/io/host.js";
import { pinPolicy } from "../../src/run/pinned.js";
import { readBaseline } from "../../src/store/baseline.js";
import { fuzz, mutatedTexts, mutatedValues } from "../support/fuzz.js";
import { jsonl, workspace } from "../support/workspace.js";

it("any baseline is read and can be replayed, or is refused by name", () => {
  const sample = readFileSync(packagePath("test/fixtures/formats/baseline-1.jsonl"), "utf8");
  const lines = sample
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const file = join(workspace(), "baseline.jsonl");
  const inputs = fc.oneof(
    mutatedTexts([sample]),
    mutatedValues([lines]).map((value) => jsonl([value].flat())),
  );
  return fuzz("baselines", inputs, async (text) => {
    writeFileSync(file, text);
    const { header, cases } = await readBaseline(file);
    for (const { trials } of cases.values())
      for (const evidence of trials) decide(evidence, pinPolicy(header));
  });
});
