import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

/** Imports the first of the files. `lost` has what was not carried over. */
export async function imported(files, ...flags) {
  const cwd = workspace(files);
  const { json } = await tiergate(["init", "--from", Object.keys(files)[0], "--json", ...flags], { cwd });
  const cases = readFileSync(join(cwd, "tiergate.cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { cwd, json, cases, lost: json.imported.not_carried_over.map(({ what }) => what) };
}
