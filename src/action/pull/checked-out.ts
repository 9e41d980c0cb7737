import { InputError } from "../../text/errors.js";
import type { Job } from "../job.js";
import { type Git, headOf, isShallow } from "../repository/git.js";

const MEND = "Take `ref` off actions/checkout, so that it checks out the commit of the event.";

/** Throws where the checkout is known to lack the change that is gated. Gives a warning where it only may. */
export async function checkCheckout(job: Job): Promise<string[]> {
  const { event, checkout } = job;
  const { base, head, kind } = changeOf(job);
  const at = await headOf(checkout.git).catch(() => undefined);
  if (!at || !head || [at.sha, ...at.parents].some((sha) => sha.startsWith(head))) return [];
  // GitHub's own merge can lag a push, and once it is squashed it never holds the head.
  if (at.sha === event.sha && (at.parents.length === 2 || event.payload.action === "closed")) return [];

  const holds = (await holdsByGit(checkout.git, head)) ?? (await holdsByApi(job, at.sha, head));
  if (holds) return [];
  const isBase = base !== undefined && at.sha.startsWith(base);
  const here = at.sha.slice(0, 7);
  const wanted = `${head.slice(0, 7)}, the head of the ${kind}`;
  if (holds === false || (isBase && (await succeeds(checkout.git, "diff", "--quiet", "HEAD")))) {
    const where = isBase ? `the base, ${here}` : here;
    throw new InputError(
      `The workspace is checked out at ${where}, which does not contain ${wanted}. So the change would not be evaluated.`,
      MEND,
    );
  }
  if (at.sha === event.sha) return [];
  return [`The workspace is checked out at ${here}, which may not contain ${wanted}. ${MEND}`];
}

function changeOf({ event }: Job): { base?: string; head?: string; kind: string } {
  const { pull_request: pull, merge_group: group } = event.payload;
  if (group) return { base: group.base_sha, head: group.head_sha, kind: "merge group" };
  return { base: pull?.base.sha, head: pull?.head.sha, kind: "pull request" };
}

function succeeds(git: Git, ...args: string[]): Promise<boolean> {
  return git(args).then(
    () => true,
    () => false,
  );
}

/** A merge that is not committed yet counts. Only a whole history can show that a commit is not in it. */
async function holdsByGit(git: Git, head: string): Promise<boolean | undefined> {
  if (!(await succeeds(git, "cat-file", "-e", `${head}^{commit}`))) return undefined;
  for (const tip of ["HEAD", "MERGE_HEAD"]) {
    if (await succeeds(git, "merge-base", "--is-ancestor", head, tip)) return true;
  }
  return (await isShallow(git)) ? undefined : false;
}

async function holdsByApi({ api }: Job, sha: string, head: string): Promise<boolean | undefined> {
  const span = { ...api.repo, basehead: `${head}...${sha}`, per_page: 1 };
  return api.client.rest.repos
    .compareCommitsWithBasehead(span)
    .then(({ data }) => data.merge_base_commit.sha.startsWith(head))
    .catch(() => undefined);
}
