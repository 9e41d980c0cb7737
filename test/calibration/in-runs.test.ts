import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/workspace.js";
import { judgedProject, lenient, unwrapped } from "./judged.js";

const FILE = "tiergate.calibration.json";

async function calibrated(config, traceOf) {
  const project = await judgedProject(config, traceOf);
  await project.cli("pin");
  return { project, fitted: await project.json("calibrate", "--false-pass", "0.2") };
}

describe("a calibration from the baseline", () => {
  it("stops the false passes that the configured thresholds let through", async () => {
    const project = await judgedProject();
    await project.cli("pin");
    expect((await project.json("run")).counts).toMatchObject({ pass: 40, reject: 0 });

    const fitted = await project.json("calibrate", "--false-pass", "0.2");
    expect(fitted).toMatchObject({ accept: 0.95, reject: 0.9499, saved: { state: "written", file: FILE } });
    expect(fitted.change.old).toMatchObject({ from: "config", accept: 0.8, passed_among_bad: 1 });
    expect(fitted.change.new).toMatchObject({ passed_among_bad: 0, passed_among_good: 1 });

    const run = await project.json("run");
    expect(run).toMatchObject({ counts: { pass: 20, reject: 20 }, warnings: [] });
    expect(run.provenance.thresholds).toMatchObject({ accept: 0.95, reject: 0.9499 });
    expect(run.false_pass).toMatchObject({ state: "measured", source: "calibration", verified_traces: 40 });
  });

  it("lets L2 pass nothing where bad traces score as well as good ones, and names them", async () => {
    const { project, fitted } = await calibrated({}, (at) => ({ ...lenient(at), ratings: "5555" }));
    expect(fitted).toMatchObject({ accept: null, overlap: true, uncaught: { count: 20 } });
    expect(fitted.uncaught.traces[0].case_id).toBe("case-1");
    const run = await project.json("run");
    expect(run.counts).toMatchObject({ pass: 0, defer: 40 });
    expect(run.warnings.join()).toContain("the judge passes nothing by itself");
  });

  it("leaves out the traces that a veto rejected, which no threshold touches", async () => {
    const vetoed = (at) => (at % 4 === 1 ? { good: false, ratings: "5515" } : lenient(at));
    const { fitted } = await calibrated({}, vetoed);
    expect(fitted.evidence).toMatchObject({ good: 20, bad: 10, critical: { good: 0, bad: 10 } });
    expect(fitted.fit.accept).toMatchObject({ state: "too_few", more_cases: 4 });
  });
});

describe("a calibration is stale", () => {
  it.each([
    ["the judge", { model: "judge-2" }],
    ["the checks", { checks: { read_only_tools: ["get_*"] } }],
  ])("once %s changed, and the configured thresholds apply again", async (what, change) => {
    const { project } = await calibrated();
    project.configure(change);
    await project.cli("pin");
    const run = await project.json("run");
    expect(run.warnings.join()).toContain(`The calibration is stale: ${what} changed`);
    expect(run.provenance.thresholds).toMatchObject({ accept: 0.8, reject: 0.4 });
    expect(run.false_pass).toMatchObject({ state: "measured", source: "baseline" });
  });

  it("only in its false-pass risk once the agent's model changed", async () => {
    const { project } = await calibrated({}, (at) => ({ ...lenient(at), model: "small" }));
    project.record((at) => ({ ...lenient(at), model: "large" }));
    const run = await project.json("run");
    expect(run.provenance.thresholds.accept).toBe(0.95);
    expect(run.false_pass).toMatchObject({ state: "stale", changed: ["the agent's model"] });
  });

  it("once the judge changed, also where it came from a table", async () => {
    const project = await judgedProject();
    const rows = Array.from({ length: 40 }, (_, at) => `c${at},${at % 2 ? "0.9,false" : "1,true"}\n`);
    writeFiles(project.dir, { "scores.csv": `case_id,confidence,pass\n${rows.join("")}` });
    await project.cli("calibrate", "scores.csv", "--false-pass", "0.2");
    expect((await project.json("run")).provenance.thresholds.accept).toBe(0.95);
    project.configure({ model: "judge-2" });
    expect((await project.json("run")).warnings.join()).toContain("stale: the judge changed");
  });
});

describe("drift", () => {
  /** A confidence of 0.98, which is outside the usual band around 0.95. */
  const slower = (drifting) => (at) =>
    at < drifting && at % 2 === 0 ? { good: true, ratings: "5455" } : lenient(at);

  it("widens the band, so that traces near a threshold go to L3", async () => {
    const { project } = await calibrated({ stages: { pr: { max_tier: "L3" } } });
    project.record(slower(40));
    const run = await project.json("run");
    expect(run.warnings.join()).toMatch(/^Drift: .*widened from 0.02 to 0.04/);
    expect(run.provenance.thresholds.band).toBe(0.04);
    expect(project.decisions()[0]).toMatchObject({ early: { reason: "near_threshold" }, reason: "verified" });
  });

  it("is not found in a few traces that moved", async () => {
    const { project } = await calibrated({ stages: { pr: { max_tier: "L3" } } });
    project.record(slower(6));
    expect((await project.json("run")).warnings).toEqual([]);
    expect(project.decisions()[0]).toMatchObject({ confidence: 0.98, reason: "confidence_high" });
  });
});

