import { mergeShards } from "../commands/merge.js";
import type { RunRecord, Stage } from "../domain/run.js";
import { InputError } from "../text/errors.js";
import type { Job } from "./job.js";
import { judgedTiers, unjudgedWarning } from "./judging.js";
import type { ActionPlan } from "./plan.js";
import { headOf } from "./repository/git.js";

const BY_DEPTH: Stage[] = ["push", "pr", "release"];

/** A merge takes its stage and tiers from the shards, so it must see that they did what this job stands for. */
export async function mergeJob(
  job: Job,
  { project, request, policy }: ActionPlan,
  folders: string[],
): Promise<RunRecord> {
  const record = await mergeShards(project, folders, request, job.host);
  const { stage, tiers, warnings, provenance } = record.result;
  if (BY_DEPTH.indexOf(stage) < BY_DEPTH.indexOf(request.stage)) {
    throw new InputError(
      `The shards ran the stage ${stage}, and this job gates the stage ${request.stage}.`,
      "Give the shards and the merge the same input `stage`.",
    );
  }
  const doubts =
    project.config.agent.version === undefined ? await checkCommit(job, provenance.agent_version) : [];
  if (tiers.every((tier) => tier === "L1") && judgedTiers(project.config, stage).length > 0) {
    const unjudged = unjudgedWarning(job, stage, policy);
    if (!unjudged) throw new InputError("The shards ran the rules alone.", "Run them with the judge.");
    doubts.unshift(unjudged);
  }
  return { ...record, result: { ...record.result, warnings: [...doubts, ...warnings] } };
}

/**
 * Throws where the shards are known to be of another commit, and gives a warning where they may be. `version` is
 * from `git describe`, which words one commit differently in clones of different depth.
 */
async function checkCommit({ checkout: { git }, event }: Job, version: string | null): Promise<string[]> {
  const gated = await headOf(git).then(
    ({ sha }) => sha,
    () => event.sha,
  );
  const resolved =
    version &&
    (await git(["rev-parse", "--verify", "--end-of-options", `${version}^{commit}`]).then(String, () => ""));
  const commit = resolved?.trim() || /(?:^|-g)([0-9a-f]{7,64})$/.exec(version ?? "")?.[1];
  if (!commit || !gated)
    return ["The shards name no commit that is known here, so they may be of another one."];
  if (gated.startsWith(commit)) return [];
  const problem = `The shards ran on the commit ${commit.slice(0, 7)}, and this job gates ${gated.slice(0, 7)}.`;
  const mend = "Check out the same commit in every job, and merge only this run's shards.";
  // A pull request's head and its test merge are the same change.
  const ofEvent = [event.sha, event.payload.pull_request?.head.sha].some((sha) => sha?.startsWith(commit));
  if (ofEvent && event.payload.pull_request) return [`${problem} ${mend}`];
  throw new InputError(problem, mend);
}
