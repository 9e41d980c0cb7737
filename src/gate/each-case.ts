// One dead case hardly moves a mean, so each case is also tested against its own pinned rate.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { Failures } from "../domain/gate.js";
import type { Metric } from "../domain/metric.js";
import { evidenceOfBreak, isTested, oddsOfBreak, surestGroup } from "../stats/case-test.js";
import { SMALLEST_P } from "../stats/convolution.js";
import { meanOf } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { countWhere, everyTrial, failedChecks, failsCheck, isRejected, type Test, twinOf } from "./trials.js";
import { failedBehaviourChecks } from "./usual.js";

/** A case that has neither passed nor proved broken after this many trials is let go. */
const MOST_TRIALS = 30;
const FEWEST_AFTER_A_FLIP = 4;

/** A way in which a trial can fail, and the metric that counts such failures. */
interface Way {
  kind: Metric["kind"];
  name?: string;
  fails: Test;
  /** The odds of a break, for each trial that it has had, from which a case is run again. */
  suspectFrom: number;
}

const REJECTED: Way = { kind: "primary", fails: isRejected, suspectFrom: 4 };

/** The ways in which a case may have broken. To watch each case in another metric, add it here: it needs no share of alpha. */
function waysIn(traces: Observation[]): Way[] {
  // A flaky case fails now one check and now another, so it takes more to suspect one of them.
  const byCheck = (name: string): Way => ({ kind: "check", name, fails: failsCheck(name), suspectFrom: 7 });
  // A rejected trial is watched already, and is often unusual too.
  const byBehaviour = (name: string): Way => {
    const way = byCheck(name);
    return { ...way, fails: (trace) => !isRejected(trace) && way.fails(trace) };
  };
  const behaviour = failedBehaviourChecks(traces.filter((trace) => !isRejected(trace)));
  return [REJECTED, ...[...failedChecks(traces)].map(byCheck), ...behaviour.map(byBehaviour)];
}

/** A case's failures of one kind, on both sides. */
export interface CaseTest {
  results: CaseResults;
  way: Way;
  /** The pinned trial that this run's trials were replayed from. */
  from?: number;
  pinned: Failures;
  now: Failures;
}

export interface CaseFindings {
  /** One test for each case that broke. `p` is of them together, and allows for all that were tested. */
  broken: CaseTest[];
  p: number;
  /** One test for each case that more trials could prove broken. */
  suspects: CaseTest[];
}

/**
 * The chance that any case is found broken, though none is, is at most `level`. A shard must prove what the merge will
 * accept, so it takes the cases `elsewhere` to be tested too.
 */
export function testEachCase(run: CaseResults[], level: number, elsewhere = 0): CaseFindings {
  const tested = run.map(testsOf).filter(({ length }) => length > 0);
  const failing = tested.flatMap((tests) => {
    const recurring = tests.filter(({ now }) => now.failed > 1);
    const evidence = recurring.length > 0 ? meanOf(tests, evidenceOf) : 0;
    return evidence > 1 ? [{ evidence, test: mostTelling(recurring) }] : [];
  });
  const { group, p } = surestGroup(failing, tested.length + elsewhere);
  const broken = p <= level ? group.map(({ test }) => test) : [];
  const proved = new Set(broken.map(({ results }) => results));
  const suspects = tested.flatMap((tests) => {
    const open = tests.filter((test) => !proved.has(test.results) && isSuspect(test, level));
    return open.length > 0 ? [mostTelling(open)] : [];
  });
  return { broken, p: Math.max(SMALLEST_P, p), suspects };
}

/**
 * Replays of one recording share its luck, which may be worse than its case's. So one pass clears it. If the case had
 * pinned failures, it must fail five times, and once more for each per cent of pinned trials that failed.
 */
function mayBeUnlucky({ from, pinned, now }: CaseTest): boolean {
  const fewest = pinned.failed === 0 ? 0 : 5 + (100 * pinned.failed) / pinned.trials;
  return from !== undefined && (now.failed < now.trials || now.failed < fewest);
}

function evidenceOf(test: CaseTest): number {
  return mayBeUnlucky(test) ? 0 : evidenceOfBreak(test.pinned, test.now);
}

/** That a case which mostly passed now fails says more than which check it fails. */
function mostTelling(tests: CaseTest[]): CaseTest {
  const plain = tests.filter(({ way, pinned }) => way === REJECTED && pinned.failed * 2 < pinned.trials);
  return (plain.length > 0 ? plain : tests).reduce((a, b) => (evidenceOf(b) > evidenceOf(a) ? b : a));
}

const failuresIn = (traces: Observation[], { fails }: Way): Failures => ({
  failed: countWhere(traces, fails),
  trials: traces.length,
});

/** A plan looks many times, and a case's pinned trials stay the same. */
const counted = new WeakMap<Observation[], [Way, Failures][]>();

/** Each way in which a case has failed on either side, with its pinned failures. */
function pinnedFailures(each: CaseResults): [Way, Failures][] {
  const { baseline } = each;
  const withFailures = (way: Way): [Way, Failures] => [way, failuresIn(baseline, way)];
  const known = counted.get(baseline) ?? waysIn(baseline).map(withFailures);
  counted.set(baseline, known);
  const isNew = ({ kind, name }: Way): boolean =>
    !known.some(([way]) => way.kind === kind && way.name === name);
  return known.concat(waysIn(everyTrial(each)).filter(isNew).map(withFailures));
}

function testsOf(results: CaseResults): CaseTest[] {
  // One pinned trial says too little for a failure to count as new.
  if (results.baseline.length < 2) return [];
  // Only one of a case's paths may be broken, so each recording is tested by itself.
  const byRecording = groupBy(everyTrial(results), (trace) => twinOf(trace, results));
  const tests: CaseTest[] = [];
  for (const [way, pinned] of pinnedFailures(results)) {
    for (const [twin, traces] of byRecording) {
      // To replay a pinned failure says nothing new.
      if (twin && way.fails(twin)) continue;
      if (isTested(pinned, way.fails(traces[0] as Observation)))
        tests.push({ results, way, from: twin?.trial, pinned, now: failuresIn(traces, way) });
    }
  }
  return tests;
}

function isSuspect(test: CaseTest, level: number): boolean {
  const { results, way, from, pinned, now } = test;
  const left = MOST_TRIALS - now.trials;
  if (now.failed === 0 || left <= 0 || results.confirming.length >= MOST_TRIALS + pinned.trials) return false;
  const isFlippedPair = from !== undefined && now.failed === now.trials;
  // A baseline may be too shallow to prove one such pair broken, and still prove several together.
  if (isFlippedPair && pinned.failed === 0 && now.trials < FEWEST_AFTER_A_FLIP) return true;
  if (!isFlippedPair && oddsOfBreak(pinned, now) < way.suspectFrom * now.trials) return false;
  const ifAllFail = { failed: now.failed + left, trials: MOST_TRIALS };
  return evidenceOf({ ...test, now: ifAllFail }) * level >= 1;
}
