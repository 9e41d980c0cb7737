import type { Decision } from "../domain/decision.js";
import type { GateResult } from "../domain/result.js";
import { type CaseTrials, countOf, isKept, isPassed } from "./trials.js";

export function countsOf(cases: CaseTrials[]): Record<Decision, number> {
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  for (const { trials } of cases) for (const { decision } of trials) counts[decision]++;
  return counts;
}

/**
 * pass^k is the chance that k trials of a case, drawn from those it has, all pass. It runs up to the fewest
 * trials that a case has. An error stays in the denominator. `cases` all have traces.
 */
export function ratesOf(
  cases: CaseTrials[],
  canPass: boolean,
): Pick<GateResult, "rate_of" | "pass_rate" | "pass_k"> {
  const fewest = cases.reduce(
    (least, { trials }) => Math.min(least, trials.length),
    cases[0]?.trials.length ?? 0,
  );
  const sums = new Array<number>(fewest).fill(0);
  for (const { trials } of cases) {
    const good = countOf(trials, canPass ? isPassed : isKept);
    let chance = 1;
    for (let drawn = 0; drawn < Math.min(fewest, good); drawn++) {
      chance *= (good - drawn) / (trials.length - drawn);
      sums[drawn] = (sums[drawn] as number) + chance;
    }
  }
  const pass_k = sums.map((sum) => sum / cases.length);
  return { rate_of: canPass ? "passed" : "not rejected", pass_rate: pass_k[0] ?? null, pass_k };
}
