import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { APPROVE, BASELINE, pinned, pinnedProject, project, team, traces } from "../../test/action/team.js";
import { labelsIn, post, startReview } from "../../test/review/queues.js";
import { ROOT } from "../../test/support/bundle.js";
import { mockJudge } from "../../test/support/judge.js";
import { serve } from "../../test/support/server.js";
import { jsonl, workspace } from "../../test/support/workspace.js";
import { actRunner, KEY } from "./runner.js";

const WORSE = { "traces.jsonl": traces(20) };
/** Only a trace that differs from the pinned one goes to the judge. */
const REWORDED = { "traces.jsonl": traces().replaceAll("is refunded", "was refunded") };
const MAIN = "refs/heads/main";

/** A judged project whose only workflow is a recipe, as it stands. */
async function using(recipe, more = {}) {
  const judge = await mockJudge();
  const config = { judge: { model: "m", base_url: judge.url }, verify: { outcome: true } };
  const env = { OPENAI_API_KEY: KEY };
  const files = await pinnedProject(config, more, env);
  const workflow = readFileSync(join(ROOT, "examples/workflows", recipe), "utf8");
  const repository = await team({ ...files, [`.github/workflows/${recipe}`]: workflow }, actRunner());
  const repinned = async () => ({
    ...WORSE,
    [BASELINE]: await pinned({ ...project(config), ...WORSE }, env),
  });
  judge.requests.length = 0;
  return { ...repository, judge, repinned };
}

const canBeReviewed = ({ artifacts }) => existsSync(join(artifacts, "tiergate-report/review.jsonl"));

async function expectJobs(running, jobs) {
  const done = await running;
  expect(done.jobs, done.log).toEqual(jobs);
  return done;
}

test("tiergate.yml: a push gets the rules alone, under a name that is not the required one", async () => {
  const { run, judge } = await using("tiergate.yml");
  const { outputs } = await expectJobs(run("push", MAIN, {}), { "tiergate-push": "success" });
  expect(outputs).toMatchObject({ verdict: "pass", stage: "push" });
  expect(judge.requests).toEqual([]);
});

test("tiergate.yml: a pull request passes, and its second run asks the judge nothing", async () => {
  const { open, judge } = await using("tiergate.yml");
  const pull = open(REWORDED);
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  expect(judge.requests).toHaveLength(40);
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  expect(judge.requests).toHaveLength(40);
  expect(pull.comments()).toEqual([expect.stringContaining("✅")]);
});

test("tiergate.yml: the verdict stands where artifacts cannot be uploaded", async () => {
  const pull = (await using("tiergate.yml")).open({ "README.md": "More." });
  const { artifacts } = await expectJobs(pull.check({ env: { STAND_IN_NO_ARTIFACTS: "1" } }), {
    "tiergate-pr": "success",
  });
  expect(existsSync(artifacts)).toBe(false);
});

test("tiergate.yml: a label costs no run of a live agent", async () => {
  let runs = 0;
  const url = await serve((_request, _body, response) => response.end(`Number ${++runs} is refunded.`));
  const workflow = readFileSync(join(ROOT, "examples/workflows/tiergate.yml"), "utf8");
  const files = { ...(await pinnedProject({ agent: { url } })), ".github/workflows/tiergate.yml": workflow };
  const pull = (await team(files, actRunner())).open({ "README.md": "More." });
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  runs = 0;
  pull.label("bug");
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  expect([runs, ...pull.comments()]).toEqual([0, expect.stringContaining("were reused")]);
});

test("tiergate.yml: a worse pull request is blocked, with its comment and report, and in the queue", async () => {
  const pull = (await using("tiergate.yml")).open(WORSE);
  const { outputs, artifacts } = await expectJobs(pull.check(), { "tiergate-pr": "failure" });
  expect(outputs.verdict).toBe("block");
  expect(pull.comments()).toEqual([expect.stringContaining("❌ Blocked")]);
  expect(existsSync(join(artifacts, "tiergate-report/report.html"))).toBe(true);
  const queued = await expectJobs(pull.queue(), { "tiergate-pr": "failure" });
  expect(queued.outputs.verdict).toBe("block");
});

