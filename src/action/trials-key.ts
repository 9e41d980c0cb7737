// Trials are reused only while all that could change the agent's behaviour stays the same. Something that is taken
// into the key needlessly only costs a run of the agent, so variables are in it unless they are known not to matter.

import { namedBy, settingsPatterns } from "../config/files.js";
import { tryGit } from "../io/git.js";
import { type Environment, type Host, packageVersion } from "../io/host.js";
import { isLoopback } from "../io/proxy.js";
import { fingerprint } from "../text/fingerprint.js";
import { describeFailure } from "./github.js";
import type { Job } from "./job.js";
import type { ActionPlan } from "./plan.js";
import { openHead } from "./repository/commits.js";
import { besideConfig } from "./repository/tree.js";

/** What a runner sets anew for each job, or from its own machine. */
const OF_THE_RUNNER =
  /^(GITHUB_|RUNNER_|ACTIONS?_|INPUT_|STATE_|SYSTEMD_|MEMORY_PRESSURE_|XDG_|SSH_|DBUS_|KUBERNETES_)|^(GH_TOKEN|INVOCATION_ID|JOURNAL_STREAM|ImageVersion|HOSTNAME|COMPUTERNAME|HOME|PWD|OLDPWD|SHLVL|TMPDIR|TEMP|TMP|_)$/i;

/** Of those, these tell one job from another. */
const OF_THE_JOB = ["GITHUB_JOB", "RUNNER_OS", "RUNNER_ARCH"];

/** Credentials that are made for one job: a GitHub app's token, a JWT, and Google's token or file. */
const SHORT_LIVED = /^(ghs_|eyJ[\w-]+\.eyJ|ya29\.)|gha-creds-\w+\.json$/;

/** The fingerprint that a pull request's trials are kept under. Undefined if this run keeps none. */
export async function trialsKey(
  job: Job,
  { project, request, cacheKey, baseline, recordings }: ActionPlan,
): Promise<string | undefined> {
  const { event, checkout, host } = job;
  const { config } = project;
  const { stage, shard, traces } = request;
  const runsAgent = !traces && !config.agent.traces && stage !== "patrol";
  if (event.name !== "pull_request" || config.cache === false || !runsAgent) return undefined;
  if (mayChangeUnseen(config.agent.url, cacheKey)) return undefined;
  try {
    // GitHub can merge the same two commits again under a new hash, so the files count and the commit does not.
    const entries = [...(await (await openHead(job)).entries())];
    // Labels are left out, so that those which a pull request commits meet the very trials that they were given on.
    const isLabels = namedBy(
      settingsPatterns(config).labels.map((place) => besideConfig(checkout.config, place)),
    );
    const files = entries.filter(([path]) => !isLabels(path)).map(([path, { id }]) => [path, id]);
    const edits = await tryGit(checkout.git, "diff", "--no-ext-diff", "--full-index", "HEAD");
    // Once new recordings are approved, replaying them is free, and firmer than trials that were run against the base's.
    const againstBase = baseline && recordings?.changes.length ? true : undefined;
    const step = { workflow: event.workflow, config: checkout.config, stage, shard, cacheKey, againstBase };
    return fingerprint([packageVersion(), files, edits, config, step, steadyVariables(host)]);
  } catch (error) {
    job.log.warning(`The files could not be listed (${describeFailure(error)}), so no trials are kept.`);
    return undefined;
  }
}

/** An agent on another machine can be deployed anew with no change here. Only a `cache-key` can name its version. */
export function mayChangeUnseen(agentUrl: string | undefined, cacheKey: string): boolean {
  // The input's default is the job's matrix as JSON, which is null without one.
  const isDefault = /^(null|\{.*\})?$/s.test(cacheKey);
  return agentUrl !== undefined && !isLoopback(new URL(agentUrl)) && isDefault;
}

/** A lasting secret counts too, so that a run after a wrong key was replaced does not reuse the failures. */
function steadyVariables({ env, cwd }: Host): Environment {
  const isShortLived = (name: string, value: string): boolean =>
    SHORT_LIVED.test(value) ||
    (Boolean(env.AWS_SESSION_TOKEN) && /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)$/.test(name));
  // Set-up actions put their tools in folders with random names, under the runner's temporary one.
  const steady = (value: string): string =>
    value.replace(/[^:;]+/g, (part) =>
      env.RUNNER_TEMP && part.startsWith(env.RUNNER_TEMP.replace(/^\w:/, "")) ? "" : part.replaceAll(cwd, ""),
    );
  const variables = Object.entries(env)
    .filter(([name]) => OF_THE_JOB.includes(name) || !OF_THE_RUNNER.test(name))
    .map(([name, value = ""]) => [name, isShortLived(name, value) ? "short-lived" : steady(value)]);
  return Object.fromEntries(variables);
}
