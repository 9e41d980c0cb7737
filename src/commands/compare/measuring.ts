// A difference between two sides speaks of their agents only if both were measured in one way.

import { correctedSince } from "../../domain/baseline.js";
import type { GateReason } from "../../domain/gate.js";
import { applying, type Notice, note, warning } from "../../domain/notice.js";
import type { Verdict } from "../../domain/result.js";
import { confirmingTrials, type RunResult } from "../../domain/run.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Fields } from "../../text/json.js";
import { list } from "../../text/phrases.js";
import type { Side } from "./side.js";

export function refuseUnlike(base: RunResult, candidate: RunResult): void {
  const measuredBy = ({ tiers, stage, provenance }: RunResult): Fields => ({
    tiers,
    checks: provenance.checks_fingerprint,
    judge: provenance.judge_fingerprint,
    // The rules alone decide a trace in the same way at every stage.
    ...(tiers.length > 1 && { stage, thresholds: provenance.thresholds }),
  });
  const [before, now] = [measuredBy(base), measuredBy(candidate)];
  const unlike = Object.keys(before).filter(
    (key) => key in now && fingerprint(before[key]) !== fingerprint(now[key]),
  );
  if (unlike.length === 0) return;
  const fix = "Run both at one stage, with configs that differ only in their agent.";
  throw new InputError(`The two runs cannot be compared: they differ in their ${list(unlike)}.`, fix);
}

/** The checks that a release corrected between two runs. */
export function correctedBetween({ run: base }: Side, { run: candidate }: Side): string[] {
  if (!base || !candidate) return [];
  const [before, now] = [base.provenance.rules_version, candidate.provenance.rules_version];
  return before === now ? [] : correctedSince(Math.min(before, now));
}

/** A test that lost an assertion may pass for that alone, which is an error. One that only gained some gets a warning. */
export function changedAssertions(
  base: Side,
  candidate: Side,
  allowMissing: boolean | undefined,
): { reasons: GateReason[]; notices: Notice[] } {
  const lost: string[] = [];
  const changed: string[] = [];
  for (const [id, before] of base.assertions ?? []) {
    const now = candidate.assertions?.get(id);
    if (!before || !now) continue;
    if (before.some((each) => !now.includes(each))) (allowMissing ? changed : lost).push(id);
    else if (now.some((each) => !before.includes(each))) changed.push(id);
  }
  const reason: GateReason = { verdict: "error", code: "missing_assertion", cases: lost };
  return {
    reasons: lost.length > 0 ? [reason] : [],
    notices: applying(changed.length > 0 && warning("changed_assertions", { ids: changed })),
  };
}

/** Why two runs' folders can give another answer than a run gave against its baseline. */
export function runNotices({ run: base }: Side, { run: candidate }: Side, verdict: Verdict): Notice[] {
  if (!base || !candidate) return [];
  const trials = confirmingTrials(base) + confirmingTrials(candidate);
  const own = { reason: candidate.reasons[0] ?? "", trials: base.trials };
  return applying(
    candidate.verdict === "block" && verdict !== "block" && note("own_run_blocked", own),
    trials > 0 && note("confirming_left_out", { trials }),
    [base, candidate].some(({ replay }) => replay && replay.replayed_calls > 0) && note("replayed_side", {}),
  );
}
