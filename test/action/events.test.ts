import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readEvent, stageFor } from "../../src/action/event.js";
import { riskOutput } from "../../src/action/publish.js";
import { config, pinnedProject, project, team, traces } from "./team.js";

const event = (name, ref) => readEvent({ GITHUB_EVENT_NAME: name, GITHUB_REF: ref }, {});

test.each([
  ["push", "refs/heads/v1", "push"],
  ["push", "refs/tags/v1.2", "release"],
  ["push", "refs/tags/nightly", "push"],
  ["pull_request", "refs/pull/1/merge", "pr"],
  ["merge_group", "refs/heads/gh-readonly-queue/main/pr-1-abc", "pr"],
  ["release", "refs/tags/any", "release"],
  ["schedule", "refs/heads/main", "patrol"],
  ["workflow_dispatch", "refs/heads/main", "pr"],
  ["workflow_dispatch", "refs/tags/v1.2", "release"],
])("%s on %s is the stage %s", (name, ref, stage) => {
  expect(stageFor(event(name, ref), ["v*"])).toBe(stage);
});

test("an event with no stage asks for one", () => {
  expect(() => stageFor(event("issue_comment", ""), [])).toThrow("input `stage`");
});

test("the risk output is the higher bound, and unknown where a group has no evidence", () => {
  const group = (let_through, upper) => ({ let_through, bad_among_let_through: upper && { upper } });
  const measured = (passed, deferred) => riskOutput({ state: "measured", passed, deferred });
  expect(measured(group(9, 0.1), group(2, 0.6))).toBe("0.6");
  expect(measured(group(9, 0.1), group(0, null))).toBe("0.1");
  expect(measured(group(9, 0.1), group(2, null))).toBe("unknown");
  expect(riskOutput({ state: "stale" })).toBe("stale");
});

test("a push is gated, sets every output and asks nothing of the API", async () => {
  const { run, github } = await team(await pinnedProject());
  const { code, outputs, summary } = await run("push", "refs/heads/main", {});
  expect(code).toBe(0);
  expect(outputs).toMatchObject({ verdict: "pass", stage: "push", "pass-rate": "1" });
  expect(outputs["false-pass-risk"]).toBe("0");
  expect(existsSync(outputs["report-path"])).toBe(true);
  expect(summary).toContain("✅");
  expect(github.requests).toEqual([]);
});

test("a deleted branch has nothing to gate, not even a config", async () => {
  const { run } = await team({ "README.md": "" });
  const { code, outputs, summary } = await run("push", "refs/heads/main", { deleted: true });
  expect([code, outputs.verdict]).toEqual([0, "not_evaluated"]);
  expect(summary).toContain("deleted");
});

test("pull_request_target is refused with the reason, and leaves the comment to the real check", async () => {
  const { run, open, github } = await team(project());
  const { code, outputs, log } = await run("pull_request_target", "refs/heads/main", open({}).event());
  expect([code, outputs.verdict]).toEqual([2, "error"]);
  expect(log).toMatch(/::error.*the wrong code would be graded/);
  expect(github.requests).toEqual([]);
});

test("a published release is verified whatever its tag, and an inconclusive one fails", async () => {
  const { run, git, commit } = await team(await pinnedProject({ github: { release_tags: "v*" } }));
  git("tag", "nightly", commit("main", { "traces.jsonl": traces(4) }));
  const { code, outputs } = await run("release", "refs/tags/nightly", { action: "published" });
  expect([code, outputs.stage, outputs.verdict]).toEqual([1, "release", "inconclusive"]);
});

test("a tag outside release_tags says that it was not verified", async () => {
  const { run, git } = await team(await pinnedProject({ github: { release_tags: "v*" } }));
  git("tag", "nightly");
  const { outputs, summary } = await run("push", "refs/tags/nightly", {});
  expect(outputs.stage).toBe("push");
  expect(summary).toContain("not verified as a release");
});

