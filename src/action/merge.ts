import { InputError } from "../errors.js";
import type { RunRecord, Stage } from "../record/record.js";
import { mergeShards } from "../run/merge.js";
import type { Job } from "./job.js";
import { judgedTiers, unjudgedWarning } from "./judging.js";
import type { Plan } from "./plan.js";

const BY_DEPTH: Stage[] = ["push", "pr", "release"];

/** A merge takes its stage and tiers from the shards, so it must see that they did what this job stands for. */
export async function mergeJob(
  job: Job,
  { project, request, policy }: Plan,
  folders: string[],
): Promise<RunRecord> {
  const record = await mergeShards(project, folders, request, job.host);
  const { stage, tiers, warnings } = record.result;
  if (BY_DEPTH.indexOf(stage) < BY_DEPTH.indexOf(request.stage)) {
    throw new InputError(
      `The shards ran the stage ${stage}, and this job gates the stage ${request.stage}.`,
      "Give the shards and the merge the same input `stage`.",
    );
  }
  if (tiers.some((tier) => tier !== "L1") || judgedTiers(project.config, stage).length === 0) return record;
  const unjudged = unjudgedWarning(job, stage, policy);
  if (!unjudged) throw new InputError("The shards ran the rules alone.", "Run them with the judge.");
  return { ...record, result: { ...record.result, warnings: [unjudged, ...warnings] } };
}
