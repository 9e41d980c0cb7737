import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { GithubConfig } from "../config/github.js";
import { loadProject, type Project } from "../config/load.js";
import type { Stage } from "../domain/run.js";
import type { RunRequest } from "../run/context.js";
import { InputError } from "../text/errors.js";
import { commitBeforePush, type Event, isAfterClosing, refuseUnsafe, stageFor, tagName } from "./event.js";
import { type Access, readInputs } from "./inputs.js";
import type { Job, Outcome } from "./job.js";
import { checkJudgeKey } from "./judge-key.js";
import { checkPaths } from "./paths.js";
import type { Reporting } from "./publish.js";
import { type Base, readBase } from "./pull/base.js";
import { checkCheckout } from "./pull/checked-out.js";
import { guardPull } from "./pull/guard.js";
import type { BaseRecordings } from "./pull/recordings.js";
import { checkTestMerge } from "./pull/test-merge.js";
import { fetchCommit } from "./repository/commits.js";

export interface ActionPlan {
  kind: "planned";
  project: Project;
  /** The base's `github` settings, unless the pull request's own are trusted. */
  policy: GithubConfig;
  request: RunRequest & { out: string };
  /** The base's baseline, to use in place of the checkout's. */
  baseline?: Buffer;
  /** The recordings that go with that baseline. */
  recordings?: BaseRecordings;
  /** The shards' folders, if the run only merges them. */
  merge?: string[];
  /** The input `cache-key`. */
  cacheKey: string;
}

/**
 * Reads the event, both configs and the labels, and says what to run. It calls neither the agent nor the judge.
 * It fills in `reporting` as it goes, so that an error at any point is reported in the right way.
 */
export async function plan(job: Job, access: Access, reporting: Reporting): Promise<ActionPlan | Outcome> {
  const { event } = job;
  refuseUnsafe(event);
  if (isAfterClosing(event)) return { kind: "not_evaluated", why: "The pull request is closed." };
  reporting.posts = true;
  const { stage: asked, merge, cacheKey, ...inputs } = readInputs();
  reporting.posts = inputs.shard === undefined;
  if (event.payload.deleted) return { kind: "not_evaluated", why: "The branch or tag was deleted." };

  const { project, base, checkoutWarnings } = await readConfigs(job, access, reporting);
  const { config } = project;
  const stage = asked === "auto" ? stageFor(event, config.github.release_tags) : asked;
  reporting.stage = stage;
  const guard = base && (await guardPull(job, base, project, reporting.policy));
  reporting.grants = guard?.grants;
  if (!guard || guard.trusted) reporting.policy = config.github;

  const paths = stage === "release" ? undefined : await checkPaths(job, config, base?.commit, inputs.traces);
  if (paths?.untouched && !guard?.request.bar && checkoutWarnings.length === 0) {
    return { kind: "not_evaluated", why: "None of the files that `paths` names has changed." };
  }
  const { policy } = reporting;
  const request = {
    ...inputs,
    ...guard?.request,
    stage,
    apiKey: access.apiKey,
    out: access.out,
    baseCommit: base?.sha ?? (inputs.traces || config.agent.traces ? await fetchBeforePush(job) : undefined),
  };
  const unjudged = merge ? {} : checkJudgeKey(job, project, request, policy);
  const warnings = [
    unjudged.warnings,
    checkoutWarnings,
    paths?.warnings,
    guard?.request.warnings,
    asked === "auto" ? tagWarning(event, stage) : undefined,
  ].flatMap((some) => some ?? []);
  const { baseline, recordings } = guard ?? {};
  return {
    kind: "planned",
    project,
    policy,
    merge,
    cacheKey,
    baseline,
    recordings,
    request: { ...request, ...unjudged, warnings },
  };
}

/** The base's config is read first, so that its policy applies even if the pull request's config is broken. */
async function readConfigs(
  job: Job,
  access: Access,
  reporting: Reporting,
): Promise<{ project: Project; base?: Base; checkoutWarnings: string[] }> {
  const { pull_request, merge_group } = job.event.payload;
  const base = pull_request || merge_group ? await readBase(job) : undefined;
  if (typeof base?.config === "object") reporting.policy = base.config.github;
  const checkoutWarnings = base ? [...(await checkCheckout(job)), ...(await checkTestMerge(job))] : [];
  const file = resolve(job.host.cwd, access.config);
  if (!existsSync(file)) {
    const fix = "Run actions/checkout before this step, and name the file with the input `config`.";
    throw new InputError("There is no such config file.", fix, { file });
  }
  const project = await loadProject(file, job.host.cwd);
  if (!base || base.config === "missing") reporting.policy = project.config.github;
  return { project, base, checkoutWarnings };
}

/** It shows whether committed traces are older than a pushed change. After a force push it may be gone. */
async function fetchBeforePush({ event, checkout }: Job): Promise<string | undefined> {
  const sha = commitBeforePush(event);
  return (
    sha &&
    fetchCommit(checkout, sha).then(
      () => sha,
      () => undefined,
    )
  );
}

function tagWarning(event: Event, stage: Stage): string | undefined {
  const tag = tagName(event);
  if (!tag || stage === "release") return undefined;
  return `The tag \`${tag}\` does not match \`github.release_tags\`, so it was not verified as a release.`;
}
