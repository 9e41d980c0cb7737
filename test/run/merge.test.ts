import { expect, it } from "vitest";
import { jsonl } from "../support/workspace.js";
import { casesOf, team, tracesOf } from "./team.js";

async function sharded() {
  const made = team({ config: { verify: { outcome: true } } });
  await made.cli("pin");
  made.write({ "traces.jsonl": tracesOf(40, (n, trial) => ({ good: (n + trial) % 3 !== 0 }), 2) });
  for (const shard of [1, 2, 3, 4]) await made.cli(`run --stage release --shard ${shard}/4 --out s${shard}`);
  return made;
}

it("four shards, merged in any order, give one run's decisions and verdict", async () => {
  const { cli, read } = await sharded();
  const whole = await cli("run --stage release --out result --json");
  const decisions = read("result/decisions.jsonl");
  const merged = await cli("merge s3 s1 s4 s2 --out result --json");
  expect(read("result/decisions.jsonl")).toBe(decisions);
  expect({ ...merged.json, provenance: null }).toEqual({ ...whole.json, provenance: null, merged_shards: 4 });
  expect(merged.code).toBe(1);
});

it("a shard alone never says pass", async () => {
  const { read } = await sharded();
  expect(JSON.parse(read("s1/result.json")).verdict).not.toBe("pass");
});

it("a missing, repeated or mismatched shard is refused", async () => {
  const { cli, write } = await sharded();
  const refusal = async (line) => {
    const { code, stderr } = await cli(line);
    expect(code).toBe(2);
    return stderr;
  };
  expect(await refusal("merge s1 s2 s4")).toContain("Shard 3/4 is missing");
  expect(await refusal("merge s1 s2 s3 s4 s2")).toContain("Shard 2/4 is given twice");
  await cli("run --stage push --shard 4/4 --out other");
  expect(await refusal("merge s1 s2 s3 other")).toContain("another stage");
  write({ "cases.jsonl": jsonl(casesOf(41)) });
  expect(await refusal("merge s1 s2 s3 s4")).toContain("differ in their cases");
});

it.each(["0/4", "5/4", "2", "a/b"])("--shard %s is refused", async (shard) => {
  expect((await team().cli(`run --shard ${shard}`)).code).toBe(2);
});
