import { execFileSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { tiergate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { liveTeam, team, tracesOf } from "./team.js";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd,
    stdio: "pipe",
  });

/** Writes files later than all before them, whatever the tick of the file system's clock. */
async function later(cwd, files) {
  await pause(15);
  writeFiles(cwd, files);
}

async function commit(cwd, files = {}) {
  await later(cwd, files);
  git(cwd, "add", "--all");
  git(cwd, "commit", "--message", "change");
}

function clone(dir, ...flags) {
  const copy = workspace();
  git(copy, "clone", ...flags, `file://${dir}`, ".");
  return copy;
}

async function outcome(cwd) {
  const { json } = await tiergate(["run", "--stage", "push", "--json"], { cwd });
  return json.verdict === "pass" ? "pass" : json.grounds[0].code;
}

/** Pinned before its first commit, with a prompt that git does not track yet. */
async function pinnedInGit(config = {}) {
  const files = { "agent.py": "good", "prompt.txt": "Be kind.", "docs/a.md": "A" };
  const made = team({ config, files: { ...files, "traces.jsonl": tracesOf(40) } });
  git(made.dir, "init");
  await later(made.dir, { "traces.jsonl": made.read("traces.jsonl") });
  expect((await made.cli("pin")).code).toBe(0);
  await commit(made.dir);
  return made;
}

const everywhere = async (dir) => [
  await outcome(dir),
  await outcome(clone(dir)),
  await outcome(clone(dir, "--depth=1")),
];

describe("recorded traces", () => {
  it("speak for the agent that was pinned, in any clone and whatever happens to the gate's own files", async () => {
    const { dir, read } = await pinnedInGit();
    await commit(dir, {
      "tiergate.yml": `${read("tiergate.yml")}seed: 3\n`,
      ".github/workflows/a.yml": "on: push",
      "README.md": "Hello",
    });
    expect(await everywhere(dir)).toEqual(["pass", "pass", "pass"]);
  });

  it.each(["agent.py", "prompt.txt"])("say nothing once %s has changed", async (file) => {
    const { dir, cli } = await pinnedInGit();
    await commit(dir, { [file]: "broken" });
    expect(await everywhere(dir)).toEqual(["old_traces", "old_traces", "old_traces"]);
    const { code, stdout } = await cli("run");
    expect([code, stdout]).toEqual([2, expect.stringMatching(new RegExp(`${file}.*add a step`, "s"))]);
  });

  it("are not made new by another pin", async () => {
    const { dir, cli } = await pinnedInGit();
    await commit(dir, { "agent.py": "broken" });
    await cli("pin");
    expect(await outcome(dir)).toBe("old_traces");
  });

  it("count again once they are recorded again, even as the same bytes", async () => {
    const { dir, read } = await pinnedInGit();
    await commit(dir, { "agent.py": "refactored" });
    for (const cwd of [dir, clone(dir, "--depth=1")]) {
      await later(cwd, { "traces.jsonl": read("traces.jsonl") });
      expect(await outcome(cwd)).toBe("pass");
    }
    git(dir, "status");
    expect(await outcome(dir)).toBe("pass");
  });

  it("that were committed with one change say nothing about the next", async () => {
    const { dir } = await pinnedInGit();
    await commit(dir, { "agent.py": "new", "traces.jsonl": tracesOf(40, () => ({ closing: " Bye." })) });
    expect(await outcome(clone(dir))).toBe("pass");
    await commit(dir, { "agent.py": "broken" });
    expect([await outcome(dir), await outcome(clone(dir))]).toEqual(["old_traces", "old_traces"]);
  });

  it("are not aged by what `paths` leaves out", async () => {
    const { dir } = await pinnedInGit({ paths: ["!docs"] });
    await commit(dir, { "docs/a.md": "B" });
    expect(await everywhere(dir)).toEqual(["pass", "pass", "pass"]);
  });

  it("outside a repository, are aged by newer code and by nothing else", async () => {
    const { dir, cli } = team({ files: { "agent.py": "good" } });
    await cli("pin");
    await later(dir, { "notes.txt": "hello" });
    expect(await outcome(dir)).toBe("pass");
    await later(dir, { "agent.py": "broken" });
    expect(await outcome(dir)).toBe("old_traces");
  });
});

describe.each(["run", "pin"])("%s --resume", (command) => {
  const resumed = async (change) => {
    const made = await liveTeam({ count: 3, files: { "agent.py": "1", "prompt.txt": "1", "log.txt": "" } });
    made.agent.edit = () => made.write({ "log.txt": `${made.agent.runs.length} runs` });
    await made.cli(command);
    made.agent.runs = [];
    made.write(change);
    const { stdout } = await made.cli(`${command} --resume --json`);
    return { runs: made.agent.runs.length, stdout };
  };

  it.each(["agent.py", "prompt.txt", "new/tool.ts"])(
    "runs the trials again after %s changed",
    async (file) => {
      const { runs, stdout } = await resumed({ [file]: "2" });
      expect(runs).toBeGreaterThanOrEqual(3);
      expect(stdout).toContain("The agent's files or its model have changed");
    },
  );

  it.each([
    [{ AGENT_MODEL: "other" }, true],
    [{ JUDGE_MODEL: "other", CI_RUN: "2" }, false],
  ])("with the variables %j runs them again: %s", async (env, isRunAgain) => {
    const { cli, agent } = await liveTeam({ count: 3 });
    await cli(command);
    agent.runs = [];
    await cli(`${command} --resume`, { env });
    expect(agent.runs.length > 0).toBe(isRunAgain);
  });

  it("reuses them where only the agent's own log changed", async () => {
    expect((await resumed({ "log.txt": "", "notes.md": "new" })).runs).toBe(0);
  });
});
