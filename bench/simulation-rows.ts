/** The settings that the simulation measures, each with its targets. */

import type { GatePolicy } from "../src/domain/gate.js";
import { mean } from "../src/stats/paired.js";
import { type Random, seeded } from "../src/stats/random.js";
import { draw } from "../src/text/fingerprint.js";
import { type Agent, drawAgent, type Kind, pin, SHAPES } from "./simulation-agents.js";
import { changed, HABITS } from "./simulation-habits.js";
import { POLICY, simulate, type Way } from "./simulation-run.js";
import { means, median } from "./targets.js";

/** A red is any failed check. `covered`: the primary metric's interval holds the true change. */
export type Figures = Record<"pass" | "block" | "red" | "covered" | "bias" | "runs" | "median", number>;

export interface Row {
  kind?: Kind;
  cases?: number;
  pinned?: number;
  way?: Way;
  crashes?: number;
  /** Turns on `usual_actions` and `unsourced_facts`. `changedCases` then do something else than they did. */
  habits?: keyof typeof HABITS;
  changedCases?: number;
  needsVerifier?: boolean;
  policy?: Partial<GatePolicy>;
  change?: (chances: number[], random: Random) => number[];
  least?: Partial<Figures>;
  most?: Partial<Figures>;
}

const DEPTHS = [4, 20, 100];
const SELDOM_RED = { red: 0.05 };
const SELDOM_PASSES = { pass: 0.05 };

const loses =
  (shape: keyof typeof SHAPES, drop = POLICY.margin): Row["change"] =>
  (chances, random) =>
    SHAPES[shape](chances, drop, random);
const oneDies: Row["change"] = (chances) => chances.with(chances.indexOf(Math.max(...chances)), 0);

/** Unless a row says otherwise: 50 noisy cases with 20 pinned trials, unchanged, at `pr`. */
export const ROWS: Record<string, Row> = {
  "cost/noisy": { least: { pass: 0.88 }, most: { runs: 95, ...SELDOM_RED } },
  "cost/noisy-loss": { change: loses("even"), least: { block: 0.88 }, most: SELDOM_PASSES },
  "cost/usual": { kind: "usual", least: { pass: 0.98 }, most: { runs: 70, ...SELDOM_RED } },
  "cost/usual-loss": { kind: "usual", change: loses("even"), most: SELDOM_PASSES },
  "cost/shallow": { pinned: 4, least: { pass: 0.75 }, most: SELDOM_RED },
  "dead/slipping": { kind: "slipping", change: oneDies, least: { block: 0.95 } },
  "dead/steady": { kind: "steady", cases: 200, pinned: 4, change: oneDies, least: { block: 0.95 } },
  "dead/shards": { kind: "slipping", way: "shards", change: oneDies, least: { block: 0.95 } },
  large: { cases: 500, change: loses("even", 0.3), least: { block: 0.99 }, most: { median: 60 } },
  "worse/flawless": { kind: "flawless", pinned: 4, change: loses("even"), most: SELDOM_PASSES },
  "worse/slipping": { kind: "slipping", change: loses("even"), most: SELDOM_PASSES },
  "unchanged/slipping": { kind: "slipping", most: SELDOM_RED },
  "recorded/4": { way: "recorded", pinned: 4 },
  "recorded/20": { way: "recorded" },
  "recorded/usual": { way: "recorded", kind: "usual", pinned: 4 },
  "recorded/crashes": { way: "recorded", pinned: 4, crashes: 0.005 },
  "release/4": { way: "release", pinned: 4, most: { block: 0.05 } },
  "release/20": { way: "release", most: SELDOM_RED },
  "release/loss": { way: "release", change: loses("even"), most: SELDOM_PASSES },
};
for (const pinned of [2, 3, 4, 20]) {
  const unchecked = { kind: "flawless", pinned } as const;
  for (const habits of ["mixed", "scattered"] as const)
    for (const way of ["pr", "departing", "recorded"] as const)
      ROWS[`habits/${habits}/${way}/${pinned}`] = { ...unchecked, habits, way, most: SELDOM_RED };
  ROWS[`habits/one-changes/${pinned}`] = { ...unchecked, habits: "steady", changedCases: 1 };
  ROWS[`habits/ten-change/${pinned}`] = { ...unchecked, habits: "mixed", changedCases: 10 };
}
for (const pinned of [4, 20]) {
  for (const habits of ["steady", "mixed"] as const) {
    const row = { kind: "good", pinned, habits, needsVerifier: true } as const;
    ROWS[`verifier/${habits}/${pinned}`] = { ...row, most: SELDOM_RED };
    ROWS[`verifier/${habits}-loss/${pinned}`] = { ...row, change: loses("even"), most: SELDOM_PASSES };
  }
}
for (const pinned of DEPTHS) {
  for (const way of ["pr", "replay", "departing", "shards"] as const) {
    // The rows on cost have these two.
    if (way !== "pr" || pinned === 100)
      ROWS[`unchanged/${way}/${pinned}`] = { way, pinned, most: SELDOM_RED };
    if (way !== "pr" && pinned === 20)
      ROWS[`worse/${way}`] = { way, change: loses("even"), most: SELDOM_PASSES };
  }
  for (const shape of Object.keys(SHAPES) as (keyof typeof SHAPES)[])
    ROWS[`shapes/${shape}/${pinned}`] = { pinned, change: loses(shape), most: SELDOM_PASSES };
}

/** A new agent and a new baseline for every run, so a rate is over both. The seed comes from the row's name. */
export function measure(name: string, count: number, row = ROWS[name] as Row): Figures {
  const { kind = "noisy", cases = 50, pinned = 20, way = "pr", crashes, needsVerifier, change } = row;
  const random = seeded(Math.floor(draw(name) * 2 ** 31));
  const allRuns: number[] = [];
  const found = means(count, () => {
    const before: Agent = { ...drawAgent(kind, cases, random), crashes, needsVerifier };
    const { habits, changedCases = 0 } = row;
    before.habits = habits && before.chances.map(() => HABITS[habits](random));
    const after = { ...before, chances: change?.(before.chances, random) ?? before.chances };
    after.habits &&= after.habits.map((habit, at) => (at < changedCases ? changed(habit) : habit));
    const { verdict, exit_code, metrics, runs } = simulate(pin(before, pinned, random), after, way, random, {
      before,
      policy: { ...POLICY, ...row.policy },
    });
    const truth = mean(after.chances) - mean(before.chances);
    const { interval, delta = 0 } = metrics[0]?.comparison ?? {};
    allRuns.push(runs);
    return {
      pass: verdict === "pass",
      block: verdict === "block",
      red: exit_code !== 0,
      covered: Boolean(interval && interval.low <= truth && truth <= interval.high),
      bias: delta - truth,
      runs,
    };
  });
  return { ...found, median: median(allRuns) };
}
