/**
 * Runs small projects whose right decisions are known: `npx tsx bench/projects.ts FOLDER`. Each folder in FOLDER has
 * a `tiergate.yml` and a `right.json` such as {"decisions": {"case-1": "reject"}, "or_a_clear_refusal": true}.
 */
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DecidedTrace } from "../src/domain/decision.js";
import { CLI, scratchFolder } from "./data.js";

interface Right {
  /** `pass` is any trace that the rules let through. */
  decisions: Record<string, "pass" | "reject">;
  /** Whether an error that names the file is right too. */
  or_a_clear_refusal?: boolean;
}

function faultsOf(project: string): string[] {
  const right: Right = JSON.parse(readFileSync(join(project, "right.json"), "utf8"));
  const { status, stderr } = spawnSync(process.execPath, [CLI, "run", "--stage", "push", "--out", "run"], {
    cwd: project,
    encoding: "utf8",
  });
  const file = join(project, "run", "decisions.jsonl");
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  if (lines.length === 0) {
    const isClear = status === 2 && /\.\w+(:\d+)?: /.test(stderr) && !stderr.includes("This is a bug");
    return right.or_a_clear_refusal && isClear ? [] : [`no decisions: ${stderr.trim().split("\n")[0]}`];
  }
  const decided = lines.map((line): DecidedTrace => JSON.parse(line));
  return Object.entries(right.decisions).flatMap(([id, wanted]) => {
    const got = decided.filter(({ case_id }) => case_id === id).map(({ decision }) => decision);
    const isRight = got.length > 0 && got.every((each) => (each === "defer" ? "pass" : each) === wanted);
    return isRight ? [] : [`${id}: ${got.join(", ") || "no trace"}, and should be ${wanted}`];
  });
}

const [folder] = process.argv.slice(2);
const names = folder
  ? readdirSync(folder).filter((name) => existsSync(join(folder, name, "right.json")))
  : [];
if (folder === undefined || names.length === 0) {
  console.error("Name a folder of projects, each with its right.json.");
  process.exit(2);
}
const scratch = scratchFolder();
const wrong = names.sort().filter((name) => {
  cpSync(join(folder, name), join(scratch, name), { recursive: true });
  const faults = faultsOf(join(scratch, name));
  console.log([`${faults.length > 0 ? "wrong" : "right"}  ${name}`, ...faults].join("\n         "));
  return faults.length > 0;
});
console.log(`${names.length - wrong.length} of ${names.length} projects give the right decisions.`);
if (wrong.length > 0) process.exitCode = 1;
