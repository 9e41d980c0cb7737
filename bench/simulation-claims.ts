/** The parts of simulation.ts on what a run says beside its verdict: the false-pass bound, slow decay and forecasts. */

import type { Baseline } from "../src/domain/baseline.js";
import type { CaseResults, Evidence, Observation } from "../src/domain/decision.js";
import type { EarlierResult } from "../src/domain/trial.js";
import { slowDecay, withEarlierResult } from "../src/gate/decay.js";
import type { RiskEvidence } from "../src/gate/input.js";
import { power } from "../src/gate/power.js";
import { correctedPassRate, falsePassRisk } from "../src/gate/risk.js";
import { mean } from "../src/stats/paired.js";
import type { Random } from "../src/stats/random.js";
import { type Agent, drawAgent, dropped, type Kind, pin } from "./simulation-agents.js";
import { POLICY, pinnedCases, shapeOf, simulate, type Way } from "./simulation-run.js";
import { atLeast, atMost, holds, means, percent } from "./targets.js";

interface Judged extends Observation {
  isGood: boolean;
}

/** The judge rejects a tenth of good traces. It is nearly blind to the faults of every third case, and misses few others. */
function judged(chance: number, at: number, audit: number, random: Random): Judged {
  const isGood = random() < chance;
  const early = random() < (isGood ? 0.9 : at % 3 === 0 ? 0.8 : 0.1) ? "pass" : "reject";
  const isVerified = audit === 1 || (early === "pass" && random() < audit);
  const verified = isGood ? "pass" : "reject";
  return {
    trial: 0,
    round: "first",
    decision: isVerified ? verified : early,
    dimensions: {},
    hard_errors: [],
    early: { decision: early, confidence: null, tier: "L2" },
    truth: isVerified ? { good: isGood, probability: audit } : undefined,
    isGood,
  };
}

const trialsOf = ({ chances }: Agent, trials: number, audit: number, random: Random): Judged[][] =>
  chances.map((chance, at) => Array.from({ length: trials }, () => judged(chance, at, audit, random)));

function evidenceOf(source: RiskEvidence["source"], trials: Judged[][]): RiskEvidence {
  const traces = trials.flatMap((own, at) => own.map((trace) => ({ ...trace, case_id: String(at) })));
  return { source, stale: [], traces };
}

const asRun = (trials: Judged[][]): CaseResults[] =>
  pinnedCases(trials).map((each) => ({ ...each, baseline: [], trials: each.baseline }));

export function falsePasses(random: Random, count: number): void {
  const kinds: [name: string, audit: number, evidence: (agent: Agent) => RiskEvidence[]][] = [
    ["an audit of a fifth", 0.2, () => []],
    ["a baseline of 4 trials", 0, (agent) => [evidenceOf("baseline", trialsOf(agent, 4, 1, random))]],
    ["a baseline of 20 trials", 0, (agent) => [evidenceOf("baseline", trialsOf(agent, 20, 1, random))]],
    [
      "a calibration on 400 other cases",
      0,
      () => [evidenceOf("calibration", trialsOf(drawAgent("noisy", 400, random), 1, 1, random))],
    ],
  ];
  for (const [name, audit, evidence] of kinds) {
    const exceeded = [50, 200].flatMap((cases) =>
      [1, 4].map(
        (trials) =>
          means(count, () => {
            const agent = drawAgent("noisy", cases, random);
            const run = trialsOf(agent, trials, audit, random);
            const risk = falsePassRisk(asRun(run), evidence(agent), null);
            const bad = run.flat().filter(({ decision, isGood }) => decision === "pass" && !isGood).length;
            return { over: risk.state === "measured" && bad > (risk.passed.bad_at_most ?? Infinity) };
          }).over,
      ),
    );
    atMost(`the false-pass bound from ${name}, most exceeded of 4 settings`, Math.max(...exceeded), 0.05);
  }
  const covered = [50, 200].map(
    (cases) =>
      means(count, () => {
        const agent = drawAgent("noisy", cases, random);
        const run = trialsOf(agent, 2, 0.2, random);
        const found = correctedPassRate(asRun(run), [evidenceOf("baseline", trialsOf(agent, 4, 1, random))]);
        const truth = mean(run.flat().map(({ isGood }) => +isGood));
        return { covered: !found || (found.low <= truth && truth <= found.high) };
      }).covered,
  );
  atLeast("the corrected pass rate's interval, least covered of 2 settings", Math.min(...covered), 0.95);
}

/** Pins an agent 11 times, `step` worse each time, and says whether the last pin reports a fall. */
function reportsDecay(step: number, random: Random): boolean {
  let agent = drawAgent("noisy", 50, random);
  const pinned = (): (0 | 1)[][] =>
    agent.chances.map((chance) => [0, 1, 2, 3].map(() => (random() < chance ? 1 : 0)));
  let kept = pinned();
  const earlier = kept.map((): Record<number, EarlierResult[]> => ({}));
  for (let pin = 1; pin <= 10; pin++) {
    agent = dropped(agent, step);
    const [before, now] = [kept, pinned()];
    for (const [at, results] of earlier.entries()) {
      for (const [trial, value] of (now[at] ?? []).entries())
        results[trial] = withEarlierResult(results[trial], pin, before[at]?.[trial] ?? null, value);
    }
    kept = now;
  }
  const trials = [0, 1, 2, 3].map((trial) => ({ trial }) as Evidence);
  const cases = new Map(
    earlier.map((results, at) => [String(at), { fingerprint: "", earlier: results, trials }]),
  );
  const now = new Map(kept.map((own, at) => [String(at), own]));
  return slowDecay({ cases } as Baseline, now, now, POLICY.alpha) !== undefined;
}

export function decay(random: Random, count: number): void {
  const reported = (step: number): number => means(count, () => ({ said: reportsDecay(step, random) })).said;
  atMost("an unchanged agent is reported to have fallen since one of 10 earlier pins", reported(0), 0.05);
  console.log(`       ten drops of 2 points, each pinned again: reported ${percent(reported(0.02))}`);
}

/** How often the drop that `pin` says is blocked 4 times in 5 really is. */
export function forecast(random: Random, count: number): void {
  const settings: [Kind, cases: number, pinned: number, Way?][] = [
    ["noisy", 50, 4],
    ["noisy", 50, 20],
    ["good", 50, 4],
    ["steady", 200, 4],
    ["flawless", 20, 4],
    ["noisy", 50, 4, "release"],
    ["noisy", 50, 4, "recorded"],
  ];
  for (const [kind, cases, pinned, way = "pr"] of settings) {
    const found = means(Math.ceil(count / 4), () => {
      const agent = drawAgent(kind, cases, random);
      const baseline = pin(agent, pinned, random);
      const drop = power(pinnedCases(baseline), POLICY, shapeOf(way)).detectable_drop ?? 1;
      return { drop, blocked: simulate(baseline, dropped(agent, drop), way, random).verdict === "block" };
    });
    holds(
      `${cases} ${kind} cases, ${pinned} pinned, ${way}: a drop of ${percent(found.drop)} is blocked ${percent(found.blocked)} (at least 75%)`,
      found.blocked >= 0.75,
    );
  }
}
