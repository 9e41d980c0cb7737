import * as z from "zod";
import type { Stage } from "../domain/run.js";
import type { Environment } from "../io/host.js";
import { validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";
import { pathMatcher } from "../text/glob.js";

const sha = z.string().regex(/^[0-9a-f]{7,64}$/, "expected a commit's hash");
const label = z.object({ name: z.string() });
const side = z.object({
  sha: sha.optional(),
  ref: z.string().optional(),
  repo: z.object({ full_name: z.string().optional() }).nullish(),
});

/** The fields of a pull request that both an event and the API give. */
export const pullSchema = z.object({
  number: z.int(),
  state: z.string().optional(),
  merged: z.boolean().nullish(),
  labels: z.array(label).default([]),
  user: z.object({ login: z.string().optional() }).nullish(),
  head: side.prefault({}),
  base: side.prefault({}),
  /** Only in a stack of pull requests. Its base is the branch that they all land on. */
  stack: z.object({ base: z.object({ ref: z.string() }) }).nullish(),
});
export type Pull = z.output<typeof pullSchema>;

const payloadSchema = z.object({
  action: z.string().optional(),
  label: label.optional(),
  before: z.string().optional(),
  deleted: z.boolean().optional(),
  /** Has `base` if the edit aimed the pull request at another branch. */
  changes: z.object({ base: z.unknown().optional() }).optional().catch(undefined),
  pull_request: pullSchema.optional(),
  merge_group: z
    .object({
      base_sha: sha,
      head_sha: sha.optional().catch(undefined),
      base_ref: z.string().optional(),
      head_ref: z.string().optional(),
    })
    .optional(),
});

/** What started this run of the workflow. */
export interface Event {
  name: string;
  payload: z.output<typeof payloadSchema>;
  /** `owner/name`. */
  repository: string;
  ref: string;
  sha: string | undefined;
  actor: string | undefined;
  run: { id: number; attempt: number; url: string | undefined };
  /** The workflow's file, from the root of its repository. */
  workflow: string | undefined;
}

export function readEvent(env: Environment, payload: unknown): Event {
  const { GITHUB_REPOSITORY: repository = "", GITHUB_SERVER_URL: server, GITHUB_RUN_ID: id } = env;
  return {
    name: env.GITHUB_EVENT_NAME ?? "",
    payload: validate(payloadSchema, payload, { file: env.GITHUB_EVENT_PATH ?? "the event" }),
    repository,
    ref: env.GITHUB_REF ?? "",
    sha: env.GITHUB_SHA,
    actor: env.GITHUB_ACTOR,
    run: {
      id: Number(id) || 0,
      attempt: Number(env.GITHUB_RUN_ATTEMPT) || 1,
      url: server && id ? `${server}/${repository}/actions/runs/${id}` : undefined,
    },
    workflow: /\/(\.github\/workflows\/[^@]+)@/.exec(env.GITHUB_WORKFLOW_REF ?? "")?.[1],
  };
}

export function refuseUnsafe(event: Event): void {
  if (event.name !== "pull_request_target") return;
  throw new InputError(
    "Tiergate refuses pull_request_target. That event checks out the default branch, so the wrong code would be graded, and checking out the pull request instead would run a stranger's code with your secrets.",
    "Run the workflow on pull_request. For forks, see github.forks in the config.",
  );
}

/** Whether the event came after its pull request was merged or closed. Labels and edits still start runs then. */
export function isAfterClosing({ payload: { action, pull_request: pull } }: Event): boolean {
  return action !== "closed" && (pull?.state === "closed" || pull?.merged === true);
}

/** The commit that a branch was at before a push. For a new branch, GitHub gives a hash of zeros. */
export function commitBeforePush({ name, payload: { before = "" } }: Event): string | undefined {
  return name === "push" && /^(?!0+$)[0-9a-f]+$/.test(before) ? before : undefined;
}

export function tagName(event: Event): string | undefined {
  return /^refs\/tags\/(.+)$/.exec(event.ref)?.[1];
}

export function stageFor(event: Event, releaseTags: string[]): Stage {
  const tag = tagName(event);
  const released = tag !== undefined && pathMatcher(releaseTags)(tag);
  switch (event.name) {
    case "push":
      return released ? "release" : "push";
    case "workflow_dispatch":
      return released ? "release" : "pr";
    case "pull_request":
    case "merge_group":
      return "pr";
    case "release":
      return "release";
    case "schedule":
      return "patrol";
    default:
      throw new InputError(`The event "${event.name}" has no stage.`, "Name one with the input `stage`.");
  }
}

/** Whether GitHub keeps the repository's secrets from this run. */
export function isDeniedSecrets({ payload: { pull_request: pull }, repository, actor }: Event): boolean {
  if ([actor, pull?.user?.login].includes("dependabot[bot]")) return true;
  // The repository of a fork that was deleted is null.
  const head = pull?.head.repo;
  return head === null || (head?.full_name ?? repository).toLowerCase() !== repository.toLowerCase();
}

/** A merge group's payload has no pull request, but its branch is named `gh-readonly-queue/BASE/pr-N-SHA`. */
export function pullNumber({ payload, ref }: Event): number | undefined {
  if (!payload.merge_group) return payload.pull_request?.number;
  const number = /\/pr-(\d+)-[^/]+$/.exec(payload.merge_group.head_ref ?? ref)?.[1];
  return number === undefined ? undefined : Number(number);
}
