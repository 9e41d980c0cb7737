import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "../targets.js";

export interface Cost {
  seconds: number;
  megabytes: number;
}

export interface Job {
  cwd: string;
  line: string[];
  /** The exit code of a run that did its work. */
  code?: number;
  env?: Record<string, string>;
}

/** The wall time and peak memory of a whole process, by GNU time. */
export async function measure({ cwd, line, code = 0, env }: Job): Promise<Cost> {
  const report = join(cwd, "time.txt");
  // Otherwise a job pays for writing out the files of the one before it.
  execFileSync("sync");
  const started = performance.now();
  const options = { cwd, env: { ...process.env, ...env }, stdio: "ignore" } as const;
  const [exit] = await once(spawn("time", ["-f", "%M", "-o", report, ...line], options), "exit");
  const seconds = (performance.now() - started) / 1000;
  if (exit !== code) throw new Error(`${line.join(" ")} exited with ${exit} in ${cwd}.`);
  const kibibytes = Number(readFileSync(report, "utf8").trim().split("\n").at(-1));
  return { seconds, megabytes: (kibibytes * 1024) / 1e6 };
}

/** Takes the jobs in turn, so that a busy moment falls on all alike. It gives median times and the highest peaks. */
export async function race<Name extends string>(
  rounds: number,
  jobs: Record<Name, Job>,
): Promise<Record<Name, Cost>> {
  const entries = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++)
    for (const { job, costs } of entries) costs.push(await measure(job));
  const summary = (costs: Cost[]): Cost => ({
    seconds: median(costs.map(({ seconds }) => seconds)),
    megabytes: Math.max(...costs.map(({ megabytes }) => megabytes)),
  });
  return Object.fromEntries(entries.map(({ name, costs }) => [name, summary(costs)])) as Record<Name, Cost>;
}
