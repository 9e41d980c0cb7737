import { spawnSync } from "node:child_process";

/** A zombie has ended, though in a container nothing may ever collect it. */
export function isRunning(pid) {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}
