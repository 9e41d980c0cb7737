// How deep a baseline is, what that lets the gate detect, and when `pin.trials: auto` has gone deep enough.

import type { StageOutlook } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { Cost } from "../../domain/cost.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Power } from "../../domain/gate.js";
import type { MeasureName } from "../../domain/metric.js";
import type { Notice } from "../../domain/notice.js";
import { applying, warning } from "../../domain/notice.js";
import type { Sight } from "../../domain/result.js";
import type { Stage } from "../../domain/run.js";
import type { TrialSet } from "../../domain/trial.js";
import { depthOf } from "../../domain/trial.js";
import { ONE_LOOK } from "../../gate/looks.js";
import { power } from "../../gate/power.js";
import { cannotSee, casesAsSeen, marginAsSeen, sightOf } from "../../gate/sight.js";
import { isPassed } from "../../gate/trials.js";
import { runShape, stagePolicy } from "../../run/policy.js";
import { RunResults } from "../../run/results.js";
import type { Setup } from "../../run/setup.js";
import { sum } from "../../stats/paired.js";
import { dollars } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";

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
  const results = RunResults.of(cases, baseline, policy, setup.host);
  // A team that records its traces is taken to record no more for a run than it did for the pin.
  const recorded = { trials: Math.min(config.stages[stage].trials, depthOf(baseline)), looks: ONE_LOOK };
  const shape = config.agent.traces ? recorded : runShape(config.stages[stage]);
  const sight = sightOf(
    results.verifiedPins(),
    results.cases.some((each) => each.baseline.some(isPassed)),
  );
  const seen = casesAsSeen(results.cases, sight);
  return (depth) => {
    const found = power(
      Array.from({ length: shards }, () => seen).flat(),
      { ...config.gate, margin: marginAsSeen(config.gate.margin, sight) },
      shape,
      depth,
    );
    return cannotSee(sight)
      ? { ...found, detectable_drop: null, inconclusive_rate: 1, needs: undefined, blind: sight }
      : found;
  };
}

/** What a stage will be able to tell against a baseline, and what one more step of depth would give. */
export interface StageForecast {
  stage: Stage;
  power: Power;
  deeper: Omit<NonNullable<StageOutlook["deeper"]>, "command">;
  notices: Notice[];
}

/** For `pr` and `release`, each under its own policy. */
export function stageForecasts(setup: Setup, cases: Case[], baseline: TrialSet): Promise<StageForecast[]> {
  const { gate, stages } = setup.project.config;
  const forecast = async (stage: "pr" | "release"): Promise<StageForecast> => {
    const powerAt = await stagePower(setup, cases, baseline, stage);
    const { blind, ...found } = powerAt();
    const pinned = depthOf(baseline) + DEPTH_STEP;
    const { detectable_drop, inconclusive_rate } = powerAt(pinned);
    const deeper = {
      pinned,
      agent_runs: DEPTH_STEP * baseline.cases.size,
      detectable_drop,
      inconclusive_rate,
    };
    // The warnings are about red checks from noise, which the stricter stage meets first.
    const warns = stages[stage].on_inconclusive === "fail" || stage === "release";
    const notices = [
      ...applying(blind && warning("blind_stage", { stage, sight: blind })),
      ...(warns ? powerNotices(found, gate.margin) : []),
    ];
    return { stage, power: found, deeper, notices };
  };
  return Promise.all([forecast("pr"), forecast("release")]);
}

export function powerNotices(
  { pinned, cases, trials, inconclusive_rate, needs, must_pass }: Power,
  margin: number,
): Notice[] {
  if (pinned === 0) return [warning("nothing_passes", {})];
  return applying(
    needs && warning("often_inconclusive", { cases, trials, inconclusive_rate, needs, margin }),
    must_pass.flaky.length > 0 && warning("flaky_must_pass", { ids: must_pass.flaky }),
    must_pass.failing.length > 0 && warning("failing_must_pass", { ids: must_pass.failing }),
  );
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

/** The name of a step of `pin.trials: auto` in the progress, with what the pin has taken so far. */
export function deepening(trials: number, traces: DecidedTrace[], { agent_runs, usd, agent }: Cost): string {
  const total = (name: MeasureName): number => sum(traces.map(({ measures }) => measures?.[name] ?? 0));
  // A recorded agent's cost is in the spend already.
  const spent = (agent?.usd == null ? total("cost") : 0) + (usd ?? 0);
  const cost = spent > 0 ? [dollars(spent)] : total("tokens") > 0 ? [count(total("tokens"), "token")] : [];
  return `Deepening to ${trials} trials (${list([count(agent_runs, "run"), ...cost])} so far)`;
}
