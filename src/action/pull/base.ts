import { posix } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import type { Config } from "../../config/schema.js";
import { CONFIG_FILE } from "../../text/commands.js";
import { InputError } from "../../text/errors.js";
import { describeFailure } from "../github.js";
import type { Job } from "../job.js";
import { baseSha, openCommit, openHead } from "../repository/commits.js";
import { besideConfig, type Commit, type Tree } from "../repository/tree.js";
import { readConfigAt } from "../settings/read.js";

/** The commit that a pull request would land on, and the config that gates it there. */
export interface Base {
  sha: string;
  commit: Commit;
  path: string;
  config: Config | "unreadable" | "missing";
}

/** Turns any failure of `read` into an error for the user, so that an unreadable base never counts as an empty one. */
export async function readingBase<T>(read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw new InputError(
      `The base commit could not be read (${describeFailure(error)}).`,
      "Give the job the permission `contents: read`, have git 2.31 or later installed before actions/checkout, and run it again.",
    );
  }
}

export function readBase(job: Job): Promise<Base> {
  return readingBase(async () => {
    const sha = baseSha(job);
    const commit = await openCommit(job, sha);
    const { config: path } = job.checkout;
    const config = await readConfigAt(commit, path);
    const former = config === "missing" ? await formerConfig(job, commit) : undefined;
    return { sha, commit, path, config, ...former };
  });
}

/** The base's config that a new one replaces. Otherwise, renaming the config would escape every approval. */
async function formerConfig(job: Job, base: Commit): Promise<Pick<Base, "path" | "config"> | undefined> {
  const { checkout, event } = job;
  const kept = await (await openHead(job)).entries();
  const others = (await base.glob("**/*.{yml,yaml,json}")).filter((path) => !path.startsWith(".github/"));
  const stillGated = await gatedConfigs(checkout, event.workflow);
  const retired = [
    ...others.filter((path) => !kept.has(path)),
    ...(await gatedConfigs(base, event.workflow)).filter((path) => !stillGated.includes(path)),
  ];
  const own = await readConfigAt(checkout, checkout.config);
  const baseline = typeof own === "string" ? undefined : besideConfig(checkout.config, own.baseline);
  for (const path of new Set([...retired, ...others.filter((path) => /tiergate[^/]*\.ya?ml$/.test(path))])) {
    const config = await readConfigAt(base, path);
    if (typeof config === "string") continue;
    if (retired.includes(path) || besideConfig(path, config.baseline) === baseline) return { path, config };
  }
  return undefined;
}

const step = z.object({ uses: z.string().optional(), with: z.record(z.string(), z.unknown()).optional() });
const workflowSchema = z.object({
  jobs: z.record(z.string(), z.object({ steps: z.array(step).default([]) })),
});

/** The configs that a workflow's Tiergate steps name. */
async function gatedConfigs(tree: Tree, workflow: string | undefined): Promise<string[]> {
  const content = workflow && (await tree.read(workflow));
  const jobs = content && workflowSchema.safeParse(parse(String(content), { logLevel: "silent" })).data?.jobs;
  return Object.values(jobs || {})
    .flatMap(({ steps }) => steps.filter(({ uses = "" }) => /tiergate/i.test(uses)))
    .map((each) => posix.normalize(String(each.with?.config ?? CONFIG_FILE)));
}
