// What the Action posts on GitHub: one comment on a pull request, and one issue for patrol.
import * as z from "zod";
import { fingerprint } from "../text/fingerprint.js";
import { cut } from "../text/safe.js";
import type { GitHubApi } from "./github.js";
import type { Job } from "./job.js";

/** What a label was given for, and the pull request's head at the time. The comment keeps this for later runs. */
const grantSchema = z.object({ subject: z.string(), head: z.string().optional() });
const grantsSchema = z.object({ approval: grantSchema.optional(), override: grantSchema.optional() });
const stateSchema = grantsSchema.extend({ version: z.literal(1), run: z.number(), attempt: z.number() });

export type Grant = z.output<typeof grantSchema>;
export type Grants = z.output<typeof grantsSchema>;
type State = z.output<typeof stateSchema>;

interface CommentDraft {
  text: string;
  /** Whether to post it if there is no comment yet. An existing comment is always updated. */
  create: boolean;
  /** Undefined if the run ended before it read the labels. The comment then keeps the grants that it has. */
  grants: Grants | undefined;
}

interface Post {
  body?: string | null;
  user: { login: string } | null;
}

const WORKFLOW_BOT = "github-actions[bot]";

/** Leaves the pull request with at most one comment for this config: the newest run's. */
export async function writeComment(job: Job, pull: number, draft: CommentDraft): Promise<void> {
  const { client, repo } = job.api;
  const { id: run, attempt } = job.event.run;
  const comments = await findComments(job, pull);
  if (comments.some(({ state }) => state && (state.run - run || state.attempt - attempt) > 0)) {
    return job.log.info("A newer run has written the comment, so it stays.");
  }
  const [kept, ...duplicates] = comments;
  const { approval, override } = draft.grants ?? kept?.state ?? {};
  const state: State = { version: 1, run, attempt, approval, override };
  const body = `${marker(job)}<!-- ${JSON.stringify(state)} -->\n${draft.text}`;
  if (kept) await client.rest.issues.updateComment({ ...repo, comment_id: kept.id, body });
  else if (draft.create) await client.rest.issues.createComment({ ...repo, issue_number: pull, body });
  for (const { id } of duplicates) await client.rest.issues.deleteComment({ ...repo, comment_id: id });
}

export async function readGrants(job: Job, pull: number): Promise<Grants> {
  return (await findComments(job, pull))[0]?.state ?? {};
}

/** Our comments, oldest first. There are several only if two runs at once each found none. */
async function findComments(job: Job, pull: number): Promise<{ id: number; state?: State }[]> {
  const { client, repo } = job.api;
  const query = { ...repo, issue_number: pull, per_page: 100 };
  const own = await ownPosts(job, await client.paginate(client.rest.issues.listComments, query));
  return own.map(({ id, body = "" }) => ({ id, state: parseState(body.slice(marker(job).length)) }));
}

/** Only the text right after the marker is read, because the rest of a comment can quote the agent. */
function parseState(afterMarker: string): State | undefined {
  try {
    return stateSchema.parse(JSON.parse(/^<!-- (\{.*?\}) -->/.exec(afterMarker)?.[1] ?? ""));
  } catch {
    return undefined;
  }
}

/** Keeps one open issue for this config. Once a person has closed it, the next drop opens a new one. */
export async function raisePatrolIssue(job: Job, report: string): Promise<void> {
  const { client, repo } = job.api;
  const body = `${marker(job)}\n${report}`;
  const open = { ...repo, state: "open", per_page: 100 } as const;
  for await (const { data } of client.paginate.iterator(client.rest.issues.listForRepo, open)) {
    const issues = data.filter(({ pull_request }) => !pull_request);
    const [ours] = await ownPosts(job, issues);
    if (!ours) continue;
    await client.rest.issues.update({ ...repo, issue_number: ours.number, body });
    return job.log.info(`Updated issue ${ours.number}.`);
  }
  const title = cut(`Tiergate patrol: production got worse (${job.checkout.config})`, 256);
  const { data } = await client.rest.issues.create({ ...repo, title, body });
  job.log.info(`Opened issue ${data.number}.`);
}

/** The hidden text that starts each post for this config. */
function marker(job: Job): string {
  return `<!-- tiergate:${fingerprint(job.checkout.config)} -->`;
}

/** The posts that this Action wrote. Anyone can copy the marker, so the author is checked too. */
async function ownPosts<T extends Post>(job: Job, posts: T[]): Promise<T[]> {
  const start = marker(job);
  const marked = posts.filter(({ body }) => body?.startsWith(start));
  const byOthers = marked.some(({ user }) => user?.login !== WORKFLOW_BOT);
  const authors = [WORKFLOW_BOT, ...(byOthers ? await tokenLogins(job.api) : [])];
  return marked.filter(({ user }) => user && authors.includes(user.login));
}

/** Whom the token acts as. The REST API tells that only for a personal token, so an app's is asked through GraphQL. */
async function tokenLogins({ client }: GitHubApi): Promise<string[]> {
  try {
    return [(await client.rest.users.getAuthenticated()).data.login];
  } catch {
    return client
      .graphql<{ viewer: { login: string } }>("{ viewer { login } }")
      .then(({ viewer }) => [`${viewer.login.replace(/\[bot\]$/, "")}[bot]`])
      .catch(() => []);
  }
}
