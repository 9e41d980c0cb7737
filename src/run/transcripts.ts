import pMap from "p-map";
import { truthOf } from "../cascade/cascade.js";
import type { Case } from "../domain/case.js";
import type { DecidedTrace, Decision, Observation } from "../domain/decision.js";
import type { Transcript } from "../domain/run.js";
import type { Step, Trace } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import { countWhere, isRejected } from "../gate/trials.js";
import type { Host } from "../io/host.js";
import { meanOf } from "../stats/paired.js";
import { placeFrom } from "../text/errors.js";
import { maskResult, maskTrace } from "../text/mask.js";
import type { RunContext } from "./context.js";
import type { RunCase } from "./results.js";

const TRANSCRIPT_CAP = 200;

export function transcriptOf(trace: Trace, { input, expect, place }: Case, host: Host): Transcript {
  const { case_id, trial, steps, crash } = trace;
  const texts = maskTrace({ input, expect, steps, crash }, host);
  return { case_id, trial, place: placeFrom(host.cwd, place), ...texts };
}

/** Lowest first. */
type Rank = [urgency: number, trial: number, order: number];

const byRank = (a: Rank, b: Rank): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

interface Kept {
  rank: Rank;
  transcript: () => Transcript;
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

/** Keeps the traces that a reader most needs, so that memory stays flat however many fail. */
export class TranscriptKeeper {
  private kept: Kept[] = [];
  /** The last rank that made the cut. Holding a later one even briefly would cost a full garbage collection. */
  private cutoff: Rank | undefined;

  /** With `keepsAll`, traces that have nothing wrong are kept too, after the others. */
  constructor(private readonly keepsAll = false) {}

  offer(each: RunCase, decided: DecidedTrace, transcript: () => Transcript): void {
    const { order } = each;
    const urgency = urgencyOf(each, decided) ?? (this.keepsAll ? ONLY_WORSE + 1 : undefined);
    if (urgency === undefined) return;
    const rank: Rank = [urgency, decided.trial, order];
    if (this.cutoff && byRank(rank, this.cutoff) > 0) return;
    this.kept.push({ rank, transcript });
    if (this.kept.length >= 2 * TRANSCRIPT_CAP) this.trim();
  }

  transcripts(): Transcript[] {
    this.trim();
    return this.kept.map(({ transcript }) => transcript());
  }

  private trim(): void {
    this.kept = this.kept.sort((a, b) => byRank(a.rank, b.rank)).slice(0, TRANSCRIPT_CAP);
    this.cutoff = this.kept[TRANSCRIPT_CAP - 1]?.rank;
  }
}

const BEST_FIRST: Decision[] = ["pass", "defer", "reject", "error"];
const FILES_AT_ONCE = 8;

/** The index of the best pinned trial: one that L3 found good, then by decision, then by confidence. */
function bestPinned({ pinned, baseline }: RunCase): number {
  const rank = (at: number): Rank => {
    const { decision, early } = baseline[at] as Observation;
    const good = truthOf((pinned[at] as Trial).findings)?.good;
    return [good === undefined ? 1 : good ? 0 : 2, BEST_FIRST.indexOf(decision), -(early?.confidence ?? 0)];
  };
  return [...pinned.keys()].sort((a, b) => byRank(rank(a), rank(b)))[0] ?? -1;
}

/** Gives each transcript the pinned trial to read it against, so that the run's folder alone can show both. */
export async function withPinnedTrials(
  transcripts: Transcript[],
  { results, pinned, setup: { host } }: RunContext,
): Promise<Transcript[]> {
  // A reader of its own: a recording that is missing here costs the verdict nothing, and needs no warning.
  const recordings =
    pinned.recordings && new (await import("../store/recordings.js")).Recordings(pinned.recordings.folder);
  const stepsOf = async (evidence: Trial): Promise<Step[] | undefined> => {
    const recording = await recordings?.read(evidence);
    if (!recording) return undefined;
    const { keptTrace } = await import("../agent/kept.js");
    return maskTrace(keptTrace(recording, evidence.case_id, evidence.trial).steps, host);
  };
  const withPinned = async (transcript: Transcript): Promise<Transcript> => {
    const each = results.get(transcript.case_id);
    const paired = each.ran.find(({ trial }) => trial === transcript.trial)?.paired_with;
    const twin = each.pinned.findIndex(({ trial }) => trial === paired);
    const at = twin >= 0 ? twin : bestPinned(each);
    const [evidence, decided] = [each.pinned[at], each.baseline[at]];
    if (!evidence || !decided) return transcript;
    const before = {
      trial: evidence.trial,
      twin: twin >= 0,
      decision: decided.decision,
      rejected: countWhere(each.baseline, isRejected),
      trials: each.baseline.length,
      tools: evidence.facts.tools,
      signals: maskResult(decided.signals ?? [], host),
      steps: await stepsOf(evidence),
    };
    return { ...transcript, before };
  };
  return pMap(transcripts, withPinned, { concurrency: FILES_AT_ONCE });
}
