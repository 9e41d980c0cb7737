// How deep a baseline is, what that lets the gate detect, and when `pin.trials: auto` has gone deep enough.

import type { StageOutlook } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Power } from "../../domain/gate.js";
import type { Sight } from "../../domain/result.js";
import type { TrialSet } from "../../domain/trial.js";
import { depthOf } from "../../domain/trial.js";
import { ONE_LOOK } from "../../gate/looks.js";
import { power } from "../../gate/power.js";
import { cannotSee, sightOf } from "../../gate/sight.js";
import { isPassed } from "../../gate/trials.js";
import { addTrialsCommand } from "../../report/wording/commands.js";
import { wordPower } from "../../report/wording/power.js";
import { blindStage } from "../../report/wording/risk.js";
import { learns, withLearning } from "../../run/learn.js";
import { fileFlags } from "../../run/part.js";
import { runShape, stagePolicy } from "../../run/policy.js";
import { RunResults } from "../../run/results.js";
import { pinCommands, type Setup } from "../../run/setup.js";

/** The trials of each case that `auto` starts with, and adds at a time. */
export const DEPTH_STEP = 4;
/** An unchanged agent that is inconclusive at most this often has firm verdicts. */
const FIRM = 0.1;

/** What a stage can tell against a baseline, at its own depth or at another. */
async function stagePower(
  setup: Setup,
  cases: Case[],
  baseline: TrialSet,
  stage: "pr" | "release",
  shards = 1,
): Promise<(depth?: number) => Power & { blind?: Sight }> {
  const { config } = setup.project;
  const { policy } = await stagePolicy(setup, { stage });
  const seen = learns(setup, policy) ? withLearning(baseline, cases, setup) : baseline;
  const results = RunResults.of(cases, seen, policy, setup.host);
  // A team that records its traces is taken to record no more for a run than it did for the pin.
  const recorded = { trials: Math.min(config.stages[stage].trials, depthOf(baseline)), looks: ONE_LOOK };
  const shape = config.agent.traces ? recorded : runShape(config.stages[stage]);
  const sight = sightOf(
    results.badPinned(),
    results.cases.some((each) => each.baseline.some(isPassed)),
  );
  return (depth) => {
    const found = power(
      Array.from({ length: shards }, () => results.cases).flat(),
      config.gate,
      shape,
      depth,
    );
    return cannotSee(sight)
      ? { ...found, detectable_drop: null, inconclusive_rate: 1, needs: undefined, blind: sight }
      : found;
  };
}

/** What `pr` and `release` will be able to tell against a baseline, each under its own policy. */
export function stageOutlooks(
  setup: Setup,
  cases: Case[],
  baseline: TrialSet,
  typed: { traces?: string[]; baseline?: string; recordings?: string } = {},
): Promise<StageOutlook[]> {
  const pin = pinCommands(setup, { traces: typed.traces, flags: fileFlags(typed) });
  const { gate, stages } = setup.project.config;
  const outlook = async (stage: "pr" | "release"): Promise<StageOutlook> => {
    const powerAt = await stagePower(setup, cases, baseline, stage);
    const { blind, ...figures } = powerAt();
    const found = wordPower(figures, gate.margin, pin);
    const pinned = depthOf(baseline) + DEPTH_STEP;
    const { detectable_drop, inconclusive_rate } = powerAt(pinned);
    const deeper = {
      pinned,
      agent_runs: DEPTH_STEP * baseline.cases.size,
      command: addTrialsCommand(DEPTH_STEP, pin),
      detectable_drop,
      inconclusive_rate,
    };
    // The warnings are about red checks from noise, which the stricter stage meets first.
    const warns = stages[stage].on_inconclusive === "fail" || stage === "release";
    return {
      stage,
      ...found,
      warnings: [...blindStage(stage, blind), ...(warns ? found.warnings : [])],
      deeper,
    };
  };
  return Promise.all([outlook("pr"), outlook("release")]);
}

/**
 * More trials of a steady agent would only repeat those that it has, and none help a stage that cannot see. One of several
 * `shards` takes the others' cases to be like its own.
 */
export async function isDeepEnough(
  setup: Setup,
  cases: Case[],
  baseline: TrialSet,
  shards: number,
): Promise<boolean> {
  const { flaky, inconclusive_rate, detectable_drop, blind } = (
    await stagePower(setup, cases, baseline, "pr", shards)
  )();
  return (
    blind !== undefined ||
    flaky.length === 0 ||
    (inconclusive_rate <= FIRM && (detectable_drop ?? 1) <= setup.project.config.gate.margin)
  );
}
