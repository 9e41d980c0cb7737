import { type Chances, inProportion, Sum } from "./convolution.js";
import { logChoose } from "./distributions.js";
import { type Paired, sum } from "./paired.js";

/**
 * The exact one-sided p-value for a drop in a share, whose values are 1 or 0. If nothing changed, a case's trials are
 * exchangeable, so given its total the candidate's part is hypergeometric. With one trial a side this is McNemar's test.
 */
export function shareDropP(strata: readonly Paired[]): number {
  const total = new Sum();
  let observed = 0;
  for (const { baseline, candidate } of strata) {
    const [pinned, trials, own] = [baseline.length, candidate.length, sum(candidate)];
    const successes = sum(baseline) + own;
    if (successes === 0 || successes === pinned + trials) continue;
    observed += own;
    total.add(`${pinned} ${trials} ${successes}`, () => candidatePart(pinned, trials, successes));
  }
  return total.atMost(observed);
}

/** How many of a case's successes a random deal gives to the candidate. */
export function candidatePart(pinned: number, trials: number, successes: number): Chances {
  const least = Math.max(0, successes - pinned);
  const deals = logChoose(pinned + trials, successes);
  const weights: number[] = [];
  for (let own = least; own <= Math.min(trials, successes); own++)
    weights.push(Math.exp(logChoose(pinned, successes - own) + logChoose(trials, own) - deals));
  return inProportion(least, weights);
}