test("with none of `paths` changed the check is green and not evaluated, but never at release", async () => {
  const files = await pinnedProject({ paths: ["agent/", "!agent/*.md"] });
  const { open, run, commit, git } = await team({ ...files, "agent/a.py": "", "traces.jsonl": traces(20) });
  const pull = open({ "docs/a.md": "a", "agent/notes.md": "b" });
  const skipped = await pull.check();
  expect([skipped.code, skipped.outputs.verdict]).toEqual([0, "not_evaluated"]);
  expect(skipped.summary).toContain("not evaluated");
  expect(pull.comments()).toEqual([]);

  pull.push({ "agent/deep/prompt.txt": "Be brief." });
  expect((await pull.check({ credentials: false })).outputs.verdict).toBe("block");
  pull.push({ "agent/deep/prompt.txt": null });
  await pull.check();
  expect(pull.comments()).toEqual([expect.stringContaining("not evaluated")]);

  const before = git("rev-parse", "main");
  commit("main", { "docs/b.md": "b" });
  git("tag", "v1");
  const [push, tag] = await Promise.all(
    ["heads/main", "tags/v1"].map((ref) => run("push", `refs/${ref}`, { before })),
  );
  expect([push.outputs.verdict, tag.outputs.verdict]).toEqual(["not_evaluated", "block"]);
});

test.each([
  ["../agent", "not_evaluated"],
  ["agent", "pass"],
  ["../agnet/**", "pass"],
])(
  "`paths` start at the config, and one that matches nothing skips nothing: %s",
  async (pattern, verdict) => {
    const files = Object.entries(await pinnedProject({ paths: [pattern, "!none"] }));
    const { open } = await team({
      ...Object.fromEntries(files.map(([name, text]) => [`evals/${name}`, text])),
      "agent/a.py": "",
    });
    const { outputs, summary } = await open({ "README.md": "a" }).check({
      inputs: { config: "evals/tiergate.yml" },
    });
    expect([outputs.verdict, summary.includes("matches no file")]).toEqual([verdict, verdict === "pass"]);
  },
);

test("the agent's script and the input `traces` count as changed, whatever `paths` says", async () => {
  const files = await pinnedProject({ paths: "prompts" });
  const live = { "tiergate.yml": config({ paths: "prompts", agent: { command: "sh agent.sh" } }) };
  const { open } = await team({ ...files, ...live, "prompts/a": "", "agent.sh": "" });
  const verdictOf = async (changed) =>
    (await open(changed).check({ inputs: { traces: "trac*.jsonl" } })).outputs.verdict;
  expect(await verdictOf({ "agent.sh": "true" })).toBe("pass");
  expect(await verdictOf({ "traces.jsonl": traces(20) })).toBe("block");
});

test("in the queue, a change to the docs is evaluated if one ahead of it changes the agent", async () => {
  const { open, commit, run } = await team(await pinnedProject({ paths: "agent" }, { "agent/a.py": "" }));
  expect((await open({ "README.md": "a" }).queue()).outputs.verdict).toBe("not_evaluated");
  const base_sha = commit("ahead", { "traces.jsonl": traces(20) }, "main");
  const revision = commit("behind", { "README.md": "a" }, "ahead");
  const ref = `refs/heads/gh-readonly-queue/main/pr-1-${base_sha}`;
  const payload = { merge_group: { base_sha, base_ref: "refs/heads/main" } };
  expect((await run("merge_group", ref, payload, { revision })).outputs.verdict).toBe("block");
});

test("a pull request cannot set `paths` or report_only for itself", async () => {
  const { open } = await team(await pinnedProject());
  const pull = open({ "tiergate.yml": config({ paths: "none/**", github: { report_only: true } }) });
  const { code, result } = await pull.check();
  expect(code).toBe(1);
  expect(result().bar.changes).toHaveLength(2);
});

test("report_only tells of a block and fails nothing", async () => {
  const { open } = await team(await pinnedProject({ github: { report_only: true } }));
  const pull = open({ "traces.jsonl": traces(20) });
  const { code, outputs, commands } = await pull.check();
  expect([code, outputs.verdict]).toEqual([0, "block"]);
  for (const name of ["report.html", "comment.md"])
    expect(readFileSync(join(dirname(outputs["report-path"]), name), "utf8")).toContain("set to report only");
  expect(commands.filter((line) => line.startsWith("::error"))).toEqual([]);
  expect(pull.comments()).toEqual([expect.stringContaining("set to report only: this check still passes")]);
});

test("a push that changes the agent and not its committed traces is an error, in a clone of depth 1", async () => {
  const { commit, run, git } = await team(await pinnedProject({}, { "agent.py": "a" }));
  const before = git("rev-parse", "main");
  commit("main", { "agent.py": "b" });
  const { code, summary } = await run("push", "refs/heads/main", { before }, { records: false });
  expect([code, summary]).toEqual([2, expect.stringContaining("`agent.py`")]);
});
