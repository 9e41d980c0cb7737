import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { githubSchema } from "../config/github.js";
import type { RunRecord, Stage } from "../domain/run.js";
import { tryGit } from "../io/git.js";
import { createHost, type Host } from "../io/host.js";
import { interruption } from "../io/interruption.js";
import { parseJson, readText } from "../io/read.js";
import { progressLines } from "../report/progress.js";
import type { RunRequest } from "../run/context.js";
import { inRunFolder, showError } from "../shell/folder.js";
import { executeMerge, executeRun } from "../shell/run.js";
import { NPX } from "../text/commands.js";
import { describeError, InputError } from "../text/errors.js";
import { withKeptReplies, withKeptTrials } from "./cache.js";
import { readEvent } from "./event.js";
import { openApi } from "./github.js";
import { type Access, readAccess } from "./inputs.js";
import { createLog, FAILED, type Job, type Log, type Outcome } from "./job.js";
import { judgedTiers, unjudgedWarning } from "./judge-key.js";
import { type ActionPlan, plan } from "./plan.js";
import { publishOutcome, type Reporting } from "./publish.js";
import { copyBaseRecordings } from "./pull/recordings.js";
import { openCheckout } from "./repository/checkout.js";
import { trialsKey } from "./trials-key.js";

const INTERRUPTED = 130;

/** Runs the Action as this process. */
export async function runAction(): Promise<void> {
  const code = await runStep(interruption());
  // The cache's client leaves sockets open, which would keep the step waiting.
  process.stdout.write("", () => process.exit(code));
}

/** Does the step that the runner's environment variables describe, and returns its exit code. */
export async function runStep(signal?: AbortSignal): Promise<number> {
  const access = readAccess();
  const host = createHost({
    cwd: process.env.GITHUB_WORKSPACE,
    secrets: [access.token, access.apiKey].filter((secret) => secret !== undefined),
    signal,
    // The folder and the copy of the baseline that this job uses mean nothing on a reader's machine.
    invocation: { program: NPX, config: access.config, remote: true },
    onProgress: progressLines((line) => log.info(line)),
  });
  const log = createLog(host.maskKeepingWords);
  return gate(access, host, log).catch(async (error) => {
    log.error(describeError(error, host));
    await showError(host, access, error);
    return FAILED;
  });
}

async function gate(access: Access, host: Host, log: Log): Promise<number> {
  const file = host.env.GITHUB_EVENT_PATH;
  const event = readEvent(host.env, file ? parseJson(await readText(file), { file }) : {});
  const api = openApi(host.env.GITHUB_API_URL, access.token, event.repository);
  const job: Job = { event, api, host, log, checkout: await openCheckout(access.config, host, access.token) };
  const reporting: Reporting = { policy: githubSchema.parse({}), posts: false };
  const outcome = await inRunFolder(host, access, async () => {
    const next = await plan(job, access, reporting);
    return next.kind === "planned" ? apply(job, next) : next;
  }).catch((error): Outcome => ({ kind: "failed", error }));
  // A cancelled run has usually been replaced by a newer one, which will write the comment.
  return host.signal.aborted ? INTERRUPTED : publishOutcome(job, reporting, outcome);
}

const STAGES_BY_DEPTH: Stage[] = ["push", "pr", "release"];

/** Carries out a plan: evaluates the agent, or merges the shards that did. */
async function apply(job: Job, plan: ActionPlan): Promise<Outcome> {
  const folder = resolve(job.host.cwd, plan.request.out);
  const run = async (request: RunRequest): Promise<Outcome> => {
    const record = await (plan.merge ? merge(job, plan, plan.merge, request) : evaluate(job, plan, request));
    return { kind: "evaluated", folder, record };
  };
  if (!plan.baseline) return run(plan.request);
  const temporary = await mkdtemp(join(job.host.env.RUNNER_TEMP ?? tmpdir(), "tiergate-"));
  try {
    const baseline = join(temporary, "base.baseline.jsonl");
    await writeFile(baseline, plan.baseline);
    const recordings = join(temporary, "base.recordings");
    if (plan.recordings) await copyBaseRecordings(job, plan.recordings, recordings);
    return await run({ ...plan.request, baseline, recordings: plan.recordings ? recordings : null });
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

async function evaluate(job: Job, plan: ActionPlan, request: RunRequest): Promise<RunRecord> {
  const { project } = plan;
  const key = await trialsKey(job, plan);
  const execute = (resume: boolean): Promise<RunRecord> =>
    executeRun(project, { ...request, resume, sameAgent: true }, job.host);
  const run = (): Promise<RunRecord> =>
    key ? withKeptTrials(job, plan.request.out, key, execute) : execute(false);
  const judged = !request.rulesOnly && judgedTiers(project.config, request.stage).length > 0;
  return judged ? withKeptReplies(job, project, request, key, run) : run();
}

/** A merge takes its stage and tiers from the shards, so check that they did all that this job must do. */
async function merge(
  job: Job,
  { project, policy }: ActionPlan,
  folders: string[],
  request: RunRequest,
): Promise<RunRecord> {
  const record = await executeMerge(project, folders, request, job.host);
  const { stage, tiers, warnings, provenance } = record.result;
  if (STAGES_BY_DEPTH.indexOf(stage) < STAGES_BY_DEPTH.indexOf(request.stage)) {
    throw new InputError(
      `The shards ran the stage ${stage}, and this job gates the stage ${request.stage}.`,
      "Give the shards and the merge the same input `stage`.",
    );
  }
  const added =
    project.config.agent.version === undefined ? await checkCommit(job, provenance.agent_version) : [];
  if (tiers.every((tier) => tier === "L1") && judgedTiers(project.config, stage).length > 0) {
    const unjudged = unjudgedWarning(job, stage, policy);
    if (!unjudged) throw new InputError("The shards ran the rules alone.", "Run them with the judge.");
    added.unshift(unjudged);
  }
  return { ...record, result: { ...record.result, warnings: [...added, ...warnings] } };
}

/**
 * Throws if the shards ran on another commit, and returns a warning if they may have. `version` comes from
 * `git describe`, which names the same commit differently in a shallow clone and a full one.
 */
async function checkCommit(
  { checkout: { git, head }, event }: Job,
  version: string | null,
): Promise<string[]> {
  const gated = head?.sha ?? event.sha;
  const resolved =
    version && (await tryGit(git, "rev-parse", "--verify", "--end-of-options", `${version}^{commit}`));
  const commit = resolved?.trim() || /(?:^|-g)([0-9a-f]{7,64})$/.exec(version ?? "")?.[1];
  if (!commit || !gated)
    return ["The shards name no commit that is known here, so they may be of another one."];
  if (gated.startsWith(commit)) return [];
  const problem = `The shards ran on the commit ${commit.slice(0, 7)}, and this job gates ${gated.slice(0, 7)}.`;
  const fix = "Check out the same commit in every job, and merge only this run's shards.";
  // A pull request's head and its test merge are the same change.
  const pull = event.payload.pull_request;
  if (pull && [event.sha, pull.head.sha].some((sha) => sha?.startsWith(commit))) return [`${problem} ${fix}`];
  throw new InputError(problem, fix);
}
