// The library. Each function loads the engine when it is called, so that a module which only defines a check is light.
/// <reference path="./stats/jstat.d.ts" />

import type { CompareOptions } from "./commands/compare/compare.js";
import type { PinResult } from "./domain/baseline.js";
import type { DecidedTrace } from "./domain/decision.js";
import type { Cause, CompareResult, GateResult } from "./domain/result.js";
import { type Progress, type RunResult, STAGES, type Stage } from "./domain/run.js";
import type { Transcript } from "./domain/transcript.js";
import { createHost, type Host, withSecrets } from "./io/host.js";
import { NPX } from "./text/commands.js";
import { InputError, withCommands } from "./text/errors.js";

export type { Fact } from "./domain/case.js";
export type { Decision } from "./domain/decision.js";
export type { Metric } from "./domain/metric.js";
export type { ComparedSide, Verdict } from "./domain/result.js";
export type { Fault, Signal, Tier } from "./domain/signal.js";
export { type Check, type CheckFinding, type CheckInput, defineCheck } from "./tiers/custom/define.js";
export type {
  Cause,
  CompareOptions,
  CompareResult,
  DecidedTrace,
  GateResult,
  PinResult,
  Progress,
  RunResult,
  Stage,
  Transcript,
};
export { InputError };

export interface ProjectOptions {
  /** The config file. The default is `tiergate.yml`. */
  config?: string;
  /** The folder that paths in these options start from. The default is the process's. */
  cwd?: string;
  /** Recorded traces, as paths or globs, in place of the config's agent. */
  traces?: string | string[];
  /** In place of the config's baseline. */
  baseline?: string;
  /** In place of the config's folder of recordings. */
  recordings?: string;
  /** For `run`, false makes every model call live. For `pin`, true reuses the recorded replies. */
  replay?: boolean;
  /** Runs of the agent on each case. */
  trials?: number;
  /** Reuse the traces that an interrupted call saved. */
  resume?: boolean;
  /** The judge's key, in place of the one in the environment. */
  apiKey?: string;
  /** The environment of the agent, the checks and the judge. The default is the process's. */
  env?: Record<string, string | undefined>;
  /** Ends the agent's processes and the judge's requests, and rejects the call. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface RunOptions extends ProjectOptions {
  /** The default is `pr`. */
  stage?: Stage;
  /** The run's folder. The default is `.tiergate/run`. */
  out?: string;
  seed?: number;
  /** Run only these cases, and those of `scenarios`. A run of only some cases never counts as a pass. */
  cases?: string | string[];
  scenarios?: string | string[];
  /** Run only the cases that failed in the folder's last whole run. */
  failed?: boolean;
}

export interface PinOptions extends ProjectOptions {
  /** `trials` pools these trials with the pinned ones; `cases` pins only the cases that are new. */
  add?: "trials" | "cases";
  /** Evaluate the kept traces again, without running the agent. */
  rescore?: boolean;
  /** Pin only these cases again. */
  cases?: string | string[];
  /** Replace the baseline even if the new one is significantly worse. */
  acceptDrop?: boolean;
}

/** The content of `result.json`, and the lines of `decisions.jsonl`. */
export interface Run extends RunResult {
  decisions: DecidedTrace[];
  /** Only for a part: its conversations. */
  transcripts?: Transcript[];
}

/** Evaluates and gates, and writes the run's folder. Every verdict resolves; bad input rejects with an InputError. */
export async function run(options: RunOptions = {}): Promise<Run> {
  const [{ loadProject }, { executeRun }, { inRunFolder }, { partRequest }] = await Promise.all([
    import("./config/load.js"),
    import("./shell/run.js"),
    import("./shell/folder.js"),
    import("./run/part.js"),
  ]);
  const host = hostFor(options);
  const { result, decisions, transcripts } = await inRunFolder(
    withSecrets(host, [options.apiKey]),
    { out: options.out, isPart: Boolean(options.cases || options.scenarios || options.failed) },
    async () => {
      refuseUnknown(options, [...PROJECT_OPTIONS, "stage", "out", "seed", "cases", "scenarios", "failed"]);
      const { stage = "pr", out, seed, failed } = options;
      if (!STAGES.includes(stage))
        throw new InputError(`There is no stage "${stage}".`, `Use one of ${STAGES.join(", ")}.`);
      const part = partRequest({
        cases: names(options, "cases"),
        scenarios: names(options, "scenarios"),
        failed,
      });
      const request = { ...requestOf(options), stage, out, seed, part };
      return executeRun(await loadProject(options.config, host.cwd), request, host);
    },
  ).catch(advising(host));
  return { ...result, decisions, ...(result.part && { transcripts }) };
}

