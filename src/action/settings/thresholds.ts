import { decide } from "../../cascade/cascade.js";
import { pinPolicy } from "../../run/pinned.js";
import { count } from "../../text/phrases.js";
import type { Bar, Change } from "./bar.js";

/**
 * The baseline is decided again under the run's thresholds, and a pinned trace that they fail can no longer show a
 * drop. So higher thresholds are free only while they leave each pinned decision as it is.
 */
export function thresholdChanges({ baseline, config: before }: Bar, { config: after }: Bar): Change[] {
  const { accept, reject } = after.thresholds;
  const raised = {
    ...before.thresholds,
    accept: Math.max(accept, before.thresholds.accept),
    reject: Math.max(reject, before.thresholds.reject),
  };
  const same = raised.accept === before.thresholds.accept && raised.reject === before.thresholds.reject;
  if (same || typeof baseline === "string") return [];
  const { max_tier: maxTier, mode } = after.stages.pr;
  const old = { ...pinPolicy(baseline.header), maxTier, mode, thresholds: before.thresholds };
  const now = { ...old, thresholds: raised };
  const moved = [...baseline.cases.values()]
    .flatMap(({ trials }) => trials)
    .filter((evidence) => decide(evidence, old).decision !== decide(evidence, now).decision);
  if (moved.length === 0) return [];
  const sentence = `The higher \`thresholds\` decide ${count(moved.length, "pinned trace")} otherwise, which could hide a drop.`;
  return [{ sentence, now: after.thresholds }];
}
