import pMap from "p-map";
import { dueTier } from "../cascade/cascade.js";
import { withBand } from "../cascade/policy.js";
import { CRITICAL_FAILURE } from "../cascade/ruling.js";
import type { CascadePolicy } from "../domain/decision.js";
import { drift, widestBand } from "./calibration.js";
import type { Examined } from "./collector.js";
import type { RunContext } from "./context.js";
import { window } from "./source.js";
import type { Tiers } from "./tiers.js";

/** The wider band that the first round calls for, if its confidences are unlike the calibration's. */
export function driftOf({ calibration, calibrated, ledger }: RunContext): ReturnType<typeof drift> {
  if (!calibration || !calibrated) return undefined;
  const confidences = ledger
    .decisions()
    .filter(
      ({ round, early }) => round === "first" && early?.tier === "L2" && early.reason !== CRITICAL_FAILURE,
    )
    .flatMap(({ case_id, early }) =>
      early?.confidence == null ? [] : [{ case_id, confidence: early.confidence }],
    );
  return drift(calibration, confidences, ledger.policy.thresholds.band);
}

/** Drift shows only after the traces have gone by, so the few that a wider band would send to L3 are held. */
export class NearThreshold {
  private readonly held: Examined[] = [];
  readonly widest: CascadePolicy;

  constructor(private readonly context: RunContext) {
    const { policy } = context.ledger;
    this.widest = withBand(policy, widestBand(policy.thresholds.band));
  }

  offer(examined: Examined): void {
    if (this.context.calibrated && dueTier(examined.evidence, this.widest)) this.held.push(examined);
  }

  async deepen(tiers: Tiers, policy: CascadePolicy): Promise<void> {
    const deepenOne = ({ evidence, trace, entry }: Examined): Promise<void> =>
      tiers.deepen(evidence, trace, entry.testCase, policy);
    await pMap(this.held, deepenOne, { concurrency: window(this.context.setup) });
  }
}
