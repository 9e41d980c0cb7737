import { InputError } from "../../text/errors.js";
import { type Pull, pullNumber, pullSchema } from "../event.js";
import { describeFailure, statusOf } from "../github.js";
import type { Job } from "../job.js";
import { headWhenLabelled, sameLabel } from "./history.js";
import { type Grant, type Grants, readGrants } from "./sticky.js";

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
    // A run that is started again gets its first payload, whose labels may be long gone.
    if (asOfEvent && event.run.attempt === 1) return asOfEvent;
    throw new InputError(
      `The pull request's labels could not be read (${describeFailure(error)}).`,
      "Give the job the permission `pull-requests: write`, or `read`, and run it again.",
    );
  }
}

/** What a label would have to stand for, to count in this run. */
export interface Claim {
  kind: keyof Grants;
  label: string;
  /** A fingerprint of it. */
  subject: string;
  /** The same fingerprint, for an earlier head of the pull request. */
  subjectAt: (head: string) => Promise<string>;
}

export interface LabelState {
  state: "absent" | "holds" | "lapsed" | "unknown";
  /** What the label is known to have been given for. */
  grant?: Grant;
  /** It holds on the word of the merge queue alone. */
  unverified?: boolean;
  /** Why it is unknown. */
  cause?: string;
}

/** A label counts only for what stood when it was put on. The cheapest proof of that is tried first. */
export async function standingOf(job: Job, pull: Pull, claim: Claim): Promise<LabelState> {
  if (!carries(pull, claim.label)) return { state: "absent" };
  const holds = { state: "holds", grant: { subject: claim.subject, head: pull.head.sha } } as const;
  if (cameWithEvent(job, claim.label)) return holds;

  const queued = job.event.payload.merge_group !== undefined;
  const grants = await readGrants(job, pull.number).catch(() => undefined);
  const grant = grants?.[claim.kind];
  // In the queue the change is merged with those ahead of it, so it is known by its head.
  if (grant && (grant.subject === claim.subject || (queued && grant.head === pull.head.sha))) return holds;

  try {
    return (await historyAgrees(job, pull, claim)) ? holds : { state: "lapsed", grant };
  } catch (error) {
    if (grant) return { state: "lapsed", grant };
    // A private fork's pushes are hidden. But the queue admits only a head on which this check has passed.
    if (queued && grants && statusOf(error) === 404) return { ...holds, unverified: true };
    return { state: "unknown", cause: describeFailure(error) };
  }
}

function carries(pull: Pull | undefined, label: string): boolean {
  return pull?.labels.some(({ name }) => sameLabel(name, label)) ?? false;
}

function cameWithEvent({ event: { payload } }: Job, label: string): boolean {
  if (payload.action === "opened") return carries(payload.pull_request, label);
  return payload.action === "labeled" && sameLabel(payload.label?.name, label);
}

async function historyAgrees(job: Job, pull: Pull, claim: Claim): Promise<boolean> {
  const head = await headWhenLabelled(job.api, pull, claim.label);
  return head !== undefined && (head === pull.head.sha || (await claim.subjectAt(head)) === claim.subject);
}
