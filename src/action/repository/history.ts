// What a shallow checkout cannot know of the history is fetched into a temporary repository, without any files.
// So the checkout keeps the depth that later steps expect.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gitIn, tryGit } from "../../io/git.js";
import type { Checkout } from "./checkout.js";
import { isShallow, succeeds, withSettings } from "./git.js";

/** Most questions are about recent commits, so the whole history is fetched only if these give no answer. */
const DEPTHS = ["--depth=100", "--depth=2147483647"];

/** What a question to git gave. It is `unknown` if the commits could not be had. */
type Answer = { printed: string } | "no" | "unknown";

/** The last commit that two commits share. Undefined if there is none, or if git cannot tell. */
export async function mergeBase(checkout: Checkout, one: string, other: string): Promise<string | undefined> {
  const answer = await ask(checkout, ["merge-base"], [one, other]);
  return typeof answer === "string" ? undefined : answer.printed.trim();
}

/** Whether `commit` is `tip` or comes before it. Undefined if git cannot tell. */
export async function hasInHistory(
  checkout: Checkout,
  tip: string,
  commit: string,
): Promise<boolean | undefined> {
  const answer = await ask(checkout, ["merge-base", "--is-ancestor"], [commit, tip]);
  return answer === "unknown" ? undefined : answer !== "no";
}

/** Where a branch is now or, if the server cannot be asked, where it was at the checkout. */
export async function branchTip({ git, remotes }: Checkout, branch: string): Promise<string | undefined> {
  const lookUps = [
    ...remotes.map((remote) => ["ls-remote", remote, `refs/heads/${branch}`]),
    ["rev-parse", "--verify", `refs/remotes/origin/${branch}`],
  ];
  for (const lookUp of lookUps) {
    const tip = /^\w+/.exec((await tryGit(git, ...lookUp)) ?? "")?.[0];
    if (tip) return tip;
  }
  return undefined;
}

async function ask(checkout: Checkout, question: string[], commits: string[]): Promise<Answer> {
  const { git } = checkout;
  const printed = await tryGit(git, ...question, ...commits);
  if (printed !== undefined) return { printed };
  const hasAll = await succeeds(git, "rev-parse", ...commits.map((sha) => `${sha}^{commit}`));
  if (hasAll && !(await isShallow(git))) return "no";
  for (const remote of checkout.remotes) {
    const answer = await askRemote(checkout, remote, question, commits);
    if (answer !== "unknown") return answer;
  }
  return "unknown";
}

async function askRemote(
  checkout: Checkout,
  remote: string,
  question: string[],
  commits: string[],
): Promise<Answer> {
  const url = String(await checkout.git(["ls-remote", "--get-url", remote])).trim();
  const folder = await mkdtemp(join(checkout.env.RUNNER_TEMP ?? tmpdir(), "tiergate-"));
  // An address can hold a password, so it is given as a setting.
  const git = gitIn(folder, withSettings(checkout.env, [["remote.origin.url", url]]));
  try {
    await git(["init", "--quiet", "--bare", "--template="]);
    for (const depth of DEPTHS) {
      if (!(await succeeds(git, "fetch", "--no-tags", "--filter=tree:0", depth, "origin", ...commits)))
        return "unknown";
      const printed = await tryGit(git, ...question, ...commits);
      if (printed !== undefined) return { printed };
      if (!(await isShallow(git))) break;
    }
    return "no";
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
