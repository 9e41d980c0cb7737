import pMap from "p-map";
import { truthOf } from "../cascade/cascade.js";
import type { Case } from "../domain/case.js";
import type { DecidedTrace, Decision, Observation } from "../domain/decision.js";
import type { Call, Step, Trace } from "../domain/trace.js";
import type { Transcript } from "../domain/transcript.js";
import type { Trial } from "../domain/trial.js";
import { countWhere, isRejected } from "../gate/trials.js";
import { meanOf } from "../stats/paired.js";
import { placeFrom } from "../text/errors.js";
import { maskResult, maskTrace } from "../text/mask.js";
import { failureTest } from "../tiers/rules/failure.js";
import type { RunContext } from "./context.js";
import type { RunCase } from "./results.js";
import type { Setup } from "./setup.js";

export const TRANSCRIPT_CAP = 200;
/** After a pass, a reader looks at a few of the newest failures at most. */
export const TRANSCRIPTS_OF_A_PASS = 40;

export const FILES_AT_ONCE = 8;

/** The steps, with each result marked as the rules read it, so that no report has to read it again. */
export function withFailures(steps: Step[], { project }: Pick<Setup, "project">): Step[] {
  const isFailed = failureTest(project.config.checks);
  const marked = (call: Call): Call => (call.result && isFailed(call) ? { ...call, failed: true } : call);
  return steps.map((step) => ({ ...step, calls: step.calls.map(marked) }));
}

export function transcriptOf(trace: Trace, { input, expect, place }: Case, setup: Setup): Transcript {
  const { case_id, trial, steps, crash } = trace;
  const texts = maskTrace({ input, expect, steps: withFailures(steps, setup), crash }, setup.host);
  return { case_id, trial, place: placeFrom(setup.host.cwd, place), ...texts };
}

/** Lowest first. */
type Rank = [number, number, number];

const byRank = (a: Rank, b: Rank): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

/** The best few of many items, so that memory stays flat. The order in which they are offered does not matter. */
export class Shortlist<T> {
  private best: { rank: Rank; item: T }[] = [];
  /** The last rank that made the cut. Holding a later one even briefly would cost a full garbage collection. */
  private cutoff: Rank | undefined;

  constructor(private readonly size: number) {}

  offer(rank: Rank, make: () => T): void {
    if (this.cutoff && byRank(rank, this.cutoff) > 0) return;
    this.best.push({ rank, item: make() });
    if (this.best.length >= 2 * this.size) this.items();
  }

  items(): T[] {
    this.best = this.best.sort((a, b) => byRank(a.rank, b.rank)).slice(0, this.size);
    this.cutoff = this.best[this.size - 1]?.rank;
    return this.best.map(({ item }) => item);
  }
}

/** By how much the judge rated a trace under the case's pinned trials, on the dimension where it fell most. */
function ratingFall({ dimensions }: DecidedTrace, baseline: Observation[]): number {
  let most = 0;
  for (const name in dimensions) {
    const pinned = baseline.flatMap((trial) => trial.dimensions[name] ?? []);
    if (pinned.length > 0) most = Math.max(most, meanOf(pinned, Number) - (dimensions[name] as number));
  }
  return most;
}

/** After every trace that was rejected, whose urgency is at most 1. */
const ONLY_WORSE = 10;

/** Lowest first: what blocks at once, then new failures, then old ones. Undefined for a trace with nothing to show. */
function urgencyOf({ baseline, must_pass }: RunCase, decided: DecidedTrace): number | undefined {
  const failedBefore = (name: string): boolean =>
    baseline.some(({ signals }) => signals?.some((signal) => !signal.passed && signal.name === name));
  const failsAnew = (mustBeCritical: boolean): boolean =>
    baseline.length > 0 &&
    decided.signals.some(
      ({ name, passed, critical }) => !passed && (critical || !mustBeCritical) && !failedBefore(name),
    );
  if (decided.decision === "reject" || decided.decision === "error") {
    if (must_pass || decided.hard_errors.length > 0) return -1;
    const rejected = countWhere(baseline, isRejected);
    return rejected === 0 || failsAnew(true) ? 0 : rejected / baseline.length;
  }
  const fall = ratingFall(decided, baseline);
  return fall > 0 || failsAnew(false) ? ONLY_WORSE - fall : undefined;
}

