// What the Action, the CLI and the library all do to gate a change: get a conclusion, and publish it.

import { estimateRun, evaluate } from "../commands/run.js";
import type { Project } from "../config/load.js";
import type { Estimate, RunRecord } from "../domain/run.js";
import type { Host } from "../io/host.js";
import { wordNotices } from "../report/wording/notices.js";
import type { RunRequest } from "../run/context.js";
import { commandsOf } from "../run/setup.js";
import { publish } from "./publish.js";

export async function executeRun(project: Project, request: RunRequest, host: Host): Promise<RunRecord> {
  return publish(await evaluate(project, request, host));
}

export async function executeMerge(
  project: Project,
  folders: string[],
  request: Omit<RunRequest, "stage" | "shard">,
  host: Host,
): Promise<RunRecord> {
  const { mergeShards } = await import("../commands/merge.js");
  return publish(await mergeShards(project, folders, request, host));
}

export async function executeEstimate(project: Project, request: RunRequest, host: Host): Promise<Estimate> {
  const { notices, ...estimate } = await estimateRun(project, request, host);
  return { ...estimate, warnings: wordNotices(notices, commandsOf({ project, host }, request)) };
}
