import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { executeRun } from "../commands/run.js";
import type { RunRecord } from "../domain/run.js";
import { withCache } from "./cache.js";
import type { Job } from "./job.js";
import { judgedTiers } from "./judging.js";
import { mergeJob } from "./merge.js";
import type { Outcome } from "./outcome.js";
import type { ActionPlan } from "./plan.js";

export async function apply(job: Job, plan: ActionPlan): Promise<Outcome> {
  const folder = resolve(job.host.cwd, plan.request.out);
  if (!plan.baseline) return { kind: "evaluated", folder, record: await run(job, plan) };
  const temporary = await mkdtemp(join(job.host.env.RUNNER_TEMP ?? tmpdir(), "tiergate-"));
  try {
    const baseline = join(temporary, "base.baseline.jsonl");
    await writeFile(baseline, plan.baseline);
    const record = await run(job, { ...plan, request: { ...plan.request, baseline } });
    return { kind: "evaluated", folder, record };
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

async function run(job: Job, plan: ActionPlan): Promise<RunRecord> {
  const { project, request, merge } = plan;
  if (merge) return mergeJob(job, plan, merge);
  const execute = (): Promise<RunRecord> => executeRun(project, request, job.host);
  const judged = !request.rulesOnly && judgedTiers(project.config, request.stage).length > 0;
  return judged ? withCache(job, project, request, execute) : execute();
}
