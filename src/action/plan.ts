import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadProject, type Project } from "../config/load.js";
import type { RunRequest } from "../run/context.js";
import { InputError } from "../text/errors.js";
import { refuseUnsafe, stageFor, tagOf } from "./event.js";
import { type Access, readInputs } from "./inputs.js";
import type { Job } from "./job.js";
import { withoutKey } from "./judging.js";
import type { Outcome, Setting } from "./outcome.js";
import { type Base, readBase } from "./pull/base.js";
import { checkCheckout } from "./pull/checked-out.js";
import { type Guard, guardPull } from "./pull/guard.js";
import { reachOf } from "./untouched.js";

export interface ActionPlan {
  kind: "planned";
  project: Project;
  /** The base's, unless the pull request's own applies. */
  policy: Setting["policy"];
  request: RunRequest & { out: string };
  /** The base's baseline, in place of the checkout's. */
  baseline?: Buffer;
  /** The shards' folders, where the run only merges them. */
  merge?: string[];
}

/** Reads the event, both configs and the labels, and says what to run. It spends nothing. */
export async function plan(job: Job, access: Access, setting: Setting): Promise<ActionPlan | Outcome> {
  const { event } = job;
  refuseUnsafe(event);
  setting.speaks = true;
  const { stage: asked, merge, ...inputs } = readInputs();
  setting.speaks = inputs.shard === undefined;
  if (event.payload.deleted) return { kind: "not_evaluated", why: "The branch or tag was deleted." };

  const { project, base, doubts } = await readConfigs(job, access, setting);
  const { config } = project;
  const stage = asked === "auto" ? stageFor(event, config.github.release_tags) : asked;
  setting.stage = stage;
  const guard = base && (await guardPull(job, base, config, setting.policy));
  setting.grants = guard?.grants;
  if (!guard || guard.trusted) setting.policy = config.github;

  const reach = stage === "release" ? undefined : await reachOf(job, config, base?.commit, inputs.traces);
  if (reach?.untouched && !guard?.request.bar && doubts.length === 0) {
    return { kind: "not_evaluated", why: "None of the files that `paths` names has changed." };
  }
  const request = { ...inputs, ...guard?.request, stage, apiKey: access.apiKey };
  const keyless = merge ? {} : withoutKey(job, project, request, setting.policy);
  const warnings = [
    ...(keyless.warnings ?? []),
    ...doubts,
    ...(reach?.warnings ?? []),
    ...warningsOf(job, guard, asked === "auto" && stage),
  ];
  return {
    kind: "planned",
    project,
    policy: setting.policy,
    merge,
    baseline: guard?.baseline,
    request: { ...request, ...keyless, warnings },
  };
}

/** The base's comes first, so that its policy holds even where the pull request's config is broken. */
async function readConfigs(
  job: Job,
  access: Access,
  setting: Setting,
): Promise<{ project: Project; base?: Base; doubts: string[] }> {
  const { pull_request, merge_group } = job.event.payload;
  const base = pull_request || merge_group ? await readBase(job) : undefined;
  if (typeof base?.config === "object") setting.policy = base.config.github;
  const doubts = base ? await checkCheckout(job) : [];
  const file = resolve(job.host.cwd, access.config);
  if (!existsSync(file)) {
    const mend = "Run actions/checkout before this step, and name the file with the input `config`.";
    throw new InputError("There is no such config file.", mend, { file });
  }
  const project = await loadProject(file, job.host.cwd);
  if (!base || base.config === "missing") setting.policy = project.config.github;
  return { project, base, doubts };
}

function warningsOf({ event }: Job, guard: Guard | undefined, chosen: Setting["stage"] | false): string[] {
  const tag = tagOf(event);
  const unreleased = `The tag \`${tag}\` does not match \`github.release_tags\`, so it was not verified as a release.`;
  return [...(guard?.request.warnings ?? []), ...(tag && chosen && chosen !== "release" ? [unreleased] : [])];
}
