import type { Baseline, PinnedCase } from "../domain/baseline.js";
import type { Evidence } from "../domain/decision.js";
import type { Limit } from "../domain/gate.js";
import type { Fault, Finding, Signal } from "../domain/signal.js";

import { jsonLines, writeWhole } from "../io/write.js";
import { fingerprint } from "../text/fingerprint.js";
import { cut } from "../text/safe.js";
import {
  readBaseline,
  type StoredFinding,
  type StoredSignal,
  type StoredTrial,
  verifiedOutcome,
} from "./baseline.js";

const DETAIL_LENGTH = 200;

/** How far the mean time may move and still be noise, where no limit is held against it. */
const TIME_NOISE = { share: 0.2, seconds: 0.1 };

/** `limit` is `gate.limits.seconds`, whose rises are the only rules that read pinned times. */
export async function writeBaseline(file: string, baseline: Baseline, limit: Limit = {}): Promise<void> {
  const maxRise = limit.max_rise ?? limit.max_p95_rise;
  const trials = [...linesOf(baseline)];
  const timed = trials.some(({ measures }) => measures.seconds !== undefined);
  const old = timed ? await readBaseline(file).catch(() => undefined) : undefined;
  const lines = old ? withPinnedTimes(trials, [...linesOf(old)], maxRise) : trials;
  await writeWhole(file, jsonLines([baseline.header, ...lines]));
}

/**
 * No two runs take the same time, so a line in which nothing else differs stays as it was. That is decided for all
 * such lines at once, by their mean: line by line, a small slowdown of every case could never be pinned.
 */
function withPinnedTimes(
  trials: StoredTrial[],
  old: StoredTrial[],
  maxRise: number | undefined,
): StoredTrial[] {
  const timeless = ({ measures: { seconds, ...measures }, ...rest }: StoredTrial): string =>
    fingerprint([rest, measures, seconds === undefined]);
  const pinned = new Map(old.map((trial) => [timeless(trial), trial.measures.seconds]));
  let [before, now, timed] = [0, 0, 0];
  const kept = trials.map((trial) => {
    const seconds = pinned.get(timeless(trial));
    if (seconds === undefined) return trial;
    before += seconds;
    now += trial.measures.seconds ?? 0;
    timed++;
    return { ...trial, measures: { ...trial.measures, seconds } };
  });
  const noise =
    maxRise === undefined
      ? Math.max(before * TIME_NOISE.share, timed * TIME_NOISE.seconds)
      : before * Math.min(TIME_NOISE.share, maxRise / 4);
  return Math.abs(now - before) <= noise ? kept : trials;
}

function* linesOf({ cases }: Baseline): Generator<StoredTrial> {
  for (const [, pinned] of [...cases].sort(([a], [b]) => (a < b ? -1 : 1))) {
    for (const evidence of pinned.trials.toSorted((a, b) => a.trial - b.trial))
      yield storedTrial(evidence, pinned);
  }
}

function storedTrial(evidence: Evidence, pinned: PinnedCase): StoredTrial {
  const { case_id, trial, scenario, findings, facts, trace_hash, recording } = evidence;
  return {
    case_id,
    trial,
    scenario,
    L1: storedFinding(findings.L1) ?? {},
    L2: storedFinding(findings.L2),
    L3: storedFinding(findings.L3),
    outcome: verifiedOutcome(findings) === undefined ? evidence.outcome : undefined,
    ...facts,
    changes: evidence.changes,
    case_hash: pinned.fingerprint,
    fields_hash: pinned.fields,
    earlier: pinned.earlier?.[trial],
    trace_hash,
    recording,
  };
}

function storedFinding(finding: Finding | undefined): StoredFinding | undefined {
  if (!finding) return undefined;
  if (finding.status === "failed") throw new Error("A trace that could not be evaluated cannot be pinned.");
  const isPlain = ({ passed, score, weight, judgement }: Signal): boolean =>
    passed && score === 1 && weight === undefined && !judgement;
  const passed = finding.signals.filter(isPlain).map(({ name }) => name);
  const signals = finding.signals.filter((signal) => !isPlain(signal)).map(storedSignal);
  return {
    passed: passed.length > 0 ? passed : undefined,
    signals: signals.length > 0 ? signals : undefined,
    unchecked: finding.unchecked || undefined,
    doubt: finding.doubt,
    judge_confidence: finding.judge?.confidence,
    verified: finding.verified,
  };
}

/** A judge's prose differs on every run and would bury a diff, so only a failure keeps its detail. */
function storedSignal(signal: Signal): StoredSignal {
  const { name, passed, score, critical, weight, yields_to_l3, agent, detail, faults, judgement } = signal;
  return {
    name,
    passed,
    score,
    critical,
    weight,
    yields_to_l3,
    agent,
    detail: passed ? undefined : cut(detail, DETAIL_LENGTH),
    faults: faults && storedFaults(faults),
    rating: judgement?.rating,
    quote_found: judgement?.quote_found,
    votes: judgement?.votes,
  };
}

/** Without their steps, which a baseline does not have, and each once. */
function storedFaults(faults: Fault[]): StoredSignal["faults"] {
  const plain = faults.map(({ kind, tool, path }) => ({ kind, tool, path }));
  return [...new Map(plain.map((fault) => [JSON.stringify(fault), fault])).values()];
}
