import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "../../src/io/command.js";
import { isRunning } from "../support/processes.js";
import { workspace } from "../support/workspace.js";

const run = (command, more = {}) =>
  runCommand({
    command,
    cwd: ".",
    env: { PATH: process.env.PATH },
    input: "",
    timeoutSeconds: 60,
    signal: new AbortController().signal,
    ...more,
  });

test("a command gets its input as data, and its exit code and both streams come back", async () => {
  const input = "$(echo no) `echo no` 天气";
  expect(await run("cat; echo warned >&2; exit 3", { input })).toEqual({
    status: "exited",
    code: 3,
    stdout: input,
    stderr: "warned\n",
  });
});

test("a command sees neither the runner's tokens, nor its inputs, nor its command files", async () => {
  const hidden = [
    "GITHUB_TOKEN",
    "GH_TOKEN",
    "INPUT_API-KEY",
    "ACTIONS_RUNTIME_TOKEN",
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
  ];
  const env = Object.fromEntries([...hidden, "AGENT_KEY"].map((name) => [name, "x"]));
  const { stdout } = await run([process.execPath, "-p", "Object.keys(process.env).join()"], { env });
  expect(stdout.trim()).toBe("AGENT_KEY");
});

test("a time-out ends a command that would not end", async () => {
  expect(await run("sleep 600", { timeoutSeconds: 0.05 })).toMatchObject({ status: "timed_out" });
});

test("an abort ends the command and all that it started", async () => {
  const cwd = workspace();
  const abort = new AbortController();
  const running = run("sleep 600 & echo $! > draft; mv draft pid; wait", { cwd, signal: abort.signal });
  await vi.waitUntil(() => existsSync(join(cwd, "pid")), 30_000);
  abort.abort();
  await expect(running).rejects.toThrow(/abort/);
  await vi.waitUntil(() => !isRunning(Number(readFileSync(join(cwd, "pid"), "utf8"))), 30_000);
});

test("a process left in the background does not hold up the result", async () => {
  expect(await run("sleep 600 & echo done")).toMatchObject({ status: "exited", stdout: "done\n" });
});

test("endless output is cut off at the limit", async () => {
  expect(await run("yes")).toMatchObject({ status: "too_large", cause: "printed over 32 MB" });
});

test("a program that does not exist is told apart from one that fails", async () => {
  expect(await run(["no-such-program"])).toMatchObject({ status: "not_started" });
});

test("nor does one that has left the group, and holds both streams", async () => {
  const code = `const child = child_process.spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
    child.unref();
    console.error(child.pid);
    console.log("x".repeat(1_000_000));`;
  const { status, stdout, stderr } = await run([process.execPath, "-e", code], { timeoutSeconds: 20 });
  process.kill(Number(stderr));
  expect([status, stdout?.length]).toEqual(["exited", 1_000_001]);
});
