import { decide } from "../../cascade/cascade.js";
import {
  type Baseline,
  type FailingCase,
  type PinResult,
  pinnedTrials,
  type StageOutlook,
} from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import { power } from "../../gate/power.js";
import { wordPower } from "../../report/wording/power.js";
import { causeOf, unreadExpectations } from "../../report/wording/warnings.js";
import { pinPolicy } from "../../run/pinned.js";
import { stagePolicy } from "../../run/policy.js";
import { uncheckedCases } from "../../run/record.js";
import { RunResults } from "../../run/results.js";
import type { Setup } from "../../run/setup.js";

type Summary = Pick<PinResult, "counts" | "flaky" | "failing" | "outlook" | "warnings">;

export async function pinSummary(setup: Setup, cases: Case[], baseline: Baseline): Promise<Summary> {
  const policy = pinPolicy(baseline.header);
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  const imperfect: FailingCase[] = [];
  for (const [id, pinned] of baseline.cases) {
    const trials = pinned.trials.map((evidence) => decide(evidence, policy));
    for (const { decision } of trials) counts[decision]++;
    const rejected = trials.filter(({ decision }) => decision === "reject");
    if (!rejected[0]) continue;
    imperfect.push({
      id,
      kept: trials.length - rejected.length,
      trials: trials.length,
      detail: causeOf(rejected[0]),
    });
  }
  const outlook = await stageOutlooks(setup, cases, baseline);
  return {
    counts,
    flaky: imperfect.filter(({ kept }) => kept > 0),
    failing: imperfect.filter(({ kept }) => kept === 0),
    outlook,
    warnings: [
      ...unreadExpectations(cases),
      ...uncheckedCases(setup, cases),
      ...new Set(outlook.flatMap(({ warnings }) => warnings)),
    ],
  };
}

/** What `pr` and `release` will be able to tell against a baseline, each under its own policy. */
export function stageOutlooks(setup: Setup, cases: Case[], baseline: Baseline): Promise<StageOutlook[]> {
  const { config } = setup.project;
  const recorded = config.agent.traces !== undefined;
  const of = async (stage: "pr" | "release"): Promise<StageOutlook> => {
    const { trials, further_batch, on_inconclusive } = config.stages[stage];
    const { policy } = await stagePolicy(setup, { stage });
    const { cases: pinned } = new RunResults(cases, baseline, policy, setup.host);
    // A team that records its traces is taken to record no more for a run than it did for the pin.
    const perRun = recorded ? Math.min(trials, pinnedTrials(baseline)) : trials;
    const found = wordPower(
      power(pinned, config.gate, perRun, further_batch && !recorded),
      config.gate.margin,
    );
    // The warnings are about red checks from noise, which the stricter stage meets first.
    const warns = on_inconclusive === "fail" || stage === "release";
    return { stage, ...found, warnings: warns ? found.warnings : [] };
  };
  return Promise.all([of("pr"), of("release")]);
}
