// Lets `npm test` work on a fresh clone. npm records what it installed in a lock file of its own.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed("node_modules/.package-lock.json") + 1000 < changed("package-lock.json")) {
  execSync("npm ci --ignore-scripts --include=dev", { stdio: "inherit" });
}
