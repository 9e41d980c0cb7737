// Evaluates pinned trials again from their recordings, so that new rules need no new runs of the agent.

import { resolve } from "node:path";
import pMap from "p-map";
import { keptTrace } from "../agent/kept.js";
import { decide } from "../cascade/cascade.js";
import { readTools } from "../cases/tools.js";
import type { Project } from "../config/load.js";
import type { CascadePolicy, Evidence } from "../domain/decision.js";
import type { Recording } from "../domain/recording.js";
import type { Finding, Signal, Signals, Tier } from "../domain/signal.js";
import { isRejected } from "../gate/trials.js";
import type { Host } from "../io/host.js";
import { rescoredBothSides } from "../report/wording/replay.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { quoted } from "../text/phrases.js";
import { tracesInHand } from "./collector.js";
import { prepareRun, type RunContext } from "./context.js";
import { baselineTraces } from "./pinned.js";
import type { RunCase } from "./results.js";
import { commandLine, type Setup, withSetup } from "./setup.js";
import { openTiers, type Tiers } from "./tiers.js";

/** These hold a trace to the agent's own tools, so a pinned trace is not held to a later agent's. */
const CHECKS_ON_TOOLS = ["known_tools", "valid_arguments"];
const VERIFIER_SIGNALS = ["label", "outcome", "verifier"];

/** Which of a pinned trial's findings still hold. The rules are always applied again. */
export interface StillHolding {
  judge: boolean;
  verifier: boolean;
  tools: boolean;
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
export async function rescored(
  pinned: Evidence,
  recording: Recording,
  { setup, tiers, each, policy }: { setup: Setup; tiers: Tiers; each: RunCase; policy: CascadePolicy },
  holds: StillHolding,
): Promise<Evidence> {
  const { case_id, trial, findings, facts } = pinned;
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
  return {
    ...evidence,
    facts: keepsFindings(recording, setup) ? facts : evidence.facts,
    trace_hash,
    label: pinned.label ?? evidence.label,
    recording: pinned.recording,
  };
}

/** Applies this run's rules to the pinned side too. It gives the notes on what it did. */
export async function rescorePinned({ setup, results, pinned }: RunContext, tiers: Tiers): Promise<string[]> {
  const { baseline, recordings } = pinned;
  if (!pinned.isRescored || !baseline || !recordings) return [];
  const { policy } = results;
  const tools = baseline.header.recorded?.tools;
  const holds = {
    judge: true,
    verifier: true,
    tools: tools !== undefined && tools !== (await toolsHash(setup.project)),
  };
  const seen = new Set(baselineTraces(baseline).flatMap(({ signals }) => signals.map(({ name }) => name)));
  let masked = 0;

  const rescoreCase = async (each: RunCase): Promise<void> => {
    const kept = await Promise.all(each.pinned.map((trial) => recordings.read(trial)));
    const own = kept.filter((recording) => keepsFindings(recording, setup)).length;
    masked += own;
    // A new check cannot be put to a masked trace, so it must not count against this case's new traces either.
    each.unpinnedChecks = own > 0 ? setup.rules.names.filter((name) => !seen.has(name)) : [];
    const rescoreTrial = async (trial: Evidence, at: number): Promise<Evidence> => {
      const recording = kept[at];
      if (!recording)
        throw new InputError(
          `The recording of case ${quoted(each.id)} changed during the run.`,
          "Run it again.",
        );
      const evidence = await rescored(trial, recording, { setup, tiers, each, policy }, holds);
      const { error } = decide(evidence, policy);
      if (error !== undefined)
        throw new InputError(
          `A pinned trace of case ${quoted(each.id)} could not be evaluated again.`,
          error,
        );
      // The tiers that this stage does not reach still tell what it would miss.
      return { ...evidence, findings: { ...trial.findings, ...evidence.findings } };
    };
    each.pinned = await Promise.all(each.pinned.map(rescoreTrial));
  };
  await pMap(results.cases, rescoreCase, { concurrency: tracesInHand(setup) });
  results.decideAgain(policy);
  if (masked === 0) pinned.corrected = [];
  return rescoredBothSides(masked, commandLine("pin", setup, ["--rescore"]));
}

/** How many pinned trials today's rules reject that those of the pin let through. It asks no judge. */
export function newlyRejected(project: Project, host: Host): Promise<number> {
  return withSetup(project, host, undefined, async (setup) => {
    const context = await prepareRun(setup, { stage: "push", rulesOnly: true });
    const rejections = (): boolean[] =>
      context.results.cases.flatMap(({ baseline }) => baseline.map(isRejected));
    const before = rejections();
    const tiers = await openTiers(setup, context.results.policy, {});
    await rescorePinned(context, tiers).finally(() => tiers.close());
    return rejections().filter((isNow, at) => isNow && !before[at]).length;
  });
}
