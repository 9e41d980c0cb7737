import * as z from "zod";
import { fingerprint } from "../../text/fingerprint.js";
import { ownPosts } from "../authorship.js";
import type { Job } from "../job.js";

/** What a label was found to stand for, and the pull request's head at the time. */
const grantSchema = z.object({ subject: z.string(), head: z.string().optional() });
const grantsSchema = z.object({ approval: grantSchema.optional(), override: grantSchema.optional() });
const stateSchema = grantsSchema.extend({ version: z.literal(1), run: z.number(), attempt: z.number() });

export type Grant = z.output<typeof grantSchema>;
export type Grants = z.output<typeof grantsSchema>;
type State = z.output<typeof stateSchema>;

interface Sticky {
  id: number;
  state: State | undefined;
}

export function markerOf(job: Job): string {
  return `<!-- tiergate:${fingerprint(job.checkout.config)} -->`;
}

/** Only what directly follows the marker is read: an agent's words stand further down. */
function stateIn(body: string, marker: string): State | undefined {
  try {
    return stateSchema.parse(JSON.parse(/^<!-- (\{.*?\}) -->/.exec(body.slice(marker.length))?.[1] ?? ""));
  } catch {
    return undefined;
  }
}

/** Oldest first. There are several only after two runs have each found none. */
async function findStickies(job: Job, pull: number): Promise<Sticky[]> {
  const { client, repo } = job.api;
  const marker = markerOf(job);
  const all = await client.paginate(client.rest.issues.listComments, {
    ...repo,
    issue_number: pull,
    per_page: 100,
  });
  const own = await ownPosts(job.api, all, marker);
  return own.map(({ id, body = "" }) => ({ id, state: stateIn(body, marker) }));
}

export async function readGrants(job: Job, pull: number): Promise<Grants> {
  return (await findStickies(job, pull))[0]?.state ?? {};
}

export interface CommentDraft {
  text: string;
  /** Whether to post it where there is no comment yet. One that exists is always brought up to date. */
  create: boolean;
  /** Undefined where the run did not get as far as the labels. The comment then keeps those that it has. */
  grants: Grants | undefined;
}

/** Leaves the pull request with at most one comment for this config: the newest run's. */
export async function writeSticky(job: Job, pull: number, draft: CommentDraft): Promise<void> {
  const { client, repo } = job.api;
  const { id: run, attempt } = job.event.run;
  const stickies = await findStickies(job, pull);
  const isNewer = ({ state }: Sticky): boolean =>
    state !== undefined && (state.run - run || state.attempt - attempt) > 0;
  if (stickies.some(isNewer)) return job.log.info("A newer run has written the comment, so it stays.");
  const [kept, ...doubles] = stickies;
  const { approval, override } = draft.grants ?? kept?.state ?? {};
  const state: State = { version: 1, run, attempt, approval, override };
  const body = `${markerOf(job)}<!-- ${JSON.stringify(state)} -->\n${draft.text}`;
  if (kept) await client.rest.issues.updateComment({ ...repo, comment_id: kept.id, body });
  else if (draft.create) await client.rest.issues.createComment({ ...repo, issue_number: pull, body });
  for (const { id } of doubles) await client.rest.issues.deleteComment({ ...repo, comment_id: id });
}
