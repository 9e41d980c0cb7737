import { type Chances, inProportion, Sum } from "./convolution.js";
import { logChoose } from "./distributions.js";
import { type Paired, sum } from "./paired.js";

/** Values are 1 or 0. */
export interface Stratum extends Paired {
  /** Further trials of the candidate, which were run because the trials above disagree. */
  confirming?: number[];
}

/**
 * The exact one-sided p-value for a drop in a share. If nothing changed, a case's trials are exchangeable,
 * so given its total the candidate's part is hypergeometric. With one trial a side this is McNemar's test.
 */
export function shareDropP(strata: readonly Stratum[]): number {
  const total = new Sum();
  let observed = 0;
  for (const { baseline, candidate, confirming = [] } of strata) {
    const [pinned, first, extra] = [baseline.length, candidate.length, confirming.length];
    const own = sum(candidate) + sum(confirming);
    const successes = sum(baseline) + own;
    if (successes === 0 || successes === pinned + first + extra) continue;
    observed += own;
    total.add(`${pinned} ${first} ${extra} ${successes}`, () =>
      candidatePart(pinned, first, extra, successes),
    );
  }
  return total.atMost(observed);
}

/** Where there are confirming trials, deals in which the first trials all agree could not have been seen. */
export function candidatePart(pinned: number, first: number, extra: number, successes: number): Chances {
  const least = Math.max(0, successes - pinned);
  const most = Math.min(first + extra, successes);
  const deals = logChoose(pinned + first + extra, successes);
  const confirmingHold = (count: number): number =>
    extra > 0 && count >= 0 && count <= extra ? Math.exp(logChoose(extra, count) - deals) : 0;
  const weights: number[] = [];
  for (let own = least; own <= most; own++) {
    const theirs = successes - own;
    let weight = Math.exp(logChoose(pinned, theirs) + logChoose(first + extra, own) - deals);
    if (theirs === 0) weight -= confirmingHold(own);
    if (theirs === pinned) weight -= confirmingHold(own - first);
    weights.push(Math.max(0, weight));
  }
  return inProportion(least, weights);
}
