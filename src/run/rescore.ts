// Evaluates pinned trials again from their recordings, so that new rules need no new runs of the agent.

import { resolve } from "node:path";
import pMap from "p-map";
import { keptTrace } from "../agent/kept.js";
import { readTools } from "../cases/tools.js";
import type { Project } from "../config/load.js";
import type { Recording } from "../domain/recording.js";
import { isModels } from "../domain/recording.js";
import type { Finding, Signal, Signals, Tier } from "../domain/signal.js";
import type { CaseTrials, Trial, TrialSet } from "../domain/trial.js";
import { trialsOf } from "../domain/trial.js";
import { ids, isError, isRejected } from "../gate/trials.js";
import type { Host } from "../io/host.js";
import type { Recordings } from "../store/recordings.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { quoted } from "../text/phrases.js";
import type { TrialSource } from "./collect.js";
import { collect, once } from "./collect.js";
import { prepareRun, type RunContext } from "./context.js";
import { checksIn } from "./pinned.js";
import { Planter } from "./planter.js";
import type { RunCase } from "./results.js";
import { RunResults } from "./results.js";
import { type Setup, withSetup } from "./setup.js";
import { tracesInHand } from "./sources.js";
import { openTiers, type Tiers } from "./tiers.js";

/** These hold a trace to the agent's own tools, so a pinned trace is not held to a later agent's. */
const CHECKS_ON_TOOLS = ["known_tools", "valid_arguments"];
const VERIFIER_SIGNALS = ["label", "outcome", "verifier"];

/** Which of a pinned trial's findings still hold. The rules are always applied again. */
export interface StillHolding {
  judge: boolean;
  verifier: boolean;
  tools: boolean;
  /** Those of the tiers that the policy does not reach, which still tell what a stage would miss. */
  unreached: boolean;
}

export async function toolsHash({ config, dir }: Project): Promise<string | undefined> {
  return config.tools === undefined ? undefined : fingerprint(await readTools(resolve(dir, config.tools)));
}

function only(finding: Finding | undefined, isWanted: (signal: Signal) => boolean): Signals | undefined {
  return finding?.status === "checked"
    ? { ...finding, signals: finding.signals.filter(isWanted) }
    : undefined;
}

/**
 * Whether masking took out what a check may read, so that the trial keeps its pinned findings. No built-in rule
 * depends on a secret that only a tool gave, but a user's own check may.
 */
export function keepsFindings(recording: Recording | undefined, { rules }: Setup): boolean {
  return recording?.masked === true || (recording?.masked === "results" && rules.ownNames.length > 0);
}

/** A pinned trial's evidence under today's rules. */
async function rescored(
  pinned: Trial,
  recording: Recording,
  each: RunCase,
  { setup, tiers, results: { policy }, planter, holds: holdsFor }: Rescoring,
): Promise<Trial> {
  const { case_id, trial, findings, facts } = pinned;
  const holds = holdsFor(each);
  const trace = keptTrace(recording, case_id, trial);
  if (facts.measures.seconds !== undefined) trace.usage.seconds = facts.measures.seconds;
  const amend = (tier: Tier, found: Finding): Finding => {
    const before = findings[tier];
    if (keepsFindings(recording, setup) && before && (tier !== "L2" || holds.judge)) return before;
    const kept = (before?.signals ?? []).filter(({ name }) => holds.tools && CHECKS_ON_TOOLS.includes(name));
    const signals = (found.signals ?? []).map((now) => kept.find(({ name }) => name === now.name) ?? now);
    return { ...found, signals };
  };
  const isVerifiers = ({ name, judgement }: Signal): boolean =>
    judgement !== undefined || VERIFIER_SIGNALS.includes(name);
  const evidence = await tiers.examine(trace, { ...each, pinned: [] }, "first", policy, {
    ratings: holds.judge ? only(findings.L2, ({ judgement }) => judgement !== undefined) : undefined,
    truth: holds.verifier || recording.masked ? only(findings.L3, isVerifiers) : undefined,
    amend,
  });
  const trace_hash = pinned.trace_hash ?? evidence.trace_hash;
  const now = {
    ...evidence,
    findings: holds.unreached ? { ...findings, ...evidence.findings } : evidence.findings,
    facts: keepsFindings(recording, setup) ? facts : evidence.facts,
    trace_hash,
    label: pinned.label ?? evidence.label,
    recording: pinned.recording,
  };
  if (keepsFindings(recording, setup))
    return { ...now, planted: pinned.planted, answer_hash: pinned.answer_hash };
  planter.offer(now, trace);
  return now;
}

/** A set's kept conversations, to be evaluated again. */
export interface Rescoring {
  setup: Setup;
  tiers: Tiers;
  /** The cases and the policy. */
  results: RunResults;
  old: TrialSet;
  recordings: Recordings;
  holds: (each: RunCase) => StillHolding;
  /** Is shown each trial, so that faults can be planted under today's rules. */
  planter: Planter;
  /** Gets the id of a case once for each trial that masking made keep its findings. */
  masked: string[];
}

