// Labels that are committed count at the next run, though none of their conversations comes up again.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { DIMENSIONS, judgedProject } from "../calibration/judged.js";
import { labelsIn, post, startReview } from "../review/queues.js";
import { tiergate } from "../support/cli.js";
import { jsonl, writeFiles } from "../support/workspace.js";

const ALL = { verify: undefined, review: { shares: { random: 1 } } };
const rating = (at) => 3 + (at % 3);
/** The judge rates the cases 3, 4 and 5 in turn. `day` makes every conversation a new one. */
const answers = (day) => (at) => ({
  output: `On day ${day}, case ${at} deserves ${String(rating(at)).repeat(4)}.`,
});
const ratedAs = (value) => Object.fromEntries(DIMENSIONS.map((name) => [name, value]));
const agreeing = (at) => ({ pass: true, dimensions: ratedAs(rating(at)) });

async function afterFirstRun(config = ALL) {
  const project = await judgedProject(config, answers(1));
  await project.cli("pin");
  const first = await project.json("run");
  const next = (...flags) => {
    project.record(answers(2));
    return project.json("run", ...flags);
  };
  return { project, first, next };
}

/** Gives each queued trace the answer that `of` has for its case's number. */
async function label({ dir, read }, of, ...flags) {
  const items = read(".tiergate/run/review.jsonl").trim().split("\n").slice(1);
  const { url, stop } = await startReview(dir, ...flags);
  for (const [position, line] of items.entries()) {
    const answer = of(Number(JSON.parse(line).decided.case_id.slice("case-".length)));
    expect((await post(url, `traces/${position}`, answer)).status).toBe(200);
  }
  return (await stop()).json;
}

test("they give the false-pass risk and the judge's standing, on any machine and with no further command", async () => {
  const { project, first, next } = await afterFirstRun();
  expect([first.false_pass.state, first.judge_standing.state]).toEqual(["unknown", "never_checked"]);
  await label(project, (at) => ({ ...agreeing(at), pass: at % 6 !== 2 }), "--blind");
  rmSync(join(project.dir, ".tiergate"), { recursive: true });

  const { false_pass, judge_standing, notes } = await next();
  const passed = false_pass.passed.let_through;
  expect(false_pass).toMatchObject({
    state: "measured",
    source: "labels",
    passed: { bad_among_let_through: { estimate: 7 / passed, traces: passed } },
  });
  expect(judge_standing).toMatchObject({ state: "trusted", kappa: 1 });
  expect(notes.join()).not.toMatch(/leaves out|no standing/);
  expect(await project.json("agree", "--no-record")).toMatchObject({ items: 40, standing: { kappa: 1 } });

  const atPush = await project.json("run", "--stage", "push");
  expect(atPush.false_pass.state).toBe("unknown");
  expect(atPush.notes.join()).toContain("leaves out 40 labels: they were given on a run with other tiers");
});

test("confirming the judge's ratings gives it no standing, and the run says how far the blind ones go", async () => {
  const { project, next } = await afterFirstRun();
  await label(project, agreeing);
  const { judge_standing, notes } = await next();
  expect(judge_standing).toEqual({ state: "never_checked" });
  expect(notes.join()).toMatch(
    /no standing yet: it takes 30 .* has 20\. .*20 rated with the judge's scores in view/,
  );
  expect((await project.json("agree")).standing.state).toBe("undetermined");
});

test("blind ratings that contradict the judge make it advisory, over an older record that trusts it", async () => {
  const { project, first, next } = await afterFirstRun();
  const { judge_fingerprint } = first.provenance;
  const record = {
    version: 1,
    state: "trusted",
    kappa: 1,
    judge_model: "judge-1",
    dimensions: [],
    judge_fingerprint,
  };
  writeFiles(project.dir, {
    "tiergate.agreement.json": JSON.stringify({ ...record, time: "2020-01-01T00:00:00Z" }),
  });
  await label(project, (at) => ({ pass: true, dimensions: ratedAs(8 - rating(at)) }), "--blind");
  expect(await next()).toMatchObject({ judge_standing: { state: "unusable" }, counts: { pass: 0 } });
});

