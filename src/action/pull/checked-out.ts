import { InputError } from "../../text/errors.js";
import type { Event } from "../event.js";
import type { Job } from "../job.js";
import { type Git, headCommit, isShallow, tryGit } from "../repository/checkout.js";
import { mergeBase } from "../repository/commits.js";

const FIX = "Take `ref` off actions/checkout, so that it checks out the commit of the event.";

/** Throws if the checkout lacks the change that is being gated, and returns a warning if it may lack it. */
export async function checkCheckout({ event, api, checkout: { git } }: Job): Promise<string[]> {
  const { base, head, kind } = gatedChange(event);
  const at = await headCommit(git);
  if (!at || !head || [at.sha, ...at.parents].some((sha) => sha.startsWith(head))) return [];
  // GitHub's test merge can lag behind a push, and a squashed merge never contains the head.
  if (at.sha === event.sha && (at.parents.length === 2 || event.payload.action === "closed")) return [];

  const contains =
    (await containsByGit(git, head)) ??
    (await mergeBase(api, head, at.sha).catch(() => undefined))?.startsWith(head);
  if (contains) return [];
  const isBase = base !== undefined && at.sha.startsWith(base);
  const here = at.sha.slice(0, 7);
  const wanted = `${head.slice(0, 7)}, the head of the ${kind}`;
  if (contains === false || (isBase && (await succeeds(git, "diff", "--quiet", "HEAD")))) {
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

/** A merge that is not committed yet counts too. Undefined if git cannot tell, as in a shallow clone. */
async function containsByGit(git: Git, head: string): Promise<boolean | undefined> {
  if (!(await succeeds(git, "cat-file", "-e", `${head}^{commit}`))) return undefined;
  for (const tip of ["HEAD", "MERGE_HEAD"]) {
    if (await succeeds(git, "merge-base", "--is-ancestor", head, tip)) return true;
  }
  return (await isShallow(git)) ? undefined : false;
}

async function succeeds(git: Git, ...args: string[]): Promise<boolean> {
  return (await tryGit(git, ...args)) !== undefined;
}
