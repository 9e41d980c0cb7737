import { cut } from "../../text/safe.js";
import { ownPosts } from "../authorship.js";
import type { Job } from "../job.js";
import { markerOf } from "../pull/sticky.js";

/** Keeps one open issue for this config. After a person has closed it, the next fall opens another. */
export async function raisePatrolIssue(job: Job, report: string): Promise<void> {
  const { client, repo } = job.api;
  const marker = markerOf(job);
  const body = `${marker}\n${report}`;
  const open = { ...repo, state: "open", per_page: 100 } as const;
  for await (const { data } of client.paginate.iterator(client.rest.issues.listForRepo, open)) {
    const issues = data.filter(({ pull_request }) => !pull_request);
    const [ours] = await ownPosts(job.api, issues, marker);
    if (!ours) continue;
    await client.rest.issues.update({ ...repo, issue_number: ours.number, body });
    return job.log.info(`Updated issue ${ours.number}.`);
  }
  const title = cut(`Tiergate patrol: production got worse (${job.checkout.config})`, 256);
  const { data } = await client.rest.issues.create({ ...repo, title, body });
  job.log.info(`Opened issue ${data.number}.`);
}
