import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Environment } from "../../io/host.js";
import { messageOf } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";

/** Gives what a git command prints. If it fails, the error has git's own words. */
export type Git = (args: string[], input?: string) => Promise<Buffer>;

type Setting = [key: string, value: string];

const TIMEOUT_MS = 120_000;

export function gitIn(cwd: string, env: Environment): Git {
  const options = { cwd, env, timeout: TIMEOUT_MS, maxBuffer: LIMITS.fileBytes, encoding: "buffer" } as const;
  return async (args, input = "") => {
    const running = promisify(execFile)("git", args, options);
    running.child.stdin?.on("error", () => {}).end(input);
    try {
      return (await running).stdout;
    } catch (error) {
      throw new Error(String((error as { stderr?: Buffer }).stderr ?? "").trim() || messageOf(error));
    }
  };
}

/** The environment in which git sends the token to the workflow's own server, and to no other. */
export function gitEnvironment(env: Environment, token: string | undefined): Environment {
  const settings: Setting[] = [
    // In a container, the workspace belongs to another user.
    ["safe.directory", "*"],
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

/** What a git command prints, or undefined if it fails. */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git(args).then(String, () => undefined);
}

export async function succeeds(git: Git, ...args: string[]): Promise<boolean> {
  return (await tryGit(git, ...args)) !== undefined;
}

export async function isShallow(git: Git): Promise<boolean> {
  return (await tryGit(git, "rev-parse", "--is-shallow-repository"))?.trim() === "true";
}
