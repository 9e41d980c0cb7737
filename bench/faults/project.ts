import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify as toCsv } from "csv-stringify/sync";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { casesOf, traceOf, tracesOf } from "../../test/run/team.js";
import { jsonl, writeFiles } from "../../test/support/workspace.js";
import { CLI } from "../data.js";

/** What a kill leaves of a file or a folder that was being written. A file's draft ends in a number. */
export const DRAFTS = ["**/*.tmp/**", "**/*.[0-9][0-9][0-9][0-9]*"];

const CASES = 200;

/** Each rewrites stored files of the project below. */
export const COMMANDS = {
  pin: "pin --traces new.jsonl",
  run: "run --stage release --traces new.jsonl",
  calibrate: "calibrate --false-pass 0.3",
  promote: "promote patrol",
};

export function start(cwd: string, line: string): ReturnType<typeof spawn> {
  return spawn(process.execPath, [CLI, ...line.split(" ")], { cwd, stdio: ["ignore", "ignore", "pipe"] });
}

export async function finish(cwd: string, line: string): Promise<{ code: number; stderr: string }> {
  const child = start(cwd, line);
  let stderr = "";
  child.stderr?.on("data", (chunk) => (stderr += chunk));
  return { code: (await once(child, "close"))[0], stderr };
}

/** A project that has a baseline, a run, history, a cache, a calibration and labels. */
export async function writeUsedProject(dir: string, judgeUrl: string): Promise<void> {
  const judge = { model: "mock", base_url: judgeUrl, api_key_env: false };
  const config = {
    cases: "cases.jsonl",
    agent: { traces: "old.jsonl" },
    judge,
    verify: { outcome: true },
    review: { shares: { random: 1 } },
  };
  writeFiles(dir, {
    "tiergate.yml": stringify(config),
    "cases.jsonl": jsonl(casesOf(CASES)),
    "old.jsonl": tracesOf(CASES, (n: number) => ({ good: n % 7 !== 0, outcome: n % 3 !== 0 })),
    "new.jsonl": tracesOf(CASES, (n: number) => ({ good: n % 9 !== 0, outcome: n % 3 !== 0 })),
    "production.jsonl": jsonl(Array.from({ length: 50 }, (_, n) => traceOf(CASES + n))),
  });
  const steps = [
    "pin",
    "run",
    "calibrate --false-pass 0.2",
    "run --stage patrol --traces production.jsonl --out patrol",
    "review patrol --export queue.csv",
  ];
  for (const line of steps) await finish(dir, line);
  const rows: object[] = parse(readFileSync(join(dir, "queue.csv")), { columns: true, bom: true });
  writeFiles(dir, {
    "queue.csv": toCsv(
      rows.map((row) => ({ ...row, pass: "no" })),
      { header: true },
    ),
  });
  await finish(dir, "review patrol --import queue.csv --by bench");
}

/** The text of every stored file, without its time stamps. Drafts that were never renamed are no stored files, and nor is a lock. */
export function storedIn(dir: string): Map<string, string> {
  const names = globSync("**", { cwd: dir, dot: true, ignore: [...DRAFTS, "**/.tiergate.lock"] });
  const timeless = (name: string): string =>
    readFileSync(join(dir, name), "utf8").replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*/g, "");
  return new Map(names.map((name) => [name, timeless(name)]));
}
