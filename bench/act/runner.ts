import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import { DIST, ROOT } from "../../test/support/bundle.js";
import { REPOSITORY } from "../../test/support/github.js";
import { workspace } from "../../test/support/workspace.js";

export const KEY = "sk-loopback-0123456789";

/** GitHub's own actions cannot be fetched here, so these few lines of shell take their place. */
const STAND_INS = join(ROOT, "bench/act/stand-ins");
const REPLACED = ["checkout@v6", "upload-artifact@v7", "download-artifact@v8", "cache@v5"];

/** What a user of the Action gets from its repository. */
export function copyAction(folder) {
  cpSync(DIST, join(folder, "dist"), { recursive: true });
  for (const name of ["action.yml", "package.json", "rubrics", "assets"]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  return folder;
}

/** A runner for `team` that runs the checkout's workflows under act. Its runs share a cache. */
export function actRunner() {
  if (Object.values(networkInterfaces()).some((all) => all.some(({ internal }) => !internal))) {
    throw new Error("act must not reach the network. Run `npx tsx bench/act.ts`.");
  }
  const [home, action] = [workspace(), copyAction(workspace())];
  return async ({ cwd, api, name, payload, ref, sha, run, job, env: more }) => {
    const temp = workspace({ "event.json": JSON.stringify({ ref, ...payload }), "gh.log": "" });
    const env = {
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_API_URL: api,
      GITHUB_SERVER_URL: api,
      GITHUB_REF: ref,
      GITHUB_RUN_ID: run,
      SHA_REF: sha,
      // These two differ in every run, so they have the names of a runner's own, which are not in a cache key.
      RUNNER_CLONE: cwd,
      RUNNER_RUN_FILES: temp,
      STAND_IN_CACHE: join(home, "stand-in-cache"),
      STAND_IN_CLI: join(action, "dist/cli.js"),
      ...more,
    };
    const args = [
      [name, "--eventpath", join(temp, "event.json"), "--json", ...(job ? ["--job", job] : [])],
      ["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--pull=false"],
      ["--action-offline-mode", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
      ["--secret", "GITHUB_TOKEN=ghs_loopback0token", "--secret", `OPENAI_API_KEY=${KEY}`],
      ["--no-skip-checkout", "--local-repository", `OWNER/tiergate@v1=${action}`],
      ...REPLACED.map((id) => ["--local-repository", `actions/${id}=${join(STAND_INS, id.split("@")[0])}`]),
      ...Object.entries(env).map(([key, value]) => ["--env", `${key}=${value}`]),
    ].flat();
    const PATH = [join(STAND_INS, "bin"), process.env.PATH].join(delimiter);
    const options = { cwd, env: { PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" }, maxBuffer: 1 << 26 };
    const output = await new Promise((resolve) => {
      execFile("act", args, options, (_error, stdout, stderr) => resolve(stdout + stderr));
    });
    return {
      ...readLog(output),
      artifacts: join(temp, "artifacts"),
      gh: readFileSync(join(temp, "gh.log"), "utf8"),
    };
  };
}

function readLog(output) {
  const lines = output.split("\n").map((line) => (line.startsWith("{") ? JSON.parse(line) : { msg: line }));
  const ended = lines.filter(({ jobResult }) => jobResult && jobResult !== "skipped");
  const outputs = lines.filter(({ command }) => command === "set-output");
  return {
    /** The result of each job that ran, by the name of its check. */
    jobs: Object.fromEntries(ended.map(({ job, jobResult }) => [job.split("/").at(-1).trim(), jobResult])),
    // Steps' outputs, of which a later one replaces an earlier one of the same name.
    outputs: Object.fromEntries(outputs.map(({ name, arg }) => [name, arg])),
    log: lines.map(({ msg }) => msg.trimEnd()).join("\n"),
  };
}
