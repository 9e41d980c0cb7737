/**
 * The gate's error rates, on simulated agents.
 *
 *     npx tsx bench/simulation.ts [--runs 2000] [PART...]
 *
 * The parts rounds, replay and forecast run a stage as it is by default; falsePasses and decay check other claims.
 * The rest run a fixed number of trials: noisy, good and steady (an unchanged agent in every setting), coverage,
 * power, release, baselines and crashes. Each has its own seed, so it gives the same figures alone as with the others.
 */
import { parseArgs } from "node:util";
import type { Looks } from "../src/domain/decision.js";
import { ONE_LOOK } from "../src/gate/looks.js";
import { type Random, seeded } from "../src/stats/random.js";
import {
  type Agent,
  covers,
  drawAgent,
  type Kind,
  type Outcome,
  pin,
  type Stage,
  simulate,
  weakened,
} from "./simulation-agents.js";
import { decay, falsePasses } from "./simulation-claims.js";
import { forecast, replay, rounds } from "./simulation-rounds.js";
import { atLeast, atMost, means, percent, quantile } from "./targets.js";

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "2000" } },
  allowPositionals: true,
});
const RUNS = Number(values.runs);

const KINDS: Kind[] = ["noisy", "good", "steady"];
const SIZES = [30, 50, 200];
/** In the baseline, and in the run. */
const TRIALS = [
  [1, 1],
  [2, 2],
  [3, 3],
  [4, 1],
  [4, 4],
] as const;
const CONFIRMING: Looks = { ...ONE_LOOK, confirming: true };
const LOOKS: [string, Looks][] = [
  ["plain", ONE_LOOK],
  ["confirming", CONFIRMING],
  ["early", { ...ONE_LOOK, early_stop: "block" }],
  ["both", { ...CONFIRMING, early_stop: "block" }],
];
const PULL_REQUEST: Stage = { trials: 1, looks: CONFIRMING };
const RELEASE: Stage = { trials: 4, looks: { ...CONFIRMING, further: true }, onInconclusive: "fail" };

interface Setting extends Stage {
  kind: Kind;
  cases: number;
  pinned: number;
  change?: (agent: Agent) => Agent;
}

/** A new agent and a new baseline for every run, so a rate is over both. */
function once(setting: Setting, random: Random): Outcome & { blocked: boolean; covered: boolean } {
  const before = drawAgent(setting.kind, setting.cases, random);
  const after = setting.change?.(before) ?? before;
  const outcome = simulate(pin(before, setting.pinned, random), after, setting, random);
  return Object.assign(outcome, {
    blocked: outcome.verdict === "block",
    covered: covers(outcome, before, after),
  });
}

type Rate = "blocked" | "covered" | "red" | "passed" | "runs" | "stopped_early" | "stoppedAndCovered";

function rates(setting: Setting, random: Random): Record<Rate, number> {
  return means(RUNS, () => {
    const { blocked, covered, exit_code, verdict, runs, stopped_early } = once(setting, random);
    return {
      blocked,
      covered,
      red: exit_code !== 0,
      passed: verdict === "pass",
      runs,
      stopped_early,
      stoppedAndCovered: stopped_early && covered,
    };
  });
}

function unchanged(kind: Kind, random: Random): void {
  const all = SIZES.flatMap((cases) =>
    TRIALS.flatMap(([pinned, trials]) => {
      // With one pinned trial nothing is confirmed, so those settings would only repeat the others.
      const row = LOOKS.filter(([, looks]) => pinned > 1 || !looks.confirming).map(([name, looks]) => ({
        name,
        ...rates({ kind, cases, pinned, trials, looks }, random),
      }));
      const cells = row.map(
        ({ name, blocked, covered }) => `${name} ${percent(blocked)}/${percent(covered)}`,
      );
      console.log(
        `       ${kind}, ${cases} cases, ${pinned} v ${trials}, blocked/covered: ${cells.join("  ")}`,
      );
      return row;
    }),
  );
  atMost(
    `unchanged ${kind} agent, most blocked of ${all.length} settings`,
    Math.max(...all.map((each) => each.blocked)),
    0.05,
  );
  atLeast(`unchanged ${kind} agent, least covered`, Math.min(...all.map((each) => each.covered)), 0.93);
}

