import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { expect, it, vi } from "vitest";
import { main } from "../../src/cli/main.js";
import { team } from "../run/team.js";
import { DIST } from "../support/bundle.js";
import { isRunning } from "../support/processes.js";

it("with --json, standard output is JSON alone, on bad input too", async () => {
  const { code, json, stderr } = await team().cli("run --config none.yml --json");
  expect([code, json.verdict]).toEqual([2, "error"]);
  expect(stderr).toContain("tiergate init");
});

it("a mistyped command or flag exits 2 with the nearest one", async () => {
  const { cli } = team();
  expect(await cli("pni")).toMatchObject({ code: 2, stderr: expect.stringContaining("Did you mean pin") });
  expect(await cli("run --stgae pr")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean --stage"),
  });
});

it("a terminal gets colour and a progress bar, and CI gets plain lines", async () => {
  const { dir, cli } = team({
    count: 2,
    config: { agent: { command: "echo done" } },
    files: { "cases.jsonl": '{"id": 1, "input": "Hi"}' },
  });
  await cli("pin");
  const shown = async (isTTY, env) => {
    const chunks = [];
    const write = (chunk, _encoding, done) => done(void chunks.push(chunk));
    const screen = Object.assign(new Writable({ write }), { isTTY, columns: 100 });
    await main(["run"], {
      program: ["tiergate"],
      cwd: dir,
      env: { PATH: process.env.PATH, ...env },
      stdout: screen,
      stderr: screen,
    });
    return chunks.join("");
  };
  const terminal = await shown(true, {});
  expect(terminal).toContain("\u001b[1m");
  expect(terminal).toMatch(/Evaluating.*[█░]/);
  expect(await shown(false, { CI: "true" })).not.toContain("\u001b");
});

it("Ctrl-C ends the agent and its children, and writes no result", async () => {
  const { dir, read } = team({
    config: { agent: { command: "sleep 600 & echo $! >> pids; wait", concurrency: 2 } },
  });
  const run = spawn(process.execPath, [join(DIST, "cli.js"), "run"], { cwd: dir, stdio: "ignore" });
  const pids = () => read("pids").trim().split("\n").map(Number);
  await vi.waitFor(() => expect(pids()).toHaveLength(2), { timeout: 60_000 });
  run.kill("SIGINT");
  expect((await once(run, "exit"))[0]).toBe(130);
  await vi.waitFor(() => expect(pids().filter(isRunning)).toEqual([]), { timeout: 60_000 });
  expect(existsSync(join(dir, ".tiergate/run/result.json"))).toBe(false);
});

it("a calibration that cannot replace the one in force is an error", async () => {
  const rows = Array.from({ length: 200 }, (_, n) => `${n},${n / 200},${n >= 100}`);
  const { dir, cli, read } = team({
    files: { "scores.csv": ["case_id,confidence,pass", ...rows].join("\n") },
  });
  await cli("calibrate scores.csv --false-pass 0.1");
  const inForce = read("tiergate.calibration.json");
  const line = `ulimit -f 0; exec "$0" "$1" calibrate scores.csv --false-pass 0.2`;
  const { status, stderr } = spawnSync("sh", ["-c", line, process.execPath, join(DIST, "cli.js")], {
    cwd: dir,
    encoding: "utf8",
  });
  expect([status, read("tiergate.calibration.json")]).toEqual([2, inForce]);
  expect(stderr).toContain("Error: tiergate.calibration.json was not written");
});

it("a reader that has gone changes neither the exit code nor the files", async () => {
  const { dir, cli, read } = team({
    files: { "cases.jsonl": '{"id": 1, "input": "Hi"}' },
    config: { agent: { command: "echo done" } },
  });
  await cli("pin");
  const run = spawn(process.execPath, [join(DIST, "cli.js"), "run"], { cwd: dir });
  for (const pipe of [run.stdout, run.stderr]) pipe.destroy();
  expect((await once(run, "exit"))[0]).toBe(0);
  expect(JSON.parse(read(".tiergate/run/result.json")).counts.pass).toBe(4);
});