/** Runs every configured tier and writes the baseline. If it rejects, the old baseline is as it was. */
export async function pin(options: PinOptions = {}): Promise<PinResult> {
  // A test file may share one object of options between `pin` and `run`.
  refuseUnknown(options, [
    ...PROJECT_OPTIONS,
    "add",
    "rescore",
    "acceptDrop",
    "cases",
    "stage",
    "out",
    "seed",
  ]);
  const [{ loadProject }, { executePin }] = await Promise.all([
    import("./config/load.js"),
    import("./shell/pin.js"),
  ]);
  const host = hostFor(options);
  const request = {
    ...requestOf(options),
    add: options.add,
    rescore: options.rescore,
    acceptDrop: options.acceptDrop,
    cases: names(options, "cases"),
  };
  return loadProject(options.config, host.cwd)
    .then((project) => executePin(project, request, host))
    .catch(advising(host));
}

/** Gates two run folders, two results of promptfoo or Inspect, or two tables in CSV, JSON or JSONL, given as paths. */
export async function compare(
  base: string,
  candidate: string,
  options: CompareOptions = {},
): Promise<CompareResult> {
  // `earlyPass` was removed, and has an error of its own.
  refuseUnknown(options, "earlyPass" in options ? Object.keys(options) : COMPARE_OPTIONS);
  return (await import("./shell/compare.js")).compareResults(base, candidate, options);
}

/** A project that imports the library has installed the package, so `npx` finds the CLI there. */
function hostFor(options: RunOptions): Host {
  const { config, baseline, recordings, out } = options;
  return createHost({ ...options, invocation: { program: NPX, config, baseline, recordings, out } });
}

function advising({ invocation }: Host): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError ? withCommands(error, invocation) : error;
  };
}

type Request = Pick<ProjectOptions, "baseline" | "recordings" | "replay" | "trials" | "resume" | "apiKey"> & {
  traces?: string[];
};

const COMPARE_OPTIONS = [
  ...["alpha", "margin", "minDrop", "maxErrors", "failOnInconclusive"],
  ...["earlyStop", "seed", "allowMissing", "lowerIsBetter", "ignore"],
];
const PROJECT_OPTIONS =
  "config cwd traces baseline recordings replay trials resume apiKey env signal onProgress".split(" ");

/** In JavaScript a mistyped option would silently gate something else. */
function refuseUnknown(options: object, known: string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw new InputError(`Unknown option "${unknown}".`, `The options are: ${known.join(", ")}.`);
}

/** An empty list must not be taken for every case. A case file may give an id as a number. */
function names(
  options: Pick<RunOptions, "cases" | "scenarios">,
  key: "cases" | "scenarios",
): string[] | undefined {
  const given = options[key];
  if (given === undefined) return undefined;
  const all = [given].flat().map(String);
  if (all.length > 0) return all;
  throw new InputError(`\`${key}\` is empty.`, "Give at least one name, or leave it out.");
}

function requestOf({
  traces,
  baseline,
  recordings,
  replay,
  trials,
  resume,
  apiKey,
}: ProjectOptions): Request {
  if (trials !== undefined && !(Number.isInteger(trials) && trials > 0)) {
    throw new InputError(`${trials} trials cannot be run.`, "Give a whole number of 1 or more.");
  }
  if (traces?.length === 0)
    throw new InputError("`traces` names no file.", "Give a path or a glob, or leave it out.");
  return {
    traces: traces === undefined ? undefined : [traces].flat(),
    baseline,
    recordings,
    replay,
    trials,
    resume,
    apiKey,
  };
}