/** Intervals where the agent did get worse. */
function coverage(random: Random): void {
  for (const kind of KINDS) {
    const change = (agent: Agent): Agent => weakened(agent, 0.1);
    const settings = [30, 50].flatMap((cases) =>
      [
        { pinned: 1, trials: 1, looks: CONFIRMING },
        { pinned: 4, ...PULL_REQUEST },
        { pinned: 4, ...RELEASE },
      ].map((stage) => rates({ kind, cases, change, ...stage }, random).covered),
    );
    atLeast(
      `${kind} agent that lost a tenth, least covered of ${settings.length} settings`,
      Math.min(...settings),
      0.93,
    );
  }
  for (const [early_stop, loss] of [
    ["block", 0.25],
    ["block", 0.5],
    ["block_and_pass", 0],
  ] as const) {
    const change = (agent: Agent): Agent => weakened(agent, loss);
    const found = rates(
      { kind: "good", cases: 200, pinned: 4, trials: 1, looks: { ...CONFIRMING, early_stop }, change },
      random,
    );
    const what = `early_stop ${early_stop}, loss of ${loss}: ${percent(found.stopped_early)} stopped, and of those covered`;
    atLeast(what, found.stoppedAndCovered / found.stopped_early, 0.93);
  }
}

function power(random: Random): void {
  const quarter = {
    kind: "noisy",
    cases: 200,
    pinned: 4,
    trials: 1,
    change: (agent: Agent) => weakened(agent, 0.25),
  } as const;
  for (const [name, looks] of LOOKS.slice(0, 2)) {
    atLeast(
      `200 noisy cases lose a quarter, ${name}: blocked`,
      rates({ ...quarter, looks }, random).blocked,
      0.85,
    );
  }
  const breakOne = ({ chances }: Agent): Agent => ({ chances: chances.with(chances.indexOf(1), 0) });
  const broken = rates({ kind: "steady", cases: 200, pinned: 4, ...PULL_REQUEST, change: breakOne }, random);
  atLeast("one broken case among 200 steady ones: blocked", broken.blocked, 1);
  atMost("and the runs that confirming added", broken.runs / 200 - 1, 0.05);
}

function release(random: Random): void {
  const same = rates({ kind: "noisy", cases: 60, pinned: 4, ...RELEASE }, random);
  atMost(
    `unchanged noisy agent, 60 cases, at release (${percent(same.blocked)} blocked): red`,
    same.red,
    0.1,
  );
  for (const kind of KINDS) {
    const change = (agent: Agent): Agent =>
      weakened(agent, (0.1 * agent.chances.length) / agent.chances.reduce((sum, chance) => sum + chance));
    for (const [name, stage] of [
      ["pull request", PULL_REQUEST],
      ["release", RELEASE],
    ] as const) {
      const { passed } = rates({ kind, cases: 60, pinned: 4, ...stage, change }, random);
      console.log(`       ${kind} agent that dropped by just the margin, ${name}: passed ${percent(passed)}`);
    }
  }
}

/** A team lives with one baseline, and a lucky one is harder to match. */
function baselines(random: Random): void {
  const [count, each] = [Math.ceil(RUNS / 20), 200];
  const blocked = Array.from({ length: count }, () => {
    const agent = drawAgent("noisy", 50, random);
    const baseline = pin(agent, 4, random);
    return means(each, () => ({
      blocked: simulate(baseline, agent, PULL_REQUEST, random).verdict === "block",
    })).blocked;
  });
  const spread = [0.1, 0.5, 0.9, 1].map((share) => percent(quantile(blocked, share))).join(", ");
  const over = percent(blocked.filter((share) => share > 0.05).length / count);
  console.log(
    `       ${count} baselines of 50 noisy cases, ${each} runs each, blocked at 10%, 50%, 90% and worst: ${spread}; over 5% for ${over}`,
  );
}

function crashes(random: Random): void {
  for (const share of [0, 0.001, 0.005, 0.02]) {
    const cells = LOOKS.slice(0, 2).map(([name, looks]) => {
      const { blocked } = means(RUNS, () => {
        const agent = { ...drawAgent("noisy", 50, random), crashes: share };
        return {
          blocked: simulate(pin(agent, 4, random), agent, { trials: 1, looks }, random).verdict === "block",
        };
      });
      return `${name} ${percent(blocked)}`;
    });
    console.log(`       50 noisy cases, ${percent(share)} of traces crash, blocked: ${cells.join("  ")}`);
  }
}

const PARTS: [string, (random: Random, runs: number) => void][] = [
  ...KINDS.map((kind): [string, (random: Random) => void] => [kind, (random) => unchanged(kind, random)]),
  ...Object.entries({ coverage, power, release, baselines, crashes }),
  ...Object.entries({ rounds, replay, forecast, falsePasses, decay }),
];
const unknown = positionals.find((name) => !PARTS.some(([part]) => part === name));
if (unknown || !(RUNS >= 1))
  throw new Error(`Give --runs a number, and parts among: ${PARTS.map(([name]) => name)}.`);
for (const [seed, [name, run]] of PARTS.entries()) {
  if (positionals.length === 0 || positionals.includes(name)) run(seeded(seed + 1), RUNS);
}
