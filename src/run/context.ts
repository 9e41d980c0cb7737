import { resolve } from "node:path";
import { readCases } from "../cases/read.js";
import type { StageConfig } from "../config/stages.js";
import type { Case } from "../domain/case.js";
import type { Reason } from "../domain/result.js";
import type { BarChange, Stage } from "../domain/run.js";
import { DEFAULT_OUT } from "../store/run-folder.js";
import { draw } from "../text/fingerprint.js";
import { loadPinned, type Pinned } from "./pinned.js";
import { type StagePolicy, stagePolicy } from "./policy.js";
import { RunResults } from "./results.js";
import { agentVersion, type Setup } from "./setup.js";

/** What a shell asks of the pipeline. Paths are relative to the host's working directory. */
export interface RunRequest {
  stage: Stage;
  /** Recorded traces, in place of the config's agent. */
  traces?: string[];
  /** In place of the config's baseline. Null: there is none, whatever the working tree holds. */
  baseline?: string | null;
  /** The run's folder. */
  out?: string;
  shard?: { index: number; count: number };
  seed?: number;
  /** Runs of the agent on each case, in place of the stage's. */
  trials?: number;
  /** Reuse the traces that an interrupted run saved in `out`. */
  resume?: boolean;
  /** Gate on the rules alone, whatever the stage allows. */
  rulesOnly?: boolean;
  /** The judges' key, in place of the one in the environment. */
  apiKey?: string;
  /** `write` asks the judge afresh and still saves its replies. That is the default at `release`. */
  cache?: "use" | "write";
  /** The version of the agent, where the config names none. The default is the checked-out commit. */
  agentVersion?: string;
  bar?: BarChange;
  /** The label that lets a block through. */
  override?: string;
  /** Reasons that the shell found itself, such as a base commit that could not be read. */
  reasons?: Reason[];
  warnings?: string[];
  /** Flags to add to the command that reproduces the run. */
  flags?: string[];
}

/** A run before any trace: what it evaluates, under which policy, and against what. */
export interface RunContext extends Omit<StagePolicy, "policy"> {
  setup: Setup;
  request: RunRequest;
  stage: StageConfig;
  /** The whole regression set. The results of a shard have only its own cases. */
  cases: Case[];
  pinned: Pinned;
  results: RunResults;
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
  const pinned = await loadPinned(setup, request.baseline, policy);
  const own = shard ? cases.filter(({ id }) => shardOf(id, shard.count) === shard.index) : cases;
  return {
    ...measured,
    setup,
    request,
    stage: project.config.stages[request.stage],
    cases,
    pinned,
    results: new RunResults(own, pinned.state === "compared" ? pinned.baseline : undefined, policy, host),
    agentVersion: await version,
    out: resolve(host.cwd, request.out ?? DEFAULT_OUT),
  };
}

/** By the id alone, so that adding a case moves no other case to another shard. */
export function shardOf(caseId: string, count: number): number {
  return Math.floor(draw("shard", caseId) * count) + 1;
}
