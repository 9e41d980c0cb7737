import type { Project } from "../config/load.js";
import type { RunRecord } from "../domain/run.js";
import type { Host } from "../io/host.js";
import { conclude } from "./conclude.js";
import { prepareRun } from "./context.js";
import { gather } from "./gather.js";
import { publish } from "./publish.js";
import type { RunRequest } from "./request.js";
import { withSetup } from "./setup.js";
import { writeShard } from "./shard.js";

/** Evaluates, gates and writes the run's folder. Every shell comes through here. */
export function executeRun(project: Project, request: RunRequest, host: Host): Promise<RunRecord> {
  return withSetup(project, host, request.apiKey, async (setup) => {
    if (request.stage === "patrol")
      return (await import("../commands/patrol/patrol.js")).executePatrol(setup, request);
    const context = await prepareRun(setup, request);
    const gathered = await gather(context);
    await writeShard(context, gathered);
    return publish(context, gathered, conclude(context, gathered));
  });
}
