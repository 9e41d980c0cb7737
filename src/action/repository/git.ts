import { type Git, tryGit } from "../../io/git.js";
import type { Environment } from "../../io/host.js";

type Setting = [key: string, value: string];

/** The environment in which git sends the token to the workflow's own server, and to no other. */
export function gitEnvironment(env: Environment, token: string | undefined): Environment {
  const settings: Setting[] = [
    // In a container, the workspace belongs to another user.
    ["safe.directory", "*"],
    // The index's time tells whether traces were recorded after the checkout, so `git diff` must leave it.
    ["diff.autoRefreshIndex", "false"],
    // A hook would inherit the token.
    ["core.hooksPath", "/dev/null"],
  ];
  if (token && env.GITHUB_SERVER_URL) {
    const key = `http.${env.GITHUB_SERVER_URL}/.extraHeader`;
    // The empty value drops the header that actions/checkout may have stored. GitHub refuses a request with two.
    settings.push([key, ""], [key, `Authorization: Basic ${btoa(`x-access-token:${token}`)}`]);
  }
  return withSettings({ ...env, GIT_TERMINAL_PROMPT: "0" }, settings);
}

/** Settings that git takes from its environment reach no file and no command line. */
export function withSettings(env: Environment, settings: Setting[]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

export async function succeeds(git: Git, ...args: string[]): Promise<boolean> {
  return (await tryGit(git, ...args)) !== undefined;
}

export async function isShallow(git: Git): Promise<boolean> {
  return (await tryGit(git, "rev-parse", "--is-shallow-repository"))?.trim() === "true";
}

export interface CommitHeader {
  sha: string;
  parents: string[];
}

/** Undefined if git lacks the commit. Its parents come from its text, as `HEAD^1` fails in a shallow clone. */
export async function readHeader(git: Git, commit: string): Promise<CommitHeader | undefined> {
  const [text = ""] = (await git(["cat-file", "--batch"], `${commit}\n`).then(String, () => "")).split(
    "\n\n",
  );
  const sha = /^(\w+) commit /.exec(text)?.[1];
  return sha === undefined ? undefined : { sha, parents: text.match(/(?<=^parent )\w+$/gm) ?? [] };
}
