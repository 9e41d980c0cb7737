import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST } from "../support/bundle.js";
import { REPOSITORY } from "../support/github.js";
import { workspace } from "../support/workspace.js";

export const TOKEN = "ghs_loopback0token0123456789";

/** Runs the bundled Action as a runner does, and collects what a runner would. */
export async function runAction({ cwd, api, name, payload = {}, ref, sha, run, inputs = {}, env = {} }) {
  const temp = workspace({ event: JSON.stringify(payload), output: "", summary: "" });
  const given = Object.entries({ "github-token": TOKEN, ...inputs });
  const environment = {
    PATH: process.env.PATH,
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
  const { code, log } = await new Promise((resolve) => {
    execFile(
      process.execPath,
      [join(DIST, "action.js")],
      { cwd, env: environment },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, log: stdout + stderr }),
    );
  });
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
