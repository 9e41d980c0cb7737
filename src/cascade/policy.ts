import type { CascadePolicy } from "../domain/decision.js";
import type { Tier } from "../domain/signal.js";

type Reach = Pick<CascadePolicy, "configured" | "maxTier" | "audit">;

export function allowedTiers({ configured, maxTier }: CascadePolicy): Tier[] {
  return configured.filter((tier) => tier <= maxTier);
}

export function audits({ audit, configured }: Reach): boolean {
  return audit > 0 && configured.includes("L3");
}

/** The tiers that may run: the allowed ones, and L3 for an audit. */
export function usedTiers(policy: Reach): Tier[] {
  return policy.configured.filter((tier) => tier <= policy.maxTier || (tier === "L3" && audits(policy)));
}

/** Whether any allowed tier can pass a trace. If none can, a run is measured by the traces not rejected. */
export function canPass(policy: CascadePolicy): boolean {
  const allowed = allowedTiers(policy);
  if (allowed.includes("L3")) return true;
  if (policy.thresholds.accept === null || (policy.advisory && allowed.includes("L2"))) return false;
  return allowed.length / policy.configured.length >= policy.thresholds.coverage;
}

export function withBand(policy: CascadePolicy, band: number): CascadePolicy {
  return { ...policy, thresholds: { ...policy.thresholds, band } };
}