/** The old set's trials under today's rules. One whose recording is lost is left out, which `recordings` notes. */
export function fromRecordings(rescoring: Rescoring, start: TrialSet): TrialSource {
  const { setup, results, old, recordings, masked } = rescoring;
  const draw: TrialSource["draw"] = async ({ ids }, _, add) => {
    let done = 0;
    const rescoreCase = async (id: string): Promise<void> => {
      const each = { ...results.get(id), unpinnedChecks: [] };
      for (const trial of old.cases.get(id)?.trials ?? []) {
        const recording = await recordings.read(trial);
        if (keepsFindings(recording, setup)) masked.push(id);
        if (recording) add(await rescored(trial, recording, each, rescoring));
      }
      setup.host.onProgress({ phase: "Rescoring", done: ++done, total: ids.length });
    };
    await pMap(ids, rescoreCase, { concurrency: tracesInHand(setup) });
  };
  return { cases: start.cases, header: () => start.header, draw };
}

/** The baseline with no trials in some cases, for a source to fill. */
export function emptied(baseline: TrialSet, ids: string[]): TrialSet {
  const cases = new Map(baseline.cases);
  for (const id of ids) cases.set(id, { ...(cases.get(id) as CaseTrials), trials: [], lacks: [] });
  return { ...baseline, cases };
}

/** The same run against another version of its baseline. */
export function against(
  context: RunContext,
  baseline: TrialSet,
  corrected: string[] | undefined,
): RunContext {
  const { results, pinned, setup } = context;
  const cases = results.cases.map(({ testCase }) => testCase);
  return {
    ...context,
    pinned: { ...pinned, baseline, corrected },
    results: RunResults.of(cases, baseline, results.policy, setup.host),
  };
}

/** Applies this run's rules to the pinned side too. `masked` counts the trials that had to keep their findings. */
export async function withRescoredBaseline(
  context: RunContext,
  tiers: Tiers,
): Promise<{ context: RunContext; masked: number }> {
  const { setup, results, pinned } = context;
  const { baseline: old, recordings } = pinned;
  if (!pinned.isRescored || !old || !recordings) return { context, masked: 0 };
  const tools = old.header.recorded?.tools;
  const holding = {
    judge: true,
    verifier: true,
    unreached: true,
    tools: tools !== undefined && tools !== (await toolsHash(setup.project)),
  };
  const due = ids(results.cases.filter((each) => each.pinned.length > 0));
  const masked: string[] = [];
  const planter = new Planter(setup, context.cases);
  const source = fromRecordings(
    { setup, tiers, results, old, recordings, holds: () => holding, planter, masked },
    emptied(old, due),
  );
  const baseline = await collect(source, once(due));
  const [lost] = recordings.lost.keys();
  if (lost !== undefined)
    throw new InputError(`The recording of case ${quoted(lost)} changed during the run.`, "Run it again.");
  await planter.plant(baseline);
  planter.reuseRatings(old, () => true);
  // A new check cannot be put to a masked trace, so it must not count against that case's new traces either.
  const seen = checksIn(old);
  for (const id of masked)
    (baseline.cases.get(id) as CaseTrials).lacks = setup.rules.names.filter((name) => !seen.has(name));

  const corrected = masked.length > 0 ? pinned.corrected : await unseenCorrections(context);
  const rescoredRun = against(context, baseline, corrected);
  const failed = rescoredRun.results.cases.flatMap((each) => each.baseline).find(isError);
  if (failed)
    throw new InputError(
      `A pinned trace of case ${quoted(failed.case_id)} could not be evaluated again.`,
      failed.error ?? "",
    );
  return { context: rescoredRun, masked: masked.length };
}

/**
 * An earlier release kept no note of some ways in which a run ends early: a logged `exception`, or an answer that was
 * cut short. Rescoring cannot find those, so more of them now is no proof of a worse agent.
 */
export async function unseenCorrections({
  setup,
  request,
  pinned,
}: RunContext): Promise<string[] | undefined> {
  const { baseline: old, recordings, corrected } = pinned;
  if (!old || !recordings || !corrected?.includes("has_output")) return undefined;
  if (request.traces ?? setup.project.config.agent.traces) return ["has_output"];
  const { answerOf } = await import("../agent/record/outcome.js");
  for (const trial of trialsOf(old)) {
    const last = (await recordings.read(trial))?.exchanges.findLast(isModels);
    if (last && answerOf({ ...last, hash: "" })?.isCutOff) return ["has_output"];
  }
  return undefined;
}

/** How many pinned trials today's rules reject that those of the pin let through. It asks no judge. */
export function newlyRejected(project: Project, host: Host): Promise<number> {
  return withSetup(project, host, undefined, async (setup) => {
    const context = await prepareRun(setup, { stage: "push", rulesOnly: true });
    const rejections = ({ results }: RunContext): boolean[] =>
      results.cases.flatMap(({ baseline }) => baseline.map(isRejected));
    const before = rejections(context);
    const tiers = await openTiers(setup, context.results.policy, {});
    const rescoredRun = await withRescoredBaseline(context, tiers).finally(tiers.close);
    return rejections(rescoredRun.context).filter((isNow, at) => isNow && !before[at]).length;
  });
}
