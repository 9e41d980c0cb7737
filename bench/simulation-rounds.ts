/** The parts of simulation.ts that run in rounds, as `pr` and `release` do by default. */

import { power } from "../src/gate/power.js";
import type { Random } from "../src/stats/random.js";
import {
  type Agent,
  drawAgent,
  dropped,
  type Kind,
  POLICY,
  pin,
  pinnedCases,
  type Stage,
  simulate,
} from "./simulation-agents.js";
import { atLeast, atMost, holds, means, percent } from "./targets.js";

const looks = { confirming: true, further: false, early_stop: false } as const;
const PULL_REQUEST: Stage = { trials: 1, looks: { ...looks, rounds: { first: 1, last: 4 } } };
const RELEASE: Stage = {
  trials: 4,
  looks: { ...looks, rounds: { first: 4, last: 8 } },
  onInconclusive: "fail",
};

type Setting = [kind: Kind, cases: number, pinned: number, stage?: Stage];
type Verdicts = Record<"pass" | "block" | "inconclusive" | "runs", number>;

const same = (agent: Agent): Agent => agent;
const byMargin = (agent: Agent): Agent => dropped(agent, POLICY.margin);

/** A new agent and a new baseline for every run, so a rate is over both. */
function verdicts(
  count: number,
  random: Random,
  setting: Setting,
  change: typeof same,
  what: string,
): Verdicts {
  const [kind, cases, pinned, stage = PULL_REQUEST] = setting;
  const found = means(count, () => {
    const agent = drawAgent(kind, cases, random);
    const { verdict, runs } = simulate(pin(agent, pinned, random), change(agent), stage, random);
    return {
      pass: verdict === "pass",
      block: verdict === "block",
      inconclusive: verdict === "inconclusive",
      runs,
    };
  });
  const shares = (["pass", "inconclusive", "block"] as const).map(
    (each) => `${each} ${percent(found[each])}`,
  );
  const name = `${cases} ${kind} cases, ${pinned} pinned, ${stage === RELEASE ? "release" : "pr"}, ${what}`;
  console.log(`       ${name}: ${shares.join(", ")}, ${found.runs.toFixed(1)} runs`);
  return found;
}

function errorRates(unchanged: Verdicts[], worse: Verdicts[]): void {
  const most = (all: Verdicts[], verdict: "block" | "pass"): number =>
    Math.max(...all.map((each) => each[verdict]));
  atMost(`an unchanged agent, most blocked of ${unchanged.length} settings`, most(unchanged, "block"), 0.05);
  atMost(`a drop of the margin, most passed of ${worse.length} settings`, most(worse, "pass"), 0.05);
}

export function rounds(random: Random, count: number): void {
  const settings: Setting[] = [
    ["noisy", 50, 20],
    ["noisy", 50, 4],
    ["flawless", 12, 4],
    ["steady", 200, 4],
    ["good", 50, 4],
    ["noisy", 50, 4, RELEASE],
    ["noisy", 50, 20, RELEASE],
  ];
  const unchanged = settings.map((setting) => verdicts(count, random, setting, same, "unchanged"));
  const worse = settings.map((setting) => verdicts(count, random, setting, byMargin, "10 points worse"));
  const breakOne = ({ chances }: Agent): Agent => ({ chances: chances.with(chances.indexOf(1), 0) });
  const broken = verdicts(count, random, ["steady", 200, 4], breakOne, "one case broken");

  const [deep, shallow, flawless] = unchanged as [Verdicts, Verdicts, Verdicts];
  atLeast("20 pinned trials, unchanged: passed", deep.pass, 0.85);
  holds(`and in ${deep.runs.toFixed(1)} runs (at most 125)`, deep.runs <= 125);
  atLeast("20 pinned trials, 10 points worse: blocked", worse[0]?.block ?? 0, 0.8);
  atLeast("4 pinned trials, unchanged: passed", shallow.pass, 0.7);
  holds(`and in ${shallow.runs.toFixed(1)} runs (at most 135)`, shallow.runs <= 135);
  atLeast("a flawless agent on 12 cases: passed", flawless.pass, 0.99);
  atLeast("one broken case among 200 steady ones: blocked", broken.block, 1);
  atMost("and the runs that it added", broken.runs / 200 - 1, 0.05);
  errorRates(unchanged, worse);
}

/** A drop can lie only in trials that depart from their recording, so the cases that do must carry all of it. */
export function replay(random: Random, count: number): void {
  const ways: [string, (at: number) => number | "at once"][] = [
    ["a third of the cases diverging", (at) => +(at % 3 === 0)],
    ["a third of the cases differing at once", (at) => (at % 3 === 0 ? "at once" : 0)],
    ["every case diverging half of the time", () => 0.5],
    ["every case diverging", () => 1],
    ["every case differing at once", () => "at once"],
  ];
  const replayed =
    (diverges: (typeof ways)[0][1], drop: number) =>
    (agent: Agent): Agent => {
      const reach = (at: number): number => (diverges(at) === "at once" ? 1 : (diverges(at) as number));
      const atStake = agent.chances.reduce((sum, chance, at) => sum + chance * reach(at), 0);
      const loss = Math.min(1, (drop * agent.chances.length) / atStake);
      return { chances: agent.chances.map((chance) => chance * (1 - loss)), replay: { diverges } };
    };
  const setting: Setting = ["noisy", 50, 4];
  const none = verdicts(
    count,
    random,
    setting,
    replayed(() => 0, 1),
    "no case diverging",
  );
  atLeast("no case diverging: passed", none.pass, 1);
  errorRates(
    ways.map(([name, way]) => verdicts(count, random, setting, replayed(way, 0), `${name}, no worse`)),
    ways.map(([name, way]) =>
      verdicts(count, random, setting, replayed(way, POLICY.margin), `${name}, 10 points worse`),
    ),
  );
}

/** How often the drop that `pin` says is blocked 4 times in 5 really is. */
export function forecast(random: Random, count: number): void {
  const settings: Setting[] = [
    ["noisy", 50, 4],
    ["noisy", 50, 20],
    ["good", 50, 4],
    ["steady", 50, 4],
    ["steady", 200, 4],
    ["flawless", 20, 4],
    ["noisy", 50, 4, RELEASE],
    ["noisy", 50, 4, { trials: 1, looks: { ...looks, confirming: false } }],
  ];
  for (const [kind, cases, pinned, stage = PULL_REQUEST] of settings) {
    const found = means(Math.ceil(count / 4), () => {
      const agent = drawAgent(kind, cases, random);
      const baseline = pin(agent, pinned, random);
      const drop = power(pinnedCases(baseline), POLICY, stage).detectable_drop ?? 1;
      return { drop, blocked: simulate(baseline, dropped(agent, drop), stage, random).verdict === "block" };
    });
    const name = `${cases} ${kind} cases, ${pinned} pinned, up to ${stage.looks.rounds?.last ?? stage.trials} trials`;
    holds(
      `${name}: a drop of ${percent(found.drop)} is blocked ${percent(found.blocked)} (75% to 90%)`,
      found.blocked >= 0.75 && found.blocked <= 0.9,
    );
  }
}
