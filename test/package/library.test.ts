import { join } from "node:path";
import { expect, it } from "vitest";
import { compare, InputError, pin, run } from "../../src/index.js";
import { team, tracesOf } from "../run/team.js";
import { workspace } from "../support/workspace.js";

it("run gives what the CLI writes, and resolves on a block", async () => {
  const { dir: cwd, read, lines } = team({ files: { "bad.jsonl": tracesOf(40, (n) => ({ good: n > 9 })) } });
  expect(await pin({ cwd })).toMatchObject({ cases: 40, trials: 4 });
  const seen = [];
  const { decisions, ...result } = await run({
    cwd,
    traces: "bad.jsonl",
    onProgress: ({ done }) => seen.push(done),
  });
  expect([result.verdict, seen.at(-1)]).toEqual(["block", 40]);
  expect(result).toEqual(JSON.parse(read(".tiergate/run/result.json")));
  expect(decisions).toEqual(lines(".tiergate/run/decisions.jsonl"));
});

it.each([{ stage: "nightly" }, { stgae: "release" }, { trials: 0 }, { traces: [] }, { config: "none.yml" }])(
  "%j rejects with an InputError",
  async (options) => {
    await expect(run({ cwd: team().dir, ...options })).rejects.toThrow(InputError);
  },
);

it("an aborted run rejects", async () => {
  await expect(run({ cwd: team().dir, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
});

it("compare gates two tables", async () => {
  const table = (passes) =>
    ["case_id,pass", ...Array.from({ length: 30 }, (_, n) => `${n},${n < passes}`)].join("\n");
  const dir = workspace({ "a.csv": table(30), "b.csv": table(20) });
  expect((await compare(join(dir, "a.csv"), join(dir, "b.csv"))).verdict).toBe("block");
});
