import type { Api } from "./github.js";

export interface PostedText {
  body?: string | null;
  user: { login: string } | null;
}

const WORKFLOW_BOT = "github-actions[bot]";

/** The comments or issues that this Action wrote. Anyone can copy a marker, so the author must be the token's too. */
export async function ownPosts<T extends PostedText>(api: Api, posts: T[], marker: string): Promise<T[]> {
  const marked = posts.filter(({ body }) => body?.startsWith(marker));
  const byOthers = marked.some(({ user }) => user?.login !== WORKFLOW_BOT);
  const authors = [WORKFLOW_BOT, ...(byOthers ? await tokenLogins(api) : [])];
  return marked.filter(({ user }) => user && authors.includes(user.login));
}

/** REST names the owner of a personal token, and refuses an app's. GraphQL names both. */
async function tokenLogins({ client }: Api): Promise<string[]> {
  try {
    return [(await client.rest.users.getAuthenticated()).data.login];
  } catch {
    return client
      .graphql<{ viewer: { login: string } }>("{ viewer { login } }")
      .then(({ viewer }) => [`${viewer.login.replace(/\[bot\]$/, "")}[bot]`])
      .catch(() => []);
  }
}