describe("a calibration from labels", () => {
  async function labelled(of) {
    const project = await judgedProject({ verify: undefined });
    await project.cli("run");
    project.label(of);
    const calibrate = (...more) => project.json("calibrate", ".tiergate/run", "--false-pass", "0.2", ...more);
    return { project, calibrate };
  }
  const picked = { reason: "random", probability: 0.8 };

  it("needs no conversion, and says what having no L3 means", async () => {
    const { calibrate } = await labelled((at) => ({ pass: lenient(at).good }));
    const fitted = await calibrate();
    expect(fitted).toMatchObject({ accept: 0.95, band: 0, evidence: { traces: 40, weighted: false } });
    expect(fitted.warnings.join()).toContain("The config has no `verify`");
  });

  it("follows a window of days or of labels", async () => {
    const time = (at) => (at < 8 ? "2025-06-01T00:00:00Z" : `2026-01-14T12:${10 + at}:00Z`);
    const { calibrate } = await labelled((at) => ({ pass: lenient(at).good, picked, time: time(at) }));
    expect((await calibrate()).evidence.traces).toBe(40);
    expect((await calibrate("--window", "30d")).evidence).toMatchObject({ traces: 32, weighted: true });
    expect((await calibrate("--window", "20")).evidence.traces).toBe(20);
  });

  it("rests on no labels that a reviewer chose, and writes nothing", async () => {
    const { project } = await labelled((at) => at < 30 && { pass: lenient(at).good });
    const { stdout } = await project.cli("calibrate", ".tiergate/run");
    expect(unwrapped(stdout)).toMatch(
      /There is nothing to fit.*no random sample of those that the judge let through/,
    );
    expect(project.has(FILE)).toBe(false);
  });

  it("refuses to pool the runs of two judges", async () => {
    const project = await judgedProject();
    await project.cli("pin");
    project.configure({ model: "judge-2" });
    await project.cli("run", "--stage", "release");
    const { code, stderr } = await project.cli("calibrate", "tiergate.baseline.jsonl", ".tiergate/run");
    expect([code, stderr]).toEqual([2, expect.stringContaining("scored by different judges")]);
  });
});

describe("the report of a calibration", () => {
  it("says that patrol's history restarts, only where the thresholds change", async () => {
    const project = await judgedProject();
    await project.cli("pin");
    const report = async () => unwrapped((await project.cli("calibrate", "--false-pass", "0.2")).stdout);
    expect(await report()).toContain("patrol's history restarts");
    expect(await report()).toMatch(/^(?!.*patrol).*Wrote/);
  });

  it("counts labels as they are, and calls weighted tables estimates", async () => {
    const vetoed = (at) => (at % 4 === 1 ? { good: false, ratings: "5515" } : lenient(at));
    const project = await judgedProject({ verify: undefined }, vetoed);
    await project.cli("run");
    project.label(
      (at) => at < 32 && { pass: vetoed(at).good, picked: { reason: "random", probability: 0.8 } },
    );
    expect(unwrapped((await project.cli("calibrate", ".tiergate/run")).stdout)).toMatch(
      /\(16 good, 8 bad\).*Not counted: 0 good and 8 bad.*bad traces, estimated for all traces/,
    );
  });
});

describe("a reviewed run that a later run replaced", () => {
  const KEPT = ".tiergate/reviewed";
  const ratings = (at) => ({ need_satisfaction: lenient(at).good ? 5 : 2 });

  async function reviewed() {
    const project = await judgedProject({ verify: undefined, review: { shares: { random: 0.5 } } });
    await project.cli("run");
    await project.cli("review", "--export", "queue.csv");
    const picked = { reason: "random", probability: 0.8 };
    project.label((at) => at < 32 && { pass: lenient(at).good, dimensions: ratings(at), picked });
    const fitOf = (...inputs) => project.json("calibrate", ...inputs, "--false-pass", "0.2", "--dry-run");
    return { project, fitOf };
  }

  it("gives the same agreement and thresholds from its kept copy, named or not", async () => {
    const { project, fitOf } = await reviewed();
    const [{ fit, confusion }, { dimensions }] = [
      await fitOf(".tiergate/run"),
      await project.json("agree", ".tiergate/run"),
    ];
    expect(fit.accept.state).toBe("found");
    expect(await fitOf(".tiergate/run", KEPT)).toMatchObject({ fit, confusion });
    await project.cli("run", "--stage", "push");
    for (const inputs of [[], [KEPT]]) {
      expect(await fitOf(...inputs)).toMatchObject({ fit, confusion });
      expect(await project.json("agree", ...inputs)).toMatchObject({ items: 32, dimensions });
    }
    expect((await project.cli("agree", ".tiergate/run")).stderr).toContain(`Name ${KEPT}`);
    expect((await fitOf(".tiergate/run")).warnings.join()).toContain(`name ${KEPT}`);
  });

  it("is not pooled with a later judge's", async () => {
    const { project } = await reviewed();
    project.configure({ model: "judge-2" });
    project.record((at) => ({ ...lenient(at), ...(at >= 10 && { ratings: "3333" }) }));
    await project.cli("run");
    await project.cli("review", "--export", "later.csv");
    for (const name of readdirSync(join(project.dir, KEPT)).filter((each) => each !== ".gitignore")) {
      const result = JSON.parse(project.read(`${KEPT}/${name}/result.json`));
      if (result.provenance.judge_model === "judge-1") result.provenance.time = "2020-01-01T00:00:00Z";
      writeFiles(project.dir, { [`${KEPT}/${name}/result.json`]: JSON.stringify(result) });
    }
    expect(await project.json("agree")).toMatchObject({ items: 10, judge: { model: "judge-2" } });
  });
});
