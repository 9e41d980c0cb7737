import type { Limit } from "../domain/gate.js";
import { eachKind } from "../domain/planted.js";
import type { Fault } from "../domain/signal.js";
import type { TrialSet } from "../domain/trial.js";
import { setHeaderSchema } from "../domain/trial.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { fingerprint } from "../text/fingerprint.js";
import { groupBy } from "../text/keys.js";
import { cut } from "../text/safe.js";
import { BASELINE_FORMAT, readBaseline } from "./baseline.js";
import { linesOf, type StoredFinding, type StoredSignal, type TrialLine } from "./trial-lines.js";

/** The places that every baseline has. Two new cases fall into the same one once in this many times. */
const FIXED_PLACES = Array.from({ length: 256 }, (_, at) => at.toString(16).padStart(2, "0"));
const DETAIL_LENGTH = 200;

/** How far the mean time may move and still be noise, where no limit is held against it. */
const TIME_NOISE = { share: 0.2, seconds: 0.1 };

/** `limit` is `gate.limits.seconds`, whose rises are the only rules that read pinned times. */
export async function writeBaseline(file: string, baseline: TrialSet, limit: Limit = {}): Promise<void> {
  const maxRise = limit.max_rise ?? limit.max_p95_rise;
  const trials = pinnedLines(baseline);
  const timed = trials.some(({ measures }) => measures.seconds !== undefined);
  const old = timed ? await readBaseline(file).catch(() => undefined) : undefined;
  const lines = old ? withPinnedTimes(trials, pinnedLines(old), maxRise) : trials;
  // The schema gives the header's keys their order, whichever command made it.
  const header = { version: BASELINE_FORMAT.version, ...setHeaderSchema.parse(baseline.header) };
  await writeWhole(file, jsonLines([header, ...inPlaces(lines)]));
}

/**
 * No two runs take the same time, so a line in which nothing else differs stays as it was. That is decided for all
 * such lines at once, by their mean: line by line, a small slowdown of every case could never be pinned.
 */
function withPinnedTimes(trials: TrialLine[], old: TrialLine[], maxRise: number | undefined): TrialLine[] {
  const timeless = ({ measures: { seconds, ...measures }, ...rest }: TrialLine): string =>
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

/**
 * Git merges two changes only if a line that neither touches stands between them. So each case has a line that holds
 * its place, and the fixed places keep apart the cases that two branches add.
 */
function* inPlaces(lines: TrialLine[]): Generator<TrialLine | { place: string }> {
  const byPlace = new Map(
    [...groupBy(lines, ({ case_id }) => case_id)].map(([id, own]) => [fingerprint(id), own]),
  );
  for (const place of [...FIXED_PLACES, ...byPlace.keys()].sort()) {
    yield { place };
    yield* byPlace.get(place) ?? [];
  }
}

/** Only what bears on a decision, so that a diff shows just what moved. */
function pinnedLines(baseline: TrialSet): TrialLine[] {
  // Recorded traces may be production's, and a detail quotes them. Only a team that keeps recordings commits those.
  const mayQuote = baseline.header.files === undefined || baseline.header.recorded !== undefined;
  return linesOf(baseline).map(({ round, label, paired_with, replay, ...line }) => ({
    ...line,
    actions: line.actions?.map(({ tool, args }) => ({ tool, args })),
    unsourced: line.unsourced?.map(({ kind, hash }) => ({ kind, hash })),
    L1: pinnedFinding(line.L1, mayQuote),
    L2: line.L2 && pinnedFinding(line.L2, mayQuote),
    L3: line.L3 && pinnedFinding(line.L3, mayQuote),
    planted_L2: eachKind(line.planted_L2, (found) => pinnedFinding(found, false)),
  }));
}

function pinnedFinding(finding: StoredFinding, mayQuote: boolean): StoredFinding {
  const { failure, signals: all = [], unchecked, doubt, judge_confidence, verified } = finding;
  if (failure) throw new Error("A trace that could not be evaluated cannot be pinned.");
  const isPlain = ({ passed, score, weight, rating }: StoredSignal): boolean =>
    passed && score === 1 && weight === undefined && rating === undefined;
  const passed = all.filter(isPlain).map(({ name }) => name);
  const signals = all.filter((signal) => !isPlain(signal)).map((signal) => pinnedSignal(signal, mayQuote));
  return {
    passed: passed.length > 0 ? passed : undefined,
    signals: signals.length > 0 ? signals : undefined,
    unchecked: unchecked || undefined,
    doubt,
    judge_confidence,
    verified,
  };
}

/** A judge's prose differs on every run and would bury a diff, so only a failure keeps its detail. */
function pinnedSignal(signal: StoredSignal, mayQuote: boolean): StoredSignal {
  const {
    name,
    passed,
    score,
    critical,
    weight,
    yields_to_l3,
    agent,
    has_more_faults,
    rating,
    quote_found,
    votes,
  } = signal;
  const detail = passed || !mayQuote ? undefined : cut(signal.detail ?? "", DETAIL_LENGTH);
  const faults = signal.faults && pinnedFaults(signal.faults);
  return {
    name,
    passed,
    score,
    critical,
    weight,
    yields_to_l3,
    agent,
    detail,
    faults,
    has_more_faults,
    rating,
    quote_found,
    votes,
  };
}

/** Without their steps, which a baseline does not have, and each once. */
function pinnedFaults(faults: Fault[]): StoredSignal["faults"] {
  const plain = faults.map(({ kind, tool, path }) => ({ kind, tool, path }));
  return [...new Map(plain.map((fault) => [JSON.stringify(fault), fault])).values()];
}
