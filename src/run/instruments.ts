import type { Instruments, Origin } from "../domain/baseline.js";
import type { JudgeIdentity } from "../domain/run.js";
import type { Tier } from "../domain/signal.js";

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

export function originOf(
  { judge, checks }: { judge: JudgeIdentity | null; checks: string | null },
  agentModels: string[] = [],
): Origin {
  return {
    rubric_hash: judge?.rubric.hash ?? null,
    judge_fingerprint: judge?.fingerprint ?? null,
    checks_fingerprint: checks,
    agent_models: agentModels,
  };
}

/** What has changed since a measure was made, which makes it stale. A judge's fingerprint covers its rubric. */
export function staleSince(then: Origin | null, now: Origin | null): string[] {
  if (!then || !now) return [];
  const newRubric = then.rubric_hash !== now.rubric_hash;
  const checks = [then.checks_fingerprint, now.checks_fingerprint];
  const changed = {
    "the rubric": newRubric,
    "the judge": !newRubric && then.judge_fingerprint !== now.judge_fingerprint,
    "the checks": !checks.includes(null) && checks[0] !== checks[1],
    "the agent's model":
      then.agent_models.length > 0 && now.agent_models.some((model) => !then.agent_models.includes(model)),
  };
  return Object.entries(changed).flatMap(([what, has]) => (has ? [what] : []));
}

/** Those changes that move the confidences themselves, and so void a calibration's thresholds too. */
export function rescoredSince(then: Origin | null, now: Origin | null): string[] {
  return staleSince(then, now && { ...now, agent_models: [] });
}
