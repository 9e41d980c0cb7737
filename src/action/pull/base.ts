import { posix } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { CONFIG_FILE } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import { InputError } from "../../text/errors.js";
import { describeFailure } from "../github.js";
import type { Job } from "../job.js";
import { baseSha, openCommit, openHead } from "../repository/commits.js";
import { besideConfig, type Commit, type Tree } from "../repository/tree.js";
import { configIn } from "./bar-files.js";

/** The commit that a pull request would land on, and the config that gates it there. */
export interface Base {
  sha: string;
  commit: Commit;
  path: string;
  config: Config | "unreadable" | "missing";
}

/** Runs `read`, in which any failure means that the base is unknown. That is never taken for an empty base. */
export async function readingBase<T>(read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw new InputError(
      `The base commit could not be read, by git or through the API (${describeFailure(error)}).`,
      "Give the job the permission `contents: read`, or check out with `fetch-depth: 2`, and run it again.",
    );
  }
}

export function readBase(job: Job): Promise<Base> {
  return readingBase(async () => {
    const sha = await baseSha(job);
    const commit = await openCommit(job, sha);
    const { config: path } = job.checkout;
    const config = await configIn(commit, path);
    const former = config === "missing" ? await formerConfig(job, commit) : undefined;
    return { sha, commit, path, config, ...former };
  });
}

/** The config that a new one takes over from. Without this, a renamed config would start with no bar at all. */
async function formerConfig(job: Job, base: Commit): Promise<Pick<Base, "path" | "config"> | undefined> {
  const { checkout, event } = job;
  const kept = await (await openHead(job)).entries();
  const others = (await base.glob("**/*.{yml,yaml,json}")).filter((path) => !path.startsWith(".github/"));
  const stillGated = await gatedConfigs(checkout, event.workflow);
  const given = [
    ...others.filter((path) => !kept.has(path)),
    ...(await gatedConfigs(base, event.workflow)).filter((path) => !stillGated.includes(path)),
  ];
  const own = await configIn(checkout, checkout.config);
  const baseline = typeof own === "string" ? undefined : besideConfig(checkout.config, own.baseline);
  for (const path of new Set([...given, ...others.filter((path) => /tiergate[^/]*\.ya?ml$/.test(path))])) {
    const config = await configIn(base, path);
    if (typeof config === "string") continue;
    if (given.includes(path) || besideConfig(path, config.baseline) === baseline) return { path, config };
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