test("tiergate.yml: pinning a worse agent is red, and green with the label, in the queue too", async () => {
  const { open, repinned } = await using("tiergate.yml");
  const pull = open(await repinned());
  await expectJobs(pull.check(), { "tiergate-pr": "failure" });
  expect(pull.comments()).toEqual([expect.stringContaining("pinned again")]);
  pull.label(APPROVE);
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  await expectJobs(pull.queue(), { "tiergate-pr": "success" });
});

test("tiergate.yml: a pull request's artifact is reviewed, and the committed labels change the next comment's risk", async () => {
  let runs = 0;
  const url = await serve((_request, _body, response) => response.end(`Number ${++runs} is refunded.`));
  const workflow = readFileSync(join(ROOT, "examples/workflows/tiergate.yml"), "utf8");
  const files = { ...(await pinnedProject({ agent: { url } })), ".github/workflows/tiergate.yml": workflow };
  const { open, commit } = await team(files, actRunner());
  const pull = open({ "README.md": "More." });
  const { artifacts } = await expectJobs(pull.check(), { "tiergate-pr": "success" });
  const risk = () => /False-pass risk:.*/.exec(pull.comments().join())[0];
  const before = risk();

  const checkout = workspace(files);
  const review = await startReview(checkout, join(artifacts, "tiergate-report"));
  for (let at = 0; at < 12; at++) await post(review.url, `traces/${at}`, { pass: at >= 3, dimensions: {} });
  await review.stop();
  commit("main", { "tiergate.labels/reviewer-a.jsonl": jsonl(await labelsIn(checkout)) });
  // The agent runs again, and none of its answers is one that was labelled.
  pull.push({ "README.md": "Still more." });
  await expectJobs(pull.check(), { "tiergate-pr": "success" });
  console.log(`${before}\n${risk()}`);
  expect([before, risk()]).toEqual([
    expect.stringContaining("False-pass risk: the checks caught"),
    expect.stringMatching(/about \d+ of the \d+ .* \(at most \d+/),
  ]);
});

test("tiergate.yml: a tag is verified", async () => {
  const { run, git } = await using("tiergate.yml");
  git("tag", "v1.0.0");
  const done = await expectJobs(run("push", "refs/tags/v1.0.0", {}), {
    "tiergate-release": "success",
  });
  expect([done.outputs.stage, canBeReviewed(done)]).toEqual(["release", true]);
});

test("release.yml: a good tag is published, and the publishing job of a blocked one does not run", async () => {
  const { run, git, commit } = await using("release.yml");
  git("tag", "v1.0.0");
  git("tag", "v1.1.0", commit("main", WORSE));
  const jobs = { "tiergate-release": "success", publish: "success" };
  expect((await expectJobs(run("push", "refs/tags/v1.0.0", {}), jobs)).gh).toContain("release create v1.0.0");
  const blocked = await expectJobs(run("push", "refs/tags/v1.1.0", {}), { "tiergate-release": "failure" });
  expect([blocked.outputs.verdict, blocked.gh, canBeReviewed(blocked)]).toEqual(["block", "", true]);
});

test("matrix.yml: four shards give one verdict and one comment", async () => {
  const pull = (await using("matrix.yml")).open(WORSE);
  const shards = Object.fromEntries([1, 2, 3, 4].map((n) => [`shard-${n}`, "success"]));
  expect(canBeReviewed(await expectJobs(pull.check(), { ...shards, "tiergate-pr": "failure" }))).toBe(true);
  expect(pull.comments()).toEqual([expect.stringMatching(/❌ Blocked.*40 cases/s)]);
});

test("scheduled.yml: the default branch is judged, and the next run is served from the cache", async () => {
  const { run, judge, commit } = await using("scheduled.yml");
  commit("main", REWORDED);
  for (const _ of [1, 2]) await expectJobs(run("schedule", MAIN, {}), { "tiergate-scheduled": "success" });
  expect(judge.requests).toHaveLength(40);
});

test("patrol.yml: the history is carried from night to night, and a fall opens an issue", async () => {
  const script = "scripts/export-traces.sh";
  const { run, commit, git, github } = await using("patrol.yml", { [script]: "#!/bin/sh\ncat day.jsonl\n" });
  git("update-index", "--chmod=+x", script);
  git("checkout", "--", script);
  const night = (silent, result) => {
    const day = Array.from({ length: 60 }, (_, n) => ({ output: n < silent ? "" : `Done ${github.id()}.` }));
    commit("main", { "day.jsonl": jsonl(day) });
    return expectJobs(run("schedule", MAIN, {}), { "tiergate-patrol": result });
  };
  for (const _ of [1, 2, 3]) await night(1, "success");
  expect(canBeReviewed(await night(40, "failure"))).toBe(true);
  expect(github.issues).toHaveLength(1);
});

test("repin.yml: a new baseline and its recordings are pushed to a branch and proposed", async () => {
  const { run, commit, git } = await using("repin.yml");
  commit("main", {
    ...WORSE,
    "tiergate.yml": `${git("show", "main:tiergate.yml")}\nrecordings: tiergate.recordings\n`,
  });
  await expectJobs(run("workflow_dispatch", MAIN, {}), { pin: "failure" });
  const accepting = run("workflow_dispatch", MAIN, { inputs: { "accept-drop": "true" } });
  const { gh } = await expectJobs(accepting, { pin: "success", propose: "success" });
  expect(gh).toContain("pr create --fill --base main");
  const branch = git("branch", "--list", "--format=%(refname)", "tiergate/pin-*");
  expect(git("diff", "--name-only", "main", branch).split("\n")).toEqual([
    BASELINE,
    "tiergate.recordings/.gitattributes",
    ...Array(40).fill(expect.stringMatching(/^tiergate\.recordings\//)),
  ]);
});

test("repin.yml: a pin that is killed is finished by the next run, which pays only for the other trials", async () => {
  const pidFile = join(workspace(), "pid");
  const agent = { runs: 0, killAt: 0 };
  const url = await serve((_request, _body, response) => {
    // As the runner does at the step's time limit, if the pin does not stop when it is asked to.
    if (++agent.runs === agent.killAt) process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL");
    response.end("It is refunded.");
  });
  const workflow = readFileSync(join(ROOT, "examples/workflows/repin.yml"), "utf8");
  const files = project({ agent: { url, concurrency: 1 }, pin: { trials: 2 } });
  const { run } = await team({ ...files, ".github/workflows/repin.yml": workflow }, actRunner());
  agent.killAt = 61;
  await expectJobs(run("workflow_dispatch", MAIN, {}, { env: { STAND_IN_PID_FILE: pidFile } }), {
    pin: "failure",
  });
  agent.runs = 0;
  await expectJobs(run("workflow_dispatch", MAIN, {}), { pin: "success", propose: "success" });
  expect(agent.runs).toBeLessThanOrEqual(22);
});

test("repin-matrix.yml: four shards give the baseline of a whole pin, and it is proposed", async () => {
  const { run, commit, git, repinned } = await using("repin-matrix.yml");
  commit("main", WORSE);
  const shards = Object.fromEntries([1, 2, 3, 4].map((n) => [`shard-${n}`, "success"]));
  const accepting = run("workflow_dispatch", MAIN, { inputs: { "accept-drop": "true" } });
  expect((await expectJobs(accepting, { ...shards, propose: "success" })).gh).toContain("pr create");
  const branch = git("branch", "--list", "--format=%(refname)", "tiergate/pin-*");
  expect(git("diff", "--name-only", "main", branch)).toBe(BASELINE);
  const traces = (text) => text.match(/"trace_hash":"\w+"/g);
  expect(traces(git("show", `${branch}:${BASELINE}`))).toHaveLength(40);
  expect(traces(git("show", `${branch}:${BASELINE}`))).toEqual(traces((await repinned())[BASELINE]));
});
