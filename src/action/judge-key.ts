import { usedTiers } from "../cascade/policy.js";
import type { GithubConfig } from "../config/github.js";
import type { Project } from "../config/load.js";
import type { Config } from "../config/schema.js";
import type { Stage } from "../domain/run.js";
import type { Tier } from "../domain/signal.js";
import type { RunRequest } from "../run/context.js";
import { replays } from "../run/replay.js";
import { InputError } from "../text/errors.js";
import { missingKey, withKey } from "../tiers/judge/settings.js";
import { isDeniedSecrets } from "./event.js";
import type { Job } from "./job.js";

/** The tiers at which a stage asks a model. */
export function judgedTiers({ judge, verify, stages }: Config, stage: Stage): Tier[] {
  const { max_tier: maxTier, audit } = stages[stage];
  const configured: Tier[] = [...(judge ? ["L2" as const] : []), ...(verify?.judge ? ["L3" as const] : [])];
  return usedTiers({ configured, maxTier, audit });
}

/** Throws if the judge has no key. Only a run that GitHub gives no secrets to may go on, with the rules alone. */
export function checkJudgeKey(
  job: Job,
  project: Project,
  request: RunRequest,
  policy: GithubConfig,
): Pick<RunRequest, "rulesOnly" | "warnings"> {
  const { stage, apiKey } = request;
  const tiers = judgedTiers(project.config, stage);
  const name = missingKey(project, job.host.env, tiers, apiKey) ?? withheldKey(job, project, tiers, apiKey);
  if (name === undefined) return {};
  // A replayed trace keeps its pinned ratings, so the judge may never be asked.
  const mayFallBack = policy.forks === "rules" && isDeniedSecrets(job.event);
  if (!mayFallBack && replays({ project, host: job.host }, request)) return {};
  const warning = unjudgedWarning(job, stage, policy);
  if (warning) return { rulesOnly: true, warnings: [warning] };
  const fix = `Give the step the input \`api-key\`, or the variable ${name}, from a secret of the repository.`;
  throw new InputError("The judge has no key.", fix);
}

/** A judge on the runner usually needs no key. But in a run without secrets it may be a proxy that does need one. */
function withheldKey(
  job: Job,
  project: Project,
  tiers: Tier[],
  apiKey: string | undefined,
): string | undefined {
  if (!isDeniedSecrets(job.event)) return undefined;
  const env = withKey(project, job.host.env, apiKey);
  const { judge, verify } = project.config;
  const names = tiers.map((tier) => (tier === "L2" ? judge : verify?.judge)?.api_key_env);
  return names.find((name) => name && !env[name]) || undefined;
}

/** The warning for a run that goes on without its judge. Undefined if this run has no excuse for that. */
export function unjudgedWarning(job: Job, stage: Stage, policy: GithubConfig): string | undefined {
  if (!isDeniedSecrets(job.event) || stage === "release") return undefined;
  const cause = "GitHub gives no secrets to a run from a fork or from Dependabot";
  if (policy.forks === "fail") {
    throw new InputError(
      `The judge has no key: ${cause}.`,
      "Push the branch to this repository, or give Dependabot its own secret. To gate such runs on the rules alone, set `github.forks: rules` on the base branch. If the judge needs no key, set `api_key_env: false`.",
    );
  }
  return `Nothing was judged: ${cause}, so the judge had no key. This verdict rests on the rules alone.`;
}