test("under another judge they stop counting, with the cause, until a run that has their traces is opened", async () => {
  const { project, next } = await afterFirstRun();
  await label(project, agreeing, "--blind");
  project.configure({ model: "judge-2" });
  await project.cli("pin", "--accept-drop");
  const changed = await next();
  expect([changed.false_pass.state, changed.judge_standing.state]).toEqual(["unknown", "never_checked"]);
  expect(changed.notes.join()).toContain("leaves out 40 labels: the judge changed after they were given");

  project.record(answers(1));
  await project.cli("run");
  expect((await (await startReview(project.dir)).stop()).json.warnings.join()).toContain(
    "already labelled 40",
  );
  expect(await next()).toMatchObject({
    false_pass: { source: "labels" },
    judge_standing: { state: "trusted" },
  });
});

test("a team with no judge gets a measured risk with the usual settings, at a push too", async () => {
  const project = await judgedProject(ALL, answers(1));
  writeFiles(project.dir, { "tiergate.yml": "cases: cases.jsonl\nagent: { traces: traces.jsonl }\n" });
  await project.cli("pin");
  expect((await project.json("run")).false_pass.state).toBe("unknown");
  const { saved } = await label(project, (at) => ({ pass: at >= 10, dimensions: {} }));
  const bad = (await labelsIn(project.dir)).filter(({ pass }) => !pass).length;
  expect([saved > 10, bad > 0]).toEqual([true, true]);
  project.record(answers(2));
  for (const stage of ["pr", "push"]) {
    expect((await project.json("run", "--stage", stage)).false_pass).toMatchObject({
      source: "labels",
      passed: { let_through: 40, bad_among_let_through: { estimate: bad / saved, cases: saved } },
    });
  }
});

test("labels of chosen cases, or of an earlier release, are named as left out", async () => {
  const { project, next } = await afterFirstRun();
  await project.cli("run", "--case", "case-1", "case-2");
  await label(project, agreeing);
  const [chosen, { found, ...old }] = await labelsIn(project.dir);
  writeFiles(project.dir, { "tiergate.labels/reviewer-a.jsonl": jsonl([chosen, old]) });
  const { false_pass, notes } = await next();
  expect(false_pass.state).toBe("unknown");
  expect(notes.join()).toMatch(
    /1 label: they are no random sample.*1 label: they do not record what their run found/,
  );
});

test("a download opens as a zip or as a folder, in a checkout with another rubric, and holds no secret", async () => {
  const secret = "sk-shop-0123456789abcdef";
  const project = await judgedProject(ALL, (at) => ({ output: `Key ${secret} for ${at} deserves 5555.` }));
  await tiergate(["run"], { cwd: project.dir, env: { SHOP_API_KEY: secret } });
  const names = ["report.html", "result.json", "decisions.jsonl", "review.jsonl"];
  const files = Object.fromEntries(names.map((name) => [name, project.read(`.tiergate/run/${name}`)]));
  expect(Object.values(files).join()).not.toContain(secret);
  const zip = (name, entries) =>
    writeFileSync(
      join(project.dir, name),
      zipSync(Object.fromEntries(entries.map(([path, text]) => [path, Buffer.from(text)]))),
    );
  const under = (folder) => Object.entries(files).map(([name, text]) => [folder + name, text]);
  zip("github.zip", under(""));
  zip("gitlab.zip", under(".tiergate/run/"));
  zip("two.zip", [...under("a/"), ...under("b/")]);
  zip("report.zip", under("").slice(0, 1));
  zip("cut.zip", [["review.jsonl", files["review.jsonl"].replace(/.*\n$/, "")]]);
  writeFileSync(
    join(project.dir, "half.zip"),
    readFileSync(join(project.dir, "github.zip")).subarray(0, 2000),
  );
  writeFiles(project.dir, Object.fromEntries(under("downloads/tiergate-report/")));
  rmSync(join(project.dir, ".tiergate"), { recursive: true });
  project.configure({ rubric: "tool-use" });

  for (const [at, path] of ["github.zip", "gitlab.zip", "downloads", "downloads/tiergate-report"].entries()) {
    expect(await project.json("review", path, "--export", `${at}.csv`)).toMatchObject({
      traces: 40,
      warnings: [],
    });
    expect(project.read(`${at}.csv`)).toContain("rate_information_faithfulness");
  }
  expect((await project.json("health", ".tiergate/reviewed")).traces).toBe(40);
  for (const [path, cause] of [
    ["two.zip", /more than one review queue/],
    ["report.zip", /report\.zip: There is no review queue.*only report\.html/s],
    ["cut.zip", /cut\.zip\/review\.jsonl: .*not whole/],
    ["half.zip", /half\.zip: This file is not a zip/],
  ])
    expect(await project.cli("review", path)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(cause),
    });
});
