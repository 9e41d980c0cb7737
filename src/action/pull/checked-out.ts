import { tryGit } from "../../io/git.js";
import { InputError } from "../../text/errors.js";
import type { Event } from "../event.js";
import type { Job } from "../job.js";
import { checkedOut } from "../repository/commits.js";
import { succeeds } from "../repository/git.js";
import { hasInHistory } from "../repository/history.js";
import { readingBase } from "./base.js";

const FIX = "Take `ref` off actions/checkout, so that it checks out the commit of the event.";

/** Throws if the checkout lacks the change that is being gated, and returns a warning if it may lack it. */
export async function checkCheckout(job: Job): Promise<string[]> {
  const { event } = job;
  const { git } = job.checkout;
  const { base, head, kind } = gatedChange(event);
  const at = await readingBase(() => checkedOut(job));
  if (!head || [at.sha, ...at.parents].some((sha) => sha.startsWith(head))) return [];
  // `checkTestMerge` looks at the event's own merge, and a squashed merge never contains the head.
  if (at.sha === event.sha && (at.parents.length === 2 || event.payload.action === "closed")) return [];
  // A merge that is not committed yet counts too.
  if (await succeeds(git, "merge-base", "--is-ancestor", head, "MERGE_HEAD")) return [];
  const contains = await hasInHistory(job.checkout, at.sha, head);
  if (contains) return [];
  const isBase = base !== undefined && at.sha.startsWith(base);
  const here = at.sha.slice(0, 7);
  const wanted = `${head.slice(0, 7)}, the head of the ${kind}`;
  if (contains === false || (isBase && (await tryGit(git, "diff", "--no-ext-diff", "HEAD")) === "")) {
    const where = isBase ? `the base, ${here}` : here;
    throw new InputError(
      `The workspace is checked out at ${where}, which does not contain ${wanted}. So the change would not be evaluated.`,
      FIX,
    );
  }
  if (at.sha === event.sha) return [];
  return [`The workspace is checked out at ${here}, which may not contain ${wanted}. ${FIX}`];
}

function gatedChange(event: Event): { base?: string; head?: string; kind: string } {
  const { pull_request: pull, merge_group: group } = event.payload;
  if (group) return { base: group.base_sha, head: group.head_sha, kind: "merge group" };
  return { base: pull?.base.sha, head: pull?.head.sha, kind: "pull request" };
}
