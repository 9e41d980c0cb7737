import type { LabelState } from "../../report/wording/settings.js";
import { InputError } from "../../text/errors.js";
import { type Pull, pullNumber, pullSchema } from "../event.js";
import { describeFailure, type GitHubApi, httpStatus, splitRepository } from "../github.js";
import type { Job } from "../job.js";
import { type Grant, type Grants, readGrants } from "../posts.js";

/** The pull request at the commit that this run grades, with the labels that it has now. */
export async function readPull({ event, api }: Job): Promise<Pull> {
  const asOfEvent = event.payload.pull_request;
  try {
    const number = pullNumber(event);
    if (number === undefined) throw new Error("the merge group's branch names no pull request");
    const { data } = await api.client.rest.pulls.get({ ...api.repo, pull_number: number });
    const now = pullSchema.parse({ ...data, number });
    return { ...(asOfEvent ?? now), labels: now.labels };
  } catch (error) {
    // A re-run gets the payload of the first attempt, whose labels may have been removed since.
    if (asOfEvent && event.run.attempt === 1) return asOfEvent;
    throw new InputError(
      `The pull request's labels could not be read (${describeFailure(error)}).`,
      "Give the job the permission `pull-requests: write`, or `read`, and run it again.",
    );
  }
}

/** What a label must have been given for, to count in this run. */
export interface LabelClaim {
  kind: keyof Grants;
  label: string;
  /** A fingerprint of the changes to approve, or of the commit to override. */
  subject: string;
  /** The same fingerprint, for an earlier head of the pull request. */
  subjectAt: (head: string) => Promise<string>;
}

/** `grant` is what the label is known to have been given for. */
export type CheckedLabel = LabelState & { grant?: Grant };

/** A label counts only for the change as it was when the label was added. The cheapest proof is tried first. */
export async function checkLabel(job: Job, pull: Pull, claim: LabelClaim): Promise<CheckedLabel> {
  if (!hasLabel(pull, claim.label)) return { state: "absent" };
  const valid = { state: "valid", grant: { subject: claim.subject, head: pull.head.sha } } as const;
  if (cameWithEvent(job, claim.label)) return valid;

  const queued = job.event.payload.merge_group !== undefined;
  const grants = await readGrants(job, pull.number).catch(() => undefined);
  const grant = grants?.[claim.kind];
  // In the merge queue the change is mixed with those ahead of it, so it is recognised by its head commit.
  if (grant && (grant.subject === claim.subject || (queued && grant.head === pull.head.sha))) return valid;

  try {
    return (await historyAgrees(job, pull, claim)) ? valid : { state: "lapsed", grant };
  } catch (error) {
    if (grant) return { state: "lapsed", grant };
    // GitHub hides a private fork's pushes. But the queue admits only a head on which this check has passed.
    if (queued && grants && httpStatus(error) === 404) return { ...valid, unverified: true };
    return { state: "unknown", cause: describeFailure(error) };
  }
}

function sameLabel(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}

function hasLabel(pull: Pull | undefined, label: string): boolean {
  return pull?.labels.some(({ name }) => sameLabel(name, label)) ?? false;
}

function cameWithEvent({ event: { payload } }: Job, label: string): boolean {
  if (payload.action === "opened") return hasLabel(payload.pull_request, label);
  return payload.action === "labeled" && sameLabel(payload.label?.name, label);
}

async function historyAgrees(job: Job, pull: Pull, claim: LabelClaim): Promise<boolean> {
  const head = await headWhenLabelled(job.api, pull, claim.label);
  return head !== undefined && (head === pull.head.sha || (await claim.subjectAt(head)) === claim.subject);
}

/**
 * The pull request's head when a label was last added, if that is known. GitHub itself records the time of the label
 * and of each push, so a false date on a commit or a force push cannot change the answer.
 */
async function headWhenLabelled(api: GitHubApi, pull: Pull, label: string): Promise<string | undefined> {
  const time = await labelTime(api, pull.number, label);
  const fork = pull.head.repo?.full_name;
  if (time === undefined || fork === undefined) return undefined;
  const branch = { ...splitRepository(fork), ref: `refs/heads/${pull.head.ref}`, per_page: 100 };
  const pages = api.client.paginate.iterator(api.client.rest.repos.listActivities, branch);
  for await (const { data: newestFirst } of pages) {
    // Times are in whole seconds. A push in the label's own second may have come after it.
    const push = newestFirst.find(({ timestamp }) => Date.parse(timestamp) < time);
    if (push) return push.after;
  }
  return undefined;
}

/** When a label was last added. Undefined if the pull request has been pointed at another branch since. */
async function labelTime(
  { client, repo }: GitHubApi,
  pull: number,
  label: string,
): Promise<number | undefined> {
  const issue = { ...repo, issue_number: pull, per_page: 100 };
  const last = (await client.paginate(client.rest.issues.listEvents, issue)).findLast(
    (entry) =>
      entry.event === "base_ref_changed" ||
      (entry.event === "labeled" && "label" in entry && sameLabel(entry.label.name, label)),
  );
  return last?.event === "labeled" ? Date.parse(last.created_at) : undefined;
}
