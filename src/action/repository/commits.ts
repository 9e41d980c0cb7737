import type { Job } from "../job.js";
import { apiCommit } from "./contents.js";
import { gitCommit, headOf } from "./git.js";
import type { Commit } from "./tree.js";

export function openCommit({ checkout, api }: Job, sha: string): Promise<Commit> {
  return gitCommit(checkout.git, sha).catch(() => apiCommit(api, sha));
}

/** The commit that is checked out. */
export async function openHead(job: Job): Promise<Commit> {
  return openCommit(job, (await checkedOut(job)).sha);
}

/** Without git, `actions/checkout` unpacks an archive of the event's commit. */
function checkedOut({ checkout, api, event }: Job): ReturnType<typeof headOf> {
  return headOf(checkout.git).catch(async () => {
    const ref = event.sha ?? "";
    const { data } = await api.client.rest.repos.getCommit({ ...api.repo, ref, per_page: 1 });
    return { sha: data.sha, parents: data.parents.map(({ sha }) => sha) };
  });
}

/** The commit that a pull request or a merge group would land on. */
export async function baseSha(job: Job): Promise<string> {
  const { merge_group: group, pull_request: pull } = job.event.payload;
  if (group) return group.base_sha;
  // The payload's base can be older than the test merge's. It serves only where the branch itself is checked out.
  const { sha, parents } = await checkedOut(job);
  const base = parents.length === 2 && sha !== pull?.head.sha ? parents[0] : pull?.base.sha;
  if (base === undefined) throw new Error("the event names no base commit");
  return base;
}
