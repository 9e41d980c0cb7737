/**
 * Patrol's error rates, on simulated production with the default settings.
 *
 *     npx tsx bench/patrol.ts [--runs 2000]
 *
 * Each run lives through the earlier days, whose own verdicts decide which of them stay in the baseline.
 */
import { parseArgs } from "node:util";
import { allocate } from "../src/commands/patrol/sample.js";
import { gateSchema } from "../src/config/gate.js";
import type { CaseResults, Observation } from "../src/domain/decision.js";
import { gate } from "../src/gate/gate.js";
import type { Day, GateInput } from "../src/gate/input.js";
import { ONE_LOOK } from "../src/gate/looks.js";
import { type Random, seeded } from "../src/stats/random.js";
import { atLeast, atMost, means, percent } from "./targets.js";

const RUNS = Number(parseArgs({ options: { runs: { type: "string", default: "2000" } } }).values.runs);
const [SAMPLE, WINDOW] = [200, 14];
/** Days that are measured on one history, before another is begun. */
const DAYS_A_HISTORY = 10;

const INPUT: Omit<GateInput, "cases"> = {
  baseline: "missing",
  removed: [],
  policy: gateSchema.parse({}),
  onInconclusive: "warn",
  canPass: true,
  looks: ONE_LOOK,
  seed: 1,
  riskEvidence: [],
  reasons: [],
};

/** By scenario. */
interface Production {
  traffic: number[];
  chances: number[];
  /** A whole day's chances move together by up to this much, as with a bad day of one tool. */
  swing?: number;
}

const TRAFFIC = [4000, 3000, 2000, 1000];
const AGENTS: [string, Production][] = [
  ["good agent (86%)", { traffic: TRAFFIC, chances: [0.95, 0.9, 0.8, 0.5] }],
  ["weak agent (56%)", { traffic: TRAFFIC, chances: [0.7, 0.55, 0.45, 0.25] }],
];

function live(
  history: Day[],
  production: Production,
  random: Random,
): Day & { covers: (delta: number) => boolean } {
  const { traffic, chances, swing = 0 } = production;
  const shift = swing * (2 * random() - 1);
  const quotas = allocate(new Map(traffic.map((traces, at) => [String(at), traces])), SAMPLE);
  const cases: CaseResults[] = [];
  const scenarios = [...quotas].map(([scenario, traces]) => {
    let kept = 0;
    for (let left = traces; left > 0; left--) {
      const good = random() < (chances[Number(scenario)] as number) + shift;
      const decision = good ? "pass" : "reject";
      const trace: Observation = { trial: 0, round: "first", decision, dimensions: {}, hard_errors: [] };
      cases.push({
        id: String(cases.length),
        scenario,
        must_pass: false,
        tools: [],
        baseline: [],
        trials: [trace],
        confirming: [],
      });
      kept += Number(good);
    }
    return { scenario, traces, kept, passed: kept };
  });
  const sample = String(history.length);
  const { verdict, metrics } = gate({
    ...INPUT,
    cases,
    patrol: { sample, population: SAMPLE, history, window: WINDOW },
  });
  const { low = Number.NaN, high = Number.NaN } = metrics[0]?.comparison?.interval ?? {};
  return { sample, verdict, scenarios, covers: (delta) => low <= delta && delta <= high };
}

type Rates = Record<"alerted" | "inconclusive" | "covered", number>;

function rates(before: Production, today: Production, random: Random, days = WINDOW, delta = 0): Rates {
  let history: Day[] = [];
  let run = 0;
  return means(RUNS, () => {
    if (run++ % DAYS_A_HISTORY === 0) {
      history = [];
      while (history.length < days) history.push(live(history, before, random));
    }
    const { verdict, covers } = live(history, today, random);
    return { alerted: verdict === "block", inconclusive: verdict === "inconclusive", covered: covers(delta) };
  });
}

const random = seeded(1);
for (const [name, usual] of AGENTS) {
  const same = rates(usual, usual, random);
  atMost(`${name}, unchanged (${percent(same.inconclusive)} inconclusive): alerts`, same.alerted, 0.05);
  atMost(`${name}, unchanged, 3 earlier days: alerts`, rates(usual, usual, random, 3).alerted, 0.05);
  const harder = { ...usual, traffic: usual.traffic.toReversed() };
  atMost(`${name}, the mix reversed: alerts`, rates(usual, harder, random).alerted, 0.05);
  const swinging = { ...usual, swing: 0.08 };
  const swung = rates(swinging, swinging, random).alerted;
  console.log(`       ${name}, days whose true rate swings by up to 8 points: alerts ${percent(swung)}`);
  const fallen = { ...usual, chances: usual.chances.map((chance) => chance - 0.15) };
  const fall = rates(usual, fallen, random, WINDOW, -0.15);
  atLeast(`${name}, a fall of 15 points: alerts`, fall.alerted, 0.8);
  atLeast(`${name}, least covered of unchanged and fallen`, Math.min(same.covered, fall.covered), 0.93);
  const young = rates(usual, fallen, random, 3).alerted;
  console.log(`       ${name}, a fall of 15 points, 3 earlier days: alerts ${percent(young)}`);
}
