/**
 * A largest one-to-one pairing of wanted items with offered ones, both known by index, grown one wanted item at
 * a time along augmenting paths. Taking the first that fits would let a loose expectation use up the only
 * partner of a strict one.
 */
export class Pairing {
  /** For each offered item, the wanted one that it is paired with. */
  private readonly owners: (number | undefined)[];
  private readonly partners = new Map<number, number>();
  private readonly candidates = new Map<number, number[]>();
  /** Offered items from which a search found no free one. A later search cannot either, since none is ever freed. */
  private readonly deadEnds = new Set<number>();

  constructor(
    offered: number,
    private readonly fits: (wanted: number, offered: number) => boolean,
  ) {
    this.owners = new Array(offered).fill(undefined);
  }

  isTaken(offered: number): boolean {
    return this.owners[offered] !== undefined;
  }

  /** Pairs one more wanted item, if that can be done while all earlier ones keep some partner. */
  add(wanted: number): boolean {
    const free = this.owners.findIndex((owner, offered) => owner === undefined && this.fits(wanted, offered));
    if (free === -1) return this.makeRoom(wanted);
    this.join(wanted, free);
    return true;
  }

  private makeRoom(start: number): boolean {
    const reachedFrom = new Map<number, number>();
    const queue = [start];
    for (const wanted of queue) {
      for (const offered of this.fittingOffers(wanted)) {
        if (reachedFrom.has(offered) || this.deadEnds.has(offered)) continue;
        reachedFrom.set(offered, wanted);
        const owner = this.owners[offered];
        if (owner === undefined) {
          this.shift(offered, reachedFrom);
          return true;
        }
        queue.push(owner);
      }
    }
    for (const offered of reachedFrom.keys()) this.deadEnds.add(offered);
    return false;
  }

  /** Walks back from a free item, moving each wanted one on the way to its new partner. */
  private shift(free: number, reachedFrom: Map<number, number>): void {
    for (let offered: number | undefined = free; offered !== undefined; ) {
      const wanted = reachedFrom.get(offered) as number;
      const released = this.partners.get(wanted);
      this.join(wanted, offered);
      offered = released;
    }
  }

  private join(wanted: number, offered: number): void {
    this.owners[offered] = wanted;
    this.partners.set(wanted, offered);
  }

  private fittingOffers(wanted: number): number[] {
    let found = this.candidates.get(wanted);
    if (!found) {
      found = [...this.owners.keys()].filter((offered) => this.fits(wanted, offered));
      this.candidates.set(wanted, found);
    }
    return found;
  }
}

/** What a largest pairing leaves over on each side. */
export function unpaired<W, O>(
  wanted: readonly W[],
  offered: readonly O[],
  fits: (wanted: W, offered: O) => boolean,
): { missing: W[]; extra: O[] } {
  if (wanted.length === 0 || offered.length === 0) return { missing: [...wanted], extra: [...offered] };
  const pairing = new Pairing(offered.length, (w, o) => fits(wanted[w] as W, offered[o] as O));
  const missing = wanted.filter((_, index) => !pairing.add(index));
  return { missing, extra: offered.filter((_, index) => !pairing.isTaken(index)) };
}
