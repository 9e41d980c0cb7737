import { resolve } from "node:path";
import { readCases } from "../cases/read.js";
import type { StageConfig } from "../config/stages.js";
import type { Case } from "../domain/case.js";
import { DEFAULT_OUT } from "../store/run-folder.js";
import { agentVersion } from "./agent-version.js";
import { loadPinned, type Pinned } from "./pinned.js";
import { type StagePolicy, stagePolicy } from "./policy.js";
import type { RunRequest } from "./request.js";
import { RunResults } from "./results.js";
import type { Setup } from "./setup.js";
import { shardOf } from "./shard.js";

/** A run before any trace: what it evaluates, under which policy, and against what. */
export interface RunContext extends Omit<StagePolicy, "policy"> {
  setup: Setup;
  request: RunRequest;
  stage: StageConfig;
  /** The whole regression set. The ledger of a shard has only its own cases. */
  cases: Case[];
  pinned: Pinned;
  ledger: RunResults;
  agentVersion: string | null;
  out: string;
}

/** `given` stands in for the regression set, for traces that have none. */
export async function prepareRun(setup: Setup, request: RunRequest, given?: Case[]): Promise<RunContext> {
  const { project, host } = setup;
  const { shard } = request;
  const version = agentVersion(setup, request.agentVersion);
  const cases = given ?? (await readCases(project.config.cases, project.dir));
  const { policy, ...measured } = await stagePolicy(setup, request);
  const pinned = await loadPinned(setup, request, policy);
  const own = shard ? cases.filter(({ id }) => shardOf(id, shard.count) === shard.index) : cases;
  return {
    ...measured,
    setup,
    request,
    stage: project.config.stages[request.stage],
    cases,
    pinned,
    ledger: new RunResults(own, pinned.state === "compared" ? pinned.baseline : undefined, policy, host),
    agentVersion: await version,
    out: resolve(host.cwd, request.out ?? DEFAULT_OUT),
  };
}
