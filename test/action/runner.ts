import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { summary } from "@actions/core";
import pLimit from "p-limit";
import { vi } from "vitest";
import { runStep } from "../../src/action/main.js";
import { DIST } from "../support/bundle.js";
import { REPOSITORY } from "../support/github.js";
import { workspace } from "../support/workspace.js";

export const TOKEN = "ghs_loopback0token0123456789";

/** A repository that lives for one test needs no housekeeping, which is a process after each commit and fetch. */
export const GIT_SETTINGS = {
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_PARAMETERS:
    "'maintenance.auto=false' 'core.fsync=none' 'core.logAllRefUpdates=false' 'pack.threads=1'",
};

/** Runs the shipped bundle as a process of its own. Starting one takes several times as long as the run itself. */
export const runBundle = (step) =>
  runOn(step, (cwd, env) => {
    return new Promise((resolve) => {
      execFile(process.execPath, [join(DIST, "action.js")], { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, log: stdout + stderr }),
      );
    });
  });

/** Runs the source in this process. `@actions/core` uses the process's environment and output, so runs take turns. */
export const runSource = (step) =>
  runOn(step, (_cwd, env) => oneAtATime(() => inThisProcess(env, step.signal)));

const oneAtATime = pLimit(1);

async function inThisProcess(env, signal) {
  const [ownEnv, ownCwd] = [process.env, process.cwd()];
  let log = "";
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((text) => {
      log += text;
      return true;
    }),
  );
  process.env = env;
  // The cache's client takes its paths from the working directory.
  process.chdir(env.GITHUB_WORKSPACE);
  // The summary remembers the first file that it wrote to.
  summary.emptyBuffer()._filePath = undefined;
  try {
    return { code: await runStep(signal), log };
  } finally {
    process.env = ownEnv;
    process.chdir(ownCwd);
    for (const spy of spies) spy.mockRestore();
  }
}

/** Gives `start` the environment that a runner gives a step, and collects what a runner would. */
async function runOn({ cwd, api, name, payload = {}, ref, sha, run, inputs = {}, env = {} }, start) {
  const temp = workspace({ event: JSON.stringify(payload), output: "", summary: "" });
  const given = Object.entries({ "github-token": TOKEN, ...inputs });
  const environment = {
    PATH: process.env.PATH,
    ...GIT_SETTINGS,
    HOME: temp,
    RUNNER_TEMP: temp,
    GITHUB_WORKSPACE: cwd,
    GITHUB_API_URL: api,
    GITHUB_SERVER_URL: api,
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_WORKFLOW_REF: `${REPOSITORY}/.github/workflows/gate.yml@${ref}`,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: join(temp, "event"),
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    GITHUB_REF: ref,
    GITHUB_SHA: sha,
    GITHUB_RUN_ID: String(run),
    GITHUB_RUN_ATTEMPT: "1",
    ...Object.fromEntries(given.map(([key, value]) => [`INPUT_${key.toUpperCase()}`, value])),
    ...env,
  };
  const { code, log } = await start(cwd, environment);
  const read = (file) => readFileSync(join(temp, file), "utf8");
  const outputs = [...read("output").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm)].map(([, key, , value]) => [
    key,
    value,
  ]);
  return {
    code,
    log,
    cwd,
    summary: read("summary"),
    outputs: Object.fromEntries(outputs),
    /** The lines that a runner would obey. */
    commands: log.split("\n").filter((line) => /^\s*::|##\[/.test(line)),
    result: () => JSON.parse(readFileSync(join(cwd, inputs.out ?? ".tiergate/run", "result.json"), "utf8")),
  };
}