/** Holds the traces that a reader most needs. */
export class TranscriptKeeper {
  private readonly held = new Shortlist<() => Transcript>(TRANSCRIPT_CAP);

  /** With `keepsAll`, traces that have nothing wrong are held too, after the others. */
  constructor(private readonly keepsAll = false) {}

  offer(each: RunCase, decided: DecidedTrace, transcript: () => Transcript): void {
    const urgency = urgencyOf(each, decided) ?? (this.keepsAll ? ONLY_WORSE + 1 : undefined);
    if (urgency !== undefined) this.held.offer([urgency, decided.trial, each.order], () => transcript);
  }

  transcripts(most = TRANSCRIPT_CAP): Transcript[] {
    return this.held
      .items()
      .slice(0, most)
      .map((transcript) => transcript());
  }
}

const BEST_FIRST: Decision[] = ["pass", "defer", "reject", "error"];

/** The index of the best pinned trial: one that L3 found good, then by decision, then by confidence. */
function bestPinned({ pinned, baseline }: RunCase): number {
  const rank = (at: number): Rank => {
    const { decision, early } = baseline[at] as Observation;
    const good = truthOf((pinned[at] as Trial).findings)?.good;
    return [good === undefined ? 1 : good ? 0 : 2, BEST_FIRST.indexOf(decision), -(early?.confidence ?? 0)];
  };
  return [...pinned.keys()].sort((a, b) => byRank(rank(a), rank(b)))[0] ?? -1;
}

/** Reads pinned conversations, masked. A recording that is missing here costs the verdict nothing, and needs no warning. */
export async function pinnedStepsReader({
  pinned,
  setup,
}: RunContext): Promise<(trial: Trial) => Promise<Step[] | undefined>> {
  if (!pinned.recordings) return async () => undefined;
  const [{ Recordings }, { keptTrace }] = await Promise.all([
    import("../store/recordings.js"),
    import("../agent/kept.js"),
  ]);
  const recordings = new Recordings(pinned.recordings.folder);
  return async (trial) => {
    const recording = await recordings.read(trial);
    const steps = recording && keptTrace(recording, trial.case_id, trial.trial).steps;
    return steps && maskTrace(withFailures(steps, setup), setup.host);
  };
}

/** Gives each transcript the pinned trial to read it against, so that the run's folder alone can show both. */
export async function withPinnedTrials(
  transcripts: Transcript[],
  context: RunContext,
): Promise<Transcript[]> {
  const { results, setup } = context;
  const stepsOf = await pinnedStepsReader(context);
  const withPinned = async (transcript: Transcript): Promise<Transcript> => {
    const each = results.get(transcript.case_id);
    const { paired_with: paired, replay } = each.ran.find(({ trial }) => trial === transcript.trial) ?? {};
    const twin = each.pinned.findIndex(({ trial }) => trial === paired);
    const at = twin >= 0 ? twin : bestPinned(each);
    const [evidence, decided] = [each.pinned[at], each.baseline[at]];
    if (!evidence || !decided) return transcript;
    // The clock and fresh ids are no change, so steps that differ only in those are shown as this trial has them.
    const same = twin >= 0 ? (replay?.same_steps ?? 0) : 0;
    const steps = (await stepsOf(evidence))?.map((step, n) => (n < same && transcript.steps[n]) || step);
    const before = {
      trial: evidence.trial,
      twin: twin >= 0,
      decision: decided.decision,
      rejected: countWhere(each.baseline, isRejected),
      trials: each.baseline.length,
      tools: evidence.facts.tools,
      signals: maskResult(decided.signals ?? [], setup.host),
      steps,
    };
    return { ...transcript, before };
  };
  return pMap(transcripts, withPinned, { concurrency: FILES_AT_ONCE });
}
