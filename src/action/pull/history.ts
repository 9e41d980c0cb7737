import type { Pull } from "../event.js";
import { type Api, repoOf } from "../github.js";

export function sameLabel(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}

/**
 * The pull request's head when a label was last put on, or undefined where that says nothing about today's change.
 * Both times are GitHub's own, of the label and of each push, so neither a commit's date nor a force push moves them.
 */
export async function headWhenLabelled(api: Api, pull: Pull, label: string): Promise<string | undefined> {
  const time = await labelTime(api, pull.number, label);
  const fork = pull.head.repo?.full_name;
  if (time === undefined || fork === undefined) return undefined;
  const branch = { ...repoOf(fork), ref: `refs/heads/${pull.head.ref}`, per_page: 100 };
  const pages = api.client.paginate.iterator(api.client.rest.repos.listActivities, branch);
  for await (const { data: newestFirst } of pages) {
    // Times are in whole seconds. A push in the label's own second may have come after it.
    const push = newestFirst.find(({ timestamp }) => Date.parse(timestamp) < time);
    if (push) return push.after;
  }
  return undefined;
}

async function labelTime({ client, repo }: Api, pull: number, label: string): Promise<number | undefined> {
  const issue = { ...repo, issue_number: pull, per_page: 100 };
  const last = (await client.paginate(client.rest.issues.listEvents, issue)).findLast(
    (entry) =>
      entry.event === "base_ref_changed" ||
      (entry.event === "labeled" && "label" in entry && sameLabel(entry.label.name, label)),
  );
  return last?.event === "labeled" ? Date.parse(last.created_at) : undefined;
}
