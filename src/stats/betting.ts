/** The shares of its wealth that each bettor of the mixture stakes on every case. */
const STAKES = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95];

/**
 * An e-process on differences from -1 to 1. Each bettor's wealth is a supermartingale under the mean that it
 * bets against, so by Ville's inequality it ever reaches 1 / level with a chance of at most `level`.
 */
export class Bets {
  private readonly counts = new Map<number, number>();

  add(difference: number): void {
    this.counts.set(difference, (this.counts.get(difference) ?? 0) + 1);
  }

  /** The evidence that the mean difference is under `mean`. */
  under(mean: number): number {
    return this.wealth(-1, -mean);
  }

  /** The evidence that the mean difference is over `mean`. */
  over(mean: number): number {
    return this.wealth(1, mean);
  }

  /** A one-sided bound that holds whenever the differences stop coming. */
  lowerBound(level: number): number {
    return this.bound(1, level);
  }

  upperBound(level: number): number {
    return -this.bound(-1, level);
  }

  /** Wealth falls as the mean that is bet against rises, so bisection finds the last mean that is refuted. */
  private bound(sign: number, level: number): number {
    let [refuted, open] = [-1, 1];
    while (open - refuted > 1e-6) {
      const middle = (refuted + open) / 2;
      if (this.wealth(sign, middle) >= 1 / level) refuted = middle;
      else open = middle;
    }
    return refuted;
  }

  private wealth(sign: number, mean: number): number {
    const room = Math.max(1 + mean, Number.EPSILON);
    let total = 0;
    for (const stake of STAKES) {
      let growth = 0;
      for (const [difference, count] of this.counts) {
        growth += count * Math.log(1 - stake + (stake * (1 + sign * difference)) / room);
      }
      total += Math.exp(growth);
    }
    return total / STAKES.length;
  }
}
