import { decide } from "../cascade/cascade.js";
import type { DecidedTrace } from "../cascade/decision.js";
import type { CascadePolicy } from "../cascade/policy.js";
import type { Baseline, BaselineHeader } from "./baseline.js";

/** The policy that `pin` evaluates under: every tier, for every trace that L1 does not reject. */
export function pinPolicy({
  tiers,
  thresholds,
}: Pick<BaselineHeader, "tiers" | "thresholds">): CascadePolicy {
  return { configured: tiers, maxTier: "L3", mode: "full", thresholds, advisory: false, audit: 0, seed: 0 };
}

/** Every pinned trial, decided as it was when it was pinned. */
export function baselineTraces({ header, cases }: Baseline): DecidedTrace[] {
  const policy = pinPolicy(header);
  return [...cases.values()].flatMap(({ trials }) => trials.map((evidence) => decide(evidence, policy)));
}
