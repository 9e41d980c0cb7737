import { chanceWithin, type Design, leastEnough, POWER } from "../stats/power.js";
import { count } from "../text/phrases.js";

const MOST_TRIALS = 100;
/** Past this, pinning more trials too is the cheaper way. */
const MOST_TRIALS_ALONE = 10;
const MOST_CASES = 1_000_000;

/** Sizes that would each be enough. Undefined where no size within reason is. */
export interface Sizes {
  /** Trials of each case, in a run and in the baseline. */
  more?: { trials: number; pinned: number };
  cases?: number;
}

/** What it takes, beyond `design`, to bring the lower bound within `room` of the true change. */
export function sizesFor(design: Design, room: number, level: number, chance = POWER): Sizes {
  const enough = (change: Partial<Design>): boolean =>
    chanceWithin({ ...design, ...change }, room, level) >= chance;
  const both = (n: number): { trials: number; pinned: number } => ({
    trials: Math.max(n, design.trials),
    pinned: Math.max(n, design.pinned),
  });
  const alone = leastEnough(design.trials + 1, MOST_TRIALS_ALONE, (trials) => enough({ trials }));
  const together = leastEnough(Math.min(design.trials, design.pinned) + 1, MOST_TRIALS, (n) =>
    enough(both(n)),
  );
  const more = alone ? { trials: alone, pinned: design.pinned } : together ? both(together) : undefined;
  return { more, cases: leastEnough(design.cases + 1, MOST_CASES, (cases) => enough({ cases })) };
}

/** "3 trials of each case, or about 90 cases". Empty if nothing is enough. */
export function describeSizes({ more, cases }: Sizes, design: Design, canPin: boolean): string {
  const ways: string[] = [];
  if (more) {
    const added = more.pinned - design.pinned;
    const how = canPin ? ` (\`tiergate pin --add-trials ${added}\`)` : "";
    ways.push(
      `${count(more.trials, "trial")} of each case${added > 0 ? ` with ${more.pinned} in the baseline${how}` : ""}`,
    );
  }
  if (cases) ways.push(`about ${count(cases, "case")} in place of ${design.cases}`);
  return ways.join(", or ");
}
