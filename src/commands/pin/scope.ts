// What a pin is asked for, and what follows from that before any trial: its cases, and the set that it starts from.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { agentFiles, fingerprintOf, modelVariables } from "../../agent/files.js";
import { readCases } from "../../cases/read.js";
import type { PinResult } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { SetHeader, TrialSet } from "../../domain/trial.js";
import { BrokenText } from "../../io/read.js";
import type { RunRequest } from "../../run/context.js";
import { refuseUnreadExpectations } from "../../run/expectations.js";
import { casesOfShard, namedCases } from "../../run/part.js";
import { baselineFile, differences, editedInPlace, givenFiles } from "../../run/pinned.js";
import { caseTrials, wasEdited } from "../../run/results.js";
import { agentVersion, headerOf, type Setup } from "../../run/setup.js";
import { BASELINE_FORMAT, readBaseline, readOwnSide } from "../../store/baseline.js";
import type { Fix } from "../../text/errors.js";
import { InputError } from "../../text/errors.js";
import { list } from "../../text/phrases.js";

export interface PinRequest
  extends Pick<RunRequest, "traces" | "trials" | "shard" | "apiKey" | "agentVersion"> {
  baseline?: string;
  recordings?: string;
  /** `trials` pools these trials with the pinned ones; `cases` pins only the cases that are new. */
  add?: "trials" | "cases";
  /** Pin only these cases, and leave the others as they are. */
  cases?: string[];
  /** Answer the agent's model calls from the old recordings, as far as they go. */
  replay?: boolean;
  /** Evaluate the kept traces again, and do not run the agent. */
  rescore?: boolean;
  /** Whether to reuse the saved traces. Without it, only those of an unfinished pin are. */
  resume?: boolean;
  /** Lets a significantly worse baseline replace the old one. */
  acceptDrop?: boolean;
  /** The folder that a shard is written to. */
  out?: string;
  /** The folders of the shards to unite. */
  merge?: string[];
}

/** A pin before its first trial. */
export interface Pinning {
  setup: Setup;
  request: PinRequest;
  does: PinResult["did"];
  /** The whole regression set, and the cases of it that get trials. */
  cases: Case[];
  due: Case[];
  /** The baseline's file, and what it holds now. */
  file: string;
  old: TrialSet | undefined;
}

type Option = keyof PinRequest;

/** For each option: its flag, what it does, and the options that make no sense with it. */
const EXCLUSIVE: [option: Option, flag: string, job: string, others: Option[]][] = [
  [
    "merge",
    "--merge",
    "unites shards that were pinned already",
    ["add", "cases", "traces", "trials", "replay", "rescore", "resume", "shard", "out"],
  ],
  [
    "rescore",
    "--rescore",
    "takes the pinned traces as they are",
    ["add", "cases", "traces", "trials", "replay", "resume", "shard"],
  ],
  ["replay", "--replay", "runs the agent again on the pinned trials", ["add", "traces"]],
  ["shard", "--shard", "pins one share of all the cases anew", ["add", "cases", "acceptDrop"]],
];

function refuseConflicts(request: PinRequest): void {
  for (const [option, flag, job, others] of EXCLUSIVE) {
    if (request[option] && others.some((other) => request[other]))
      throw new InputError(
        `${flag} does not go with the other options that were given.`,
        `It ${job}, so leave them out.`,
      );
  }
  if (request.cases && request.add === "cases")
    throw new InputError(
      "--case does not go with --new-cases.",
      "--case pins new cases too, so name them there.",
    );
  if ((request.shard === undefined) !== (request.out === undefined))
    throw new InputError(
      "--shard and --out go together.",
      ({ pinThisVersion }) =>
        `Give both, as in \`${pinThisVersion("--shard", "1/3", "--out", "shards/1")}\`.`,
    );
}

function kindOf({ merge, rescore, shard, add, cases }: PinRequest): Pinning["does"] {
  if (merge) return "merge";
  if (rescore) return "rescore";
  if (shard) return "shard";
  return add ?? (cases ? "cases" : "all");
}

/** Whether the old baseline's other trials stay. */
export function addsToOld({ does }: Pick<Pinning, "does">): boolean {
  return does === "cases" || does === "trials";
}

export function hasSameJudge({ setup, old }: Pinning): boolean {
  return old?.header.judge?.fingerprint === setup.instruments.judge?.fingerprint;
}

