// Tiergate inside vitest. In a real project the baseline is pinned once and committed.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pin, run } from "tiergate";
import { beforeAll, expect, test } from "vitest";

const scratch = mkdtempSync(join(tmpdir(), "gate-"));
const options = {
  config: join(import.meta.dirname, "tiergate.yml"),
  baseline: join(scratch, "baseline.jsonl"),
  cwd: scratch,
};

beforeAll(() => pin(options));

test("the agent is no worse than its baseline", async () => {
  const result = await run(options);
  expect(result.exit_code, result.reasons.join("\n")).toBe(0);
});

test("a check of our own blocks an agent that forgets the unit", async () => {
  const result = await run({ ...options, env: { ...process.env, UNIT: "" } });
  expect(result.verdict).toBe("block");
  expect(result.decisions[0].signals).toContainEqual(
    expect.objectContaining({ name: "has_unit", passed: false }),
  );
});
