import { describe, expect, test } from "vitest";
import { config, pinnedProject, team, traces } from "./team.js";

const WORSE = { "traces.jsonl": traces(20) };
const refused = (words) => ({ code: 2, summary: expect.stringContaining(words) });
const SERVER_DOWN = { match: /^GIT/, status: 503 };

describe.each([
  ["stored credentials", {}],
  ["the token alone", { credentials: false, depth: 2 }],
])("with %s", (_, checkout) => {
  test("a test merge of the previous head is an error", async () => {
    const pull = (await team(await pinnedProject())).open({ "README.md": "a" });
    const revision = pull.merged();
    pull.push(WORSE);
    expect(await pull.check({ ...checkout, revision })).toMatchObject(refused("pull request's head is"));
  });

  test.each([
    ["ahead of the old one", (commit) => commit("stable", WORSE, "main")],
    ["behind the old one", (_, git) => git("branch", "stable", "main~")],
  ])("a test merge from before the base became a branch %s is an error", async (_, makeBranch) => {
    const { open, commit, git } = await team(await pinnedProject());
    commit("main", { "a.md": "a" });
    const pull = open({ "README.md": "a" });
    const revision = pull.merged();
    makeBranch(commit, git);
    pull.retarget("stable");
    expect(await pull.check({ ...checkout, revision })).toMatchObject(refused("aimed at the branch stable"));
    // A later event no longer tells of the edit, and by then the branch has moved on.
    commit("stable", { "b.md": "b" });
    pull.label("bug");
    expect(await pull.check({ ...checkout, revision })).toMatchObject(refused("aimed at the branch stable"));
  });
});

test("a stale merge does not pass because the server is down", async () => {
  const { open, github, commit } = await team(await pinnedProject());
  const pull = open({ "README.md": "a" });
  const options = { revision: pull.merged(), credentials: false, depth: 2 };
  github.faults.push(SERVER_DOWN);
  commit("stable", WORSE, "main");
  pull.retarget("stable");
  expect(await pull.check(options)).toMatchObject(refused("aimed at the branch stable"));
  pull.label("bug");
  expect((await pull.check(options)).summary).toContain("could not be confirmed");
  pull.push(WORSE);
  expect(await pull.check(options)).toMatchObject(refused("pull request's head is"));
});

test("a merge that is newer than the event, on a base that has moved on since, is gated without a word", async () => {
  const { open, commit } = await team(await pinnedProject());
  const pull = open({ "README.md": "a" });
  const payload = pull.event();
  pull.push({ "README.md": "b" });
  commit("main", { "a.md": "a" });
  const revision = pull.merged();
  commit("main", { "b.md": "b" });
  const { code, result } = await pull.check({ payload, revision, credentials: false });
  expect([code, result().warnings]).toEqual([0, []]);
});

test("a merge into a former base that has the files of the new one is gated", async () => {
  const { open, commit } = await team(await pinnedProject());
  const pull = open({ "README.md": "a" });
  const revision = pull.merged();
  commit("stable", {}, "main");
  pull.retarget("stable");
  expect((await pull.check({ revision })).outputs.verdict).toBe("pass");
});

test("a job that merges the base into the head itself is compared with the base", async () => {
  const { open, commit, git } = await team(await pinnedProject());
  const pull = open({ "tiergate.yml": config({ gate: { min_drop: 1 } }) });
  commit("main", { "a.md": "a" });
  git("checkout", "--quiet", "--detach", "change");
  git("merge", "--quiet", "--no-edit", "main");
  const { result } = await pull.check({ revision: git("rev-parse", "HEAD") });
  expect(result().bar.changes).toEqual([expect.stringContaining("gate.min_drop")]);
});

test("a hand-made event on a merge commit is gated, with a warning", async () => {
  const pull = (await team(await pinnedProject())).open(WORSE);
  pull.event().pull_request.head.sha = "a".repeat(40);
  const { outputs, summary } = await pull.check();
  expect([outputs.verdict, summary]).toEqual(["block", expect.stringContaining("pull request's head is")]);
});

test.each([true, false])("a label on a closed pull request (merged: %s) changes nothing", async (merged) => {
  const { open, github, run } = await team(await pinnedProject());
  const pull = open({ "README.md": "a" });
  await pull.check();
  const comments = pull.comments();
  github.requests.length = 0;
  pull.close({ merged });
  pull.label("released");
  const { code, outputs, commands } = await run("pull_request", "refs/heads/main", pull.event());
  expect([code, outputs.verdict, commands, github.requests]).toEqual([0, "not_evaluated", [], []]);
  expect(pull.comments()).toEqual(comments);
});

describe("a stack of pull requests, once main has moved", () => {
  async function stack() {
    const repository = await team(await pinnedProject());
    const bottom = repository.open({ "a.md": "a" }, { branch: "bottom" });
    const middle = repository.open({ "b.md": "b" }, { branch: "middle", above: bottom });
    const top = repository.open(WORSE, { branch: "top", above: middle });
    repository.commit("main", { "c.md": "c" });
    return { ...repository, bottom, middle, top };
  }

  test("is evaluated at each layer, without a word", async () => {
    const { middle, top } = await stack();
    const results = [(await middle.check()).result(), (await top.check({ credentials: false })).result()];
    expect(results).toMatchObject([
      { verdict: "pass", warnings: [] },
      { verdict: "block", warnings: [] },
    ]);
  });

  test("is an error if its merge lacks a push to the layer below", async () => {
    const { bottom, middle, git } = await stack();
    const revision = middle.merged();
    bottom.push(WORSE);
    middle.event().pull_request.base.sha = git("rev-parse", "bottom");
    expect(await middle.check({ revision })).toMatchObject(refused("aimed at the branch bottom"));
  });

  test("is an error if its merge is from before the stack was aimed at another branch", async () => {
    const { middle, commit } = await stack();
    commit("stable", { "d.md": "d" }, "main~");
    middle.event().pull_request.stack.base.ref = "stable";
    expect(await middle.check()).toMatchObject(refused("aimed at the branch bottom"));
  });
});