export async function preparePin(setup: Setup, request: PinRequest): Promise<Pinning> {
  refuseConflicts(request);
  const { config, dir } = setup.project;
  const [does, file] = [kindOf(request), baselineFile(setup, request.baseline)];
  const cases = await readCases(config.cases, dir);
  refuseUnreadExpectations(setup, cases);
  const old = addsToOld({ does })
    ? await baselineToAddTo(setup, file)
    : await baselineToReplace(setup, file, request);
  const due = dueCases(request, cases, old);
  const edited = does === "trials" && old && due.find((each) => wasEdited(each, old));
  if (edited) {
    const fix: Fix = ({ pin }) =>
      `Pin it again with \`${pin(`--case=${edited.id}`)}\`, and then add the trials.`;
    throw new InputError(`Case "${edited.id}" was edited after it was pinned.`, fix, edited.place);
  }
  return { setup, request, does, cases, due, file, old };
}

function dueCases(request: PinRequest, cases: Case[], old: TrialSet | undefined): Case[] {
  if (request.shard) return casesOfShard(cases, request.shard);
  if (request.cases) return namedCases(cases, { cases: request.cases });
  return request.add === "cases" ? cases.filter(({ id }) => !old?.cases.has(id)) : cases;
}

/** The set that the pin's trials are added to. A pin of some cases leaves the header alone, so that two of them merge in git. */
export async function startOf(pinning: Pinning): Promise<TrialSet> {
  const { does, due, old } = pinning;
  const kept = addsToOld(pinning) ? old : undefined;
  const cases = new Map(kept?.cases);
  for (const each of due)
    cases.set(each.id, caseTrials(each, does === "trials" ? kept?.cases.get(each.id)?.trials : []));
  return { header: kept?.header ?? (await newHeader(pinning)), cases };
}

/** The fingerprint of the agent's code and tracked files, edits that are not committed included. */
export async function agentSource(setup: Setup, request: PinRequest): Promise<string> {
  const { project, host } = setup;
  const given = [request.out ?? [], request.merge ?? [], request.traces ?? []]
    .flat()
    .map((path) => resolve(host.cwd, path));
  const others = [...given, ...givenFiles(setup, request)];
  return fingerprintOf((await agentFiles(project, host.env, others)).source, modelVariables(host.env));
}

async function newHeader({ setup, request, old }: Pinning): Promise<SetHeader> {
  if (!request.rescore || !old) {
    const header = headerOf(setup, await agentVersion(setup, request.agentVersion), request.shard);
    return request.shard ? { ...header, shard_source: await agentSource(setup, request) } : header;
  }
  // The kept traces are still those of the agent that was pinned.
  const { agent_version, agent_models, user, files } = old.header;
  return { ...headerOf(setup, agent_version), agent_models, user, files };
}

/** A damaged baseline is replaced, as its error advises. One from a newer release is not. */
function noneIfDamaged(error: unknown): undefined {
  const isDamage =
    error instanceof BrokenText || (error instanceof InputError && error.fix === BASELINE_FORMAT.fix);
  if (!isDamage) throw error;
}

async function baselineToReplace(
  { instruments }: Setup,
  file: string,
  { replay, rescore }: PinRequest,
): Promise<TrialSet | undefined> {
  if (!existsSync(file)) return undefined;
  const old = await (replay || rescore ? readBaseline(file) : readOwnSide(file).catch(noneIfDamaged));
  if (!old || !editedInPlace(old.header.judge, instruments.judge)) return old;
  const problem = `The rubric was edited since the last pin, and still has version ${old.header.judge?.rubric.version}.`;
  throw new InputError(problem, "Give it a new version and the reason for the change, then pin again.");
}

async function baselineToAddTo({ instruments }: Setup, file: string): Promise<TrialSet> {
  if (!existsSync(file))
    throw new InputError(
      "There is no baseline to add to.",
      ({ pinThisVersion }) => `Run \`${pinThisVersion()}\` first.`,
      { file },
    );
  const kept = await readBaseline(file);
  const found = differences(kept.header, instruments, [
    ...new Set([...instruments.tiers, ...kept.header.tiers]),
  ]);
  if (found.length === 0) return kept;
  throw new InputError(
    `The baseline cannot be added to: ${list(found)}.`,
    ({ pinThisVersion }) => `Pin the whole set again with \`${pinThisVersion()}\`.`,
    { file },
  );
}
