import { buffer } from "node:stream/consumers";
import { type Api, statusOf } from "../github.js";
import { type Commit, commitOf, type Entry } from "./tree.js";

/** A commit read through the API, for a checkout that has neither it nor the credentials to fetch it. */
export function apiCommit(api: Api, sha: string): Commit {
  let proved = false;
  const read = async (path: string): Promise<Buffer | undefined> => {
    let content: Buffer | undefined;
    try {
      content = await download(api, sha, path);
    } catch (error) {
      if (statusOf(error) !== 404) throw error;
      // An unknown commit and a repository that the token cannot see answer 404 too.
      if (!proved) await api.client.rest.repos.getCommit({ ...api.repo, ref: sha, per_page: 1 });
    }
    proved = true;
    return content;
  };
  return commitOf(read, () => list(api, sha));
}

async function download({ client, repo }: Api, ref: string, path: string): Promise<Buffer | undefined> {
  const file = { ...repo, path, ref };
  const { data } = await client.rest.repos.getContent({ ...file, mediaType: { format: "object" } });
  if (Array.isArray(data) || data.type !== "file") return undefined;
  if (data.encoding === "base64") return Buffer.from(data.content, "base64");
  // Over 1 MB, a file comes only in the raw form.
  const asStream = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };
  const raw = await client.rest.repos.getContent({ ...file, ...asStream });
  return buffer(raw.data as unknown as NodeJS.ReadableStream);
}

async function list({ client, repo }: Api, sha: string): Promise<Map<string, Entry>> {
  const { data } = await client.rest.git.getTree({ ...repo, tree_sha: sha, recursive: "1" });
  if (data.truncated) throw new Error("the repository has more files than the API lists");
  const files = data.tree.filter(({ type }) => type !== "tree");
  return new Map(files.map(({ path, sha: id, type }) => [path, { id, submodule: type === "commit" }]));
}
