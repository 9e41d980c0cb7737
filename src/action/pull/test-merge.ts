// GitHub does not always make its test merge again after a push, or after a pull request is aimed at another branch.

import { tryGit } from "../../io/git.js";
import { InputError } from "../../text/errors.js";
import type { Pull } from "../event.js";
import type { Job } from "../job.js";
import { checkedOut, fetchCommit, mergeSides, openCommit } from "../repository/commits.js";
import { type CommitHeader, readHeader, succeeds } from "../repository/git.js";
import { branchTip, hasInHistory, mergeBase } from "../repository/history.js";
import { changedPaths } from "../repository/tree.js";
import { readingBase } from "./base.js";

const FIX =
  "Push a commit, even an empty one, so that GitHub merges again. Running this job again gets the same merge.";

const brief = (sha: string): string => sha.slice(0, 7);

/** Throws if the checked-out test merge is not of this pull request as it is now, and warns if it may not be. */
export async function checkTestMerge(job: Job): Promise<string[]> {
  const { pull_request: pull, action } = job.event.payload;
  if (!pull || action === "closed") return [];
  const at = await readingBase(() => checkedOut(job));
  const sides = mergeSides(at, pull.head.sha);
  if (!sides) return [];
  // `checkCheckout` has looked for the head in any commit that is not the event's.
  const ofHead = at.sha === job.event.sha ? await checkHead(job, pull, sides.head) : [];
  const below = await readingBase(() => layerBelow(job, pull, sides.base));
  return [...ofHead, ...(await checkBase(job, pull, below ?? sides.base))];
}

async function checkHead(job: Job, { head: { sha: head } }: Pull, merged: string): Promise<string[]> {
  if (!head || merged.startsWith(head)) return [];
  const contains = await hasInHistory(job.checkout, merged, head);
  if (contains) return [];
  const problem = `GitHub's test merge is of the commit ${brief(merged)}, and the pull request's head is ${brief(head)}.`;
  if (contains === undefined && (await isHandMade(job, head))) return [problem];
  throw new InputError(`${problem} So the change would not be evaluated.`, FIX);
}

/** An event that was written for a trial run names a head that no repository has, beside a merge of the user's own. */
async function isHandMade(job: Job, head: string): Promise<boolean> {
  const { git, remotes } = job.checkout;
  const subject = (await tryGit(git, "log", "-1", "--format=%s")) ?? "";
  if (/^Merge [0-9a-f]{40,} into /.test(subject) || (await fetchHeader(job, head))) return false;
  // Only a server that answers can be said to lack the commit.
  for (const remote of remotes) if (await succeeds(git, "ls-remote", remote, "HEAD")) return true;
  return false;
}

async function fetchHeader({ checkout }: Job, sha: string): Promise<CommitHeader | undefined> {
  await fetchCommit(checkout, sha).catch(() => {});
  return readHeader(checkout.git, sha);
}

/**
 * In a stack, GitHub merges a pull request into the test merge of the one below it, and so on down to the stack's
 * own base. If `merged` is such a merge, this gives the commit of the branch below that went into it.
 */
async function layerBelow(job: Job, { base, stack }: Pull, merged: string): Promise<string | undefined> {
  if (!stack || stack.base.ref === base.ref || merged === base.sha) return undefined;
  const header = await fetchHeader(job, merged);
  const below = header?.parents[1];
  if (!below) return undefined;
  // The branch below can hold a merge of its own.
  const tip = base.ref && (await branchTip(job.checkout, base.ref));
  if (tip && (await hasInHistory(job.checkout, tip, merged))) return undefined;
  const trunk = await branchTip(job.checkout, stack.base.ref);
  const bottom = trunk && (await mergeBase(job.checkout, merged, trunk));
  for (let at: CommitHeader | undefined = header; at?.parents.length === 2; ) {
    const first = at.parents[0] as string;
    if (first === bottom) return below;
    at = await fetchHeader(job, first);
  }
  return undefined;
}

/** The event's base can lag behind the merge's, so any commit from that one to the branch's tip will do. */
async function checkBase(job: Job, { base: { ref, sha: named } }: Pull, merged: string): Promise<string[]> {
  if (!ref || !named || merged.startsWith(named)) return [];
  const tip = await branchTip(job.checkout, ref);
  if (tip === merged) return [];
  const findings = tip?.startsWith(named)
    ? [false]
    : [
        tip && (await hasInHistory(job.checkout, tip, merged)),
        await hasInHistory(job.checkout, merged, named),
      ];
  if (findings.every(Boolean) || (tip && (await haveSameFiles(job, merged, tip)))) return [];
  const problem = `GitHub's test merge is into the commit ${brief(merged)}`;
  if (!findings.includes(false) && !job.event.payload.changes?.base) {
    return [`${problem}, which could not be confirmed as a recent commit of the branch ${ref}.`];
  }
  throw new InputError(
    `${problem}, and the pull request is aimed at the branch ${ref}, at ${brief(tip ?? named)}. So the wrong code and baseline would be used.`,
    FIX,
  );
}

/** When the pull request that it was aimed at lands, the new base often has just the files of the old one. */
async function haveSameFiles(job: Job, one: string, other: string): Promise<boolean> {
  const changed = changedPaths(await openCommit(job, one), await openCommit(job, other));
  return (await changed.catch(() => undefined))?.length === 0;
}
