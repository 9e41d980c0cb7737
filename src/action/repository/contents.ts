import { buffer } from "node:stream/consumers";
import * as z from "zod";
import { type Api, statusOf } from "../github.js";
import { type Commit, commitOf, type TreeEntry } from "./tree.js";

const answerSchema = z.union([
  z.object({ type: z.literal("file"), encoding: z.enum(["base64", "none"]), content: z.string() }),
  z.object({ type: z.enum(["dir", "symlink", "submodule"]) }),
  z.array(z.unknown()).transform(() => ({ type: "dir" as const })),
]);

/** A commit read through the API, for a checkout that has neither it nor the credentials to fetch it. */
export function apiCommit(api: Api, sha: string): Commit {
  let proof: Promise<unknown> | undefined;
  const read = async (path: string): Promise<Buffer | undefined> => {
    const found = await download(api, sha, path).catch((error) => {
      if (statusOf(error) !== 404) throw error;
    });
    if (Buffer.isBuffer(found)) return found;
    if (found === "symlink" || found === "submodule") return undefined;
    // An unknown commit and a repository that the token cannot see answer 404 too, so an absence needs a witness.
    const entries = await commit.entries().catch(() => undefined);
    if (entries?.get(path)?.submodule === false)
      throw new Error(`the API lists ${path}, and does not give it`);
    if (!entries) {
      proof ??= api.client.rest.repos.getCommit({ ...api.repo, ref: sha, per_page: 1 });
      await proof;
    }
    return undefined;
  };
  const commit = commitOf(read, () => list(api, sha));
  return commit;
}

/** A file's content, or what stands there in place of a file. */
async function download(
  { client, repo }: Api,
  ref: string,
  path: string,
): Promise<Buffer | "dir" | "symlink" | "submodule"> {
  const file = { ...repo, path, ref };
  const answer = await client.rest.repos.getContent({ ...file, mediaType: { format: "object" } });
  const { data } = answerSchema.safeParse(answer.data);
  if (!data) throw new Error(`the API's answer for ${path} describes no file or folder`);
  if (data.type !== "file") return data.type;
  if (data.encoding === "base64") return Buffer.from(data.content, "base64");
  // Over 1 MB, a file comes only in the raw form.
  const asStream = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };
  const raw = await client.rest.repos.getContent({ ...file, ...asStream });
  return buffer(raw.data as unknown as NodeJS.ReadableStream);
}

async function list({ client, repo }: Api, sha: string): Promise<Map<string, TreeEntry>> {
  const { data } = await client.rest.git.getTree({ ...repo, tree_sha: sha, recursive: "1" });
  if (data.truncated) throw new Error("the repository has more files than the API lists");
  const files = data.tree.filter(({ type }) => type !== "tree");
  return new Map(files.map(({ path, sha: id, type }) => [path, { id, submodule: type === "commit" }]));
}
