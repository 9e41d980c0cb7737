import { type Baseline, pinnedTrials } from "../baseline/baseline.js";
import type { Case } from "../cases/case.js";
import { outlook } from "../gate/outlook.js";
import type { StageOutlook } from "../record/pin.js";
import { Ledger } from "./ledger.js";
import { stagePolicy } from "./policy.js";
import type { Setup } from "./setup.js";

/** What `pr` and `release` will be able to tell against a baseline, each under its own policy. */
export function stageOutlooks(setup: Setup, cases: Case[], baseline: Baseline): Promise<StageOutlook[]> {
  const { config } = setup.project;
  const recorded = config.agent.traces !== undefined;
  const of = async (stage: "pr" | "release"): Promise<StageOutlook> => {
    const { trials, further_batch, on_inconclusive } = config.stages[stage];
    const { policy } = await stagePolicy(setup, { stage });
    const found = outlook(new Ledger(cases, baseline, policy, setup.host).gateCases(), config.gate, {
      // A team that records its traces is taken to record no more for a run than it did for the pin.
      trials: recorded ? Math.min(trials, pinnedTrials(baseline)) : trials,
      further: further_batch && !recorded,
    });
    // The warnings are about red checks from noise, which the stricter stage meets first.
    const warns = on_inconclusive === "fail" || stage === "release";
    return { stage, ...found, warnings: warns ? found.warnings : [] };
  };
  return Promise.all([of("pr"), of("release")]);
}
