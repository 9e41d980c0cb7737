import { describe, expect, it } from "vitest";
import { judgedProject } from "../calibration/judged.js";
import { casesOf, reworded, team, tracesOf } from "../run/team.js";
import { jsonl, writeFiles } from "../support/workspace.js";
import { label } from "./builders.js";

const unknown = () => ({ outcome: undefined });
const failing = (bad) => (n) => ({ outcome: n >= bad });

/** A team with no judge and no `verify`, whose one pinned trial of each case is `pinned`. */
async function pinnedTeam(pinned, files) {
  const made = team({ files: { "traces.jsonl": tracesOf(40, pinned), ...files } });
  await made.cli("pin");
  const run = async (traces, stage = "pr") => {
    made.write({ "traces.jsonl": traces });
    return (await made.cli(`run --stage ${stage} --json`)).json;
  };
  return { ...made, run };
}

describe("an outcome", () => {
  it.each(["push", "pr", "release"])("that turns false blocks at %s, with no `verify`", async (stage) => {
    const { run } = await pinnedTeam();
    expect(await run(tracesOf(40, failing(20)), stage)).toMatchObject({
      verdict: "block",
      counts: { reject: 20 },
    });
  });

  it("that was false in the baseline too is no drop, and leaves no risk", async () => {
    const { run } = await pinnedTeam(failing(20));
    expect(await run(tracesOf(40, failing(20)))).toMatchObject({
      verdict: "pass",
      counts: { reject: 20 },
      false_pass: { state: "verified" },
    });
  });

  it("that the baseline lacks is counted, stops a release if it is false often, and blocks if hardly any is good", async () => {
    const { run } = await pinnedTeam(unknown);
    const pr = await run(tracesOf(40, failing(24)));
    expect(pr).toMatchObject({ verdict: "inconclusive", exit_code: 0, counts: { reject: 24 } });
    const few = await run(tracesOf(40, failing(9)), "release");
    expect([few.exit_code, few.warnings.join()]).toEqual([0, expect.stringContaining("9 of 40")]);
    const many = await run(tracesOf(40, failing(10)), "release");
    expect(many).toMatchObject({ verdict: "inconclusive", exit_code: 1 });
    expect((await run(tracesOf(40, failing(40)))).grounds[0]).toMatchObject({
      verdict: "block",
      code: "known_bad",
    });
  });

  it("that only the baseline has hides no drop", async () => {
    const { run } = await pinnedTeam(failing(20));
    expect((await run(tracesOf(40, (n) => ({ good: n >= 20, outcome: undefined })))).verdict).toBe("block");
  });

  it("fails a must_pass case, whatever the baseline knows", async () => {
    const { run } = await pinnedTeam(unknown, {
      "cases.jsonl": jsonl(casesOf(40, (n) => ({ must_pass: n === 0 }))),
    });
    expect((await run(tracesOf(40, failing(1)))).grounds[0].code).toBe("must_pass");
  });
});

describe("labels in the usual folder", () => {
  /** Labels the first `count` of `traces` as bad. A label of each case makes a run give its hashes. */
  async function fail({ run, write, lines }, traces, count) {
    const file = "tiergate.labels/ann.jsonl";
    write({ [file]: jsonl(casesOf(40).map(({ id }) => label({ case_id: id, trace_hash: id }))) });
    await run(traces);
    const decisions = lines(".tiergate/run/decisions.jsonl").slice(0, count);
    write({
      [file]: jsonl(decisions.map(({ case_id, trace_hash }) => label({ case_id, trace_hash, pass: false }))),
    });
  }

  it.each([
    [40, "block", 1],
    [15, "inconclusive", 0],
    [1, "pass", 0],
  ])("that fail %i of 40 new traces give %s", async (count, verdict, exit_code) => {
    const made = await pinnedTeam(unknown);
    await fail(made, reworded(40, unknown), count);
    expect(await made.run(reworded(40, unknown), "push")).toMatchObject({
      verdict,
      exit_code,
      counts: { reject: count },
    });
  });

  it("count on both sides, and only their cases are hashed", async () => {
    const made = await pinnedTeam(unknown);
    await fail(made, tracesOf(40, unknown), 15);
    await made.cli("pin");
    const { verdict, metrics } = await made.run(tracesOf(40, unknown), "push");
    expect([verdict, metrics[0].comparison.baseline]).toEqual(["pass", 25 / 40]);
    expect(made.lines(".tiergate/run/decisions.jsonl").filter(({ trace_hash }) => trace_hash)).toHaveLength(
      15,
    );
  });
});

describe("a judge's veto", () => {
  const inventing = (at) => ({ good: true, outcome: true, ratings: at < 12 ? "5515" : "5555" });

  it("stands against a good outcome, and once the judge is unusable the risk is stale", async () => {
    const project = await judgedProject({ verify: { outcome: true } }, () => inventing(12));
    await project.cli("pin");
    project.record(inventing);
    const { verdict, provenance } = await project.json("run");
    expect(verdict).toBe("block");
    const { judge_model, judge_fingerprint, time } = provenance;
    const standing = {
      version: 1,
      state: "unusable",
      kappa: 0.1,
      judge_model,
      judge_fingerprint,
      time,
      dimensions: [],
    };
    writeFiles(project.dir, { "tiergate.agreement.json": JSON.stringify(standing) });
    expect((await project.json("run")).false_pass).toMatchObject({
      state: "stale",
      changed: ["the judge's standing"],
    });
  });
});
