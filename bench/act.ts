/**
 * Lints every workflow and recipe with actionlint, and runs them under act. It needs Linux, with act, actionlint
 * and iproute2 on the PATH. Arguments go to vitest, so `-t queue` picks scenarios.
 */
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "../test/support/bundle.js";
import { holds } from "./targets.js";

/** Looks without running: act reaches for outside addresses whatever it is asked. */
function isInstalled(tool: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, tool), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

const missing = ["act", "actionlint", "unshare", "ip"].filter((tool) => !isInstalled(tool));
if (missing.length > 0) {
  console.log(`Skipped: put ${missing.join(", ")} on the PATH (see docs/benchmarks.md).`);
  process.exit(0);
}

const succeeds = (program: string, args: string[]): boolean =>
  spawnSync(program, args, { cwd: ROOT, stdio: "inherit" }).status === 0;

const workflows = globSync(["{.github,examples}/workflows/*.yml", "!**/gitlab-ci.yml"], { cwd: ROOT });
holds(`actionlint passes on ${workflows.length} workflows and recipes`, succeeds("actionlint", workflows));

const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
const scenarios = ["node_modules/.bin/vitest", "run", "--config", "bench/act/vitest.config.ts"];
const offline = ["-n", ...asRoot, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
holds(
  "every scenario holds under act",
  succeeds("unshare", [...offline, ...scenarios, ...process.argv.slice(2)]),
);
