import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { pinnedProject, team, traces } from "./team.js";

async function worse() {
  const repository = await team(await pinnedProject());
  const pull = repository.open({ "traces.jsonl": traces(20) });
  /** As `ref` does: the event's commit stays what it was. */
  const at = (ref) => ({
    prepare: (cwd) => {
      const git = (...args) => execFileSync("git", args, { cwd, stdio: "pipe" });
      git("fetch", "--depth=1", `file://${repository.origin}`, ref);
      git("checkout", "FETCH_HEAD");
    },
  });
  return { ...repository, pull, at };
}

const REFUSED = { code: 2, summary: expect.stringContaining("does not contain") };
const SERVER_DOWN = { match: /^GIT/, status: 503 };

test("a workspace at the base is an error, in the queue too, with or without the server", async () => {
  const { pull, at, github } = await worse();
  expect(await pull.check(at("main"))).toMatchObject(REFUSED);
  github.faults.push(SERVER_DOWN);
  expect(await pull.check(at("main"))).toMatchObject(REFUSED);
  expect(await pull.queue(at("main"))).toMatchObject(REFUSED);
});

test("a base that has moved on is an error too, or a warning where nothing can tell", async () => {
  const { pull, at, commit, github } = await worse();
  commit("main", { "README.md": "a" });
  expect(await pull.check(at("main"))).toMatchObject(REFUSED);
  github.faults.push(SERVER_DOWN);
  expect(await pull.check({ ...at("main"), depth: 3 })).toMatchObject({
    code: 0,
    summary: expect.stringContaining("may not contain"),
  });
});

test("the pull request's own branch is gated, even when it is ahead of the event", async () => {
  const { pull, at } = await worse();
  const payload = pull.event();
  pull.push({ "README.md": "a" });
  pull.push({ "README.md": "b" });
  const { outputs, result } = await pull.check({ ...at("change"), payload });
  expect([outputs.verdict, result().warnings]).toEqual(["block", []]);
});

test("a hand-made event, whose head is in no repository, is gated as it stands", async () => {
  const { pull, run } = await worse();
  const payload = pull.event();
  payload.pull_request.head.sha = "a".repeat(40);
  const { outputs, result } = await run("pull_request", "refs/pull/1/merge", payload, { revision: "change" });
  expect([outputs.verdict, result().warnings]).toEqual(["block", []]);
});
