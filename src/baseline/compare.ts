import type { Tier } from "../cascade/signal.js";
import type { JudgeIdentity } from "../record/spend.js";
import type { Instruments } from "./baseline.js";

/** Why pinned signals cannot be compared with today's at the tiers in use. Empty if they can. */
export function differences(pinned: Instruments, now: Instruments, used: readonly Tier[]): string[] {
  const absent = used.filter((tier) => !pinned.tiers.includes(tier));
  const uses = (tier: Tier): boolean => used.includes(tier) && !absent.includes(tier);
  const found = absent.map((tier) => `it was pinned without ${tier}`);
  if (pinned.checks !== now.checks) found.push("the checks have changed");
  if (uses("L2")) found.push(...judgeDifference(pinned.judge, now.judge));
  if (uses("L3") && pinned.verify?.fingerprint !== now.verify?.fingerprint) {
    const [ofJudge] = judgeDifference(pinned.verify?.judge ?? null, now.verify?.judge ?? null);
    found.push(ofJudge ?? "the verify section has changed");
  }
  return [...new Set(found)];
}

function judgeDifference(pinned: JudgeIdentity | null, now: JudgeIdentity | null): string[] {
  if (pinned?.fingerprint === now?.fingerprint) return [];
  if (!pinned || !now) return [`it was pinned ${pinned ? "with" : "without"} a judge`];
  const [before, after] = [pinned, now].map(({ rubric }) => `${rubric.name} version ${rubric.version}`);
  if (before !== after) return [`it was scored with the rubric ${before}, not ${after}`];
  if (editedInPlace(pinned, now)) return [`the rubric ${after} was edited without a new version`];
  if (pinned.model !== now.model) return [`it was judged by ${pinned.model}, not ${now.model}`];
  return ["the judge's settings have changed"];
}

/** Whether one name and version now stand for two rubrics, which would let their scores be mixed up. */
export function editedInPlace(pinned: JudgeIdentity | null, now: JudgeIdentity | null): boolean {
  const [before, after] = [pinned?.rubric, now?.rubric];
  if (!before || !after) return false;
  return before.name === after.name && before.version === after.version && before.hash !== after.hash;
}

/** What has changed since the baseline's false passes were measured, which makes that measure stale. */
export function staleSince(
  pinned: Instruments & { agent_models: string[] },
  now: Instruments & { agent_models: string[] },
  used: readonly Tier[],
): string[] {
  const judged = used.includes("L2");
  const newRubric = judged && pinned.judge?.rubric.hash !== now.judge?.rubric.hash;
  const known = pinned.agent_models.length > 0;
  const changed = {
    "the rubric": newRubric,
    "the judge": judged && !newRubric && pinned.judge?.fingerprint !== now.judge?.fingerprint,
    "the checks": pinned.checks !== now.checks,
    "the agent's model": known && now.agent_models.some((model) => !pinned.agent_models.includes(model)),
  };
  return Object.entries(changed).flatMap(([what, has]) => (has ? [what] : []));
}
