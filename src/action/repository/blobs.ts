// Reads many files of a commit at once. A token has about 1,000 requests an hour, so one for each file is too many.

import { createHash } from "node:crypto";
import type { Api } from "../github.js";
import type { Job } from "../job.js";
import type { Git } from "./checkout.js";

const FILES_AT_ONCE = 50;

/** The hash that git knows a file's content by. */
export function blobId(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** Gives the contents that have these hashes, from git or else from the API. What neither has is left out. */
export async function* readBlobs({ checkout, api }: Job, ids: string[]): AsyncGenerator<[string, Buffer]> {
  const none = (): Map<string, Buffer> => new Map();
  for (let at = 0; at < ids.length; at += FILES_AT_ONCE) {
    const some = ids.slice(at, at + FILES_AT_ONCE);
    const found = await blobsByGit(checkout.git, some).catch(none);
    yield* found;
    const rest = some.filter((id) => !found.has(id));
    if (rest.length > 0) yield* await blobsByApi(api, rest).catch(none);
  }
}

async function blobsByGit(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const reply = await git(["cat-file", "--batch"], `${ids.join("\n")}\n`);
  const found = new Map<string, Buffer>();
  let at = 0;
  for (const id of ids) {
    const start = reply.indexOf("\n", at) + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(reply.toString("latin1", at, start))?.[1];
    if (size !== undefined) found.set(id, reply.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return found;
}

/** GraphQL cuts a long file short, so a text counts only if it has the hash that was asked for. */
async function blobsByApi({ client, repo }: Api, ids: string[]): Promise<Map<string, Buffer>> {
  const fields = ids.map((id, at) => `f${at}: object(oid: ${JSON.stringify(id)}) { ... on Blob { text } }`);
  const { repository } = await client.graphql<{
    repository: Record<string, { text?: string | null } | null>;
  }>(
    `query ($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(" ")} } }`,
    repo,
  );
  const contents = ids.map((id, at) => [id, Buffer.from(repository[`f${at}`]?.text ?? "")] as const);
  return new Map(contents.filter(([id, content]) => blobId(content) === id));
}
