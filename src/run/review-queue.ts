import type { ReviewConfig } from "../config/review.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { Picked, PickReason, QueueItem, Transcript } from "../domain/run.js";
import { draw } from "../text/fingerprint.js";
import { traceHash } from "../traces/write.js";

const SURE_FROM = 0.8;
const PASSING_RATING = 3;
const TOP_RATING = 5;

/** In the order in which they name a pick. */
const RULES: [PickReason, (trace: DecidedTrace, ratings: number[]) => boolean][] = [
  // A trace that waits for L3 only because the judge was unsure is left to that rule's share.
  [
    "undecided",
    ({ decision, reason }) =>
      reason === "all_tiers_exhausted" || (decision === "defer" && reason !== "judge_unsure"),
  ],
  ["low_score", (_, ratings) => ratings.some((rating) => rating < PASSING_RATING)],
  ["judge_unsure", ({ judge }) => judge !== undefined && judge.confidence < SURE_FROM],
  ["failed_rule", ({ signals }) => signals.some((each) => each.critical && !each.passed && !each.judgement)],
  ["extreme_score", (_, ratings) => ratings.length > 0 && ratings.every((rating) => rating === TOP_RATING)],
  ["random", () => true],
];

/** All rules share one draw in [0, 1), so a trace's chance is the largest share that applies to it. */
export function pick(trace: DecidedTrace, shares: ReviewConfig["shares"], drawn: number): Picked | undefined {
  const ratings = Object.values(trace.dimensions);
  const reasons = RULES.filter(([, applies]) => applies(trace, ratings)).map(([reason]) => reason);
  const reason = reasons.find((each) => drawn < shares[each]);
  return reason && { reason, probability: Math.max(...reasons.map((each) => shares[each])) };
}

interface Candidate extends Omit<QueueItem, "transcript"> {
  /** The draw over the chance. Among picked traces it is uniform in [0, 1), whatever picked them. */
  rank: number;
  transcript: () => Transcript;
}

function byRank(a: Candidate, b: Candidate): number {
  return a.rank - b.rank || a.decided.trial - b.decided.trial;
}

/**
 * The traces of a run that people should look at. Past the cap it keeps the lowest ranks, and scales every
 * chance by the first rank that it left out. That is priority sampling: weighting by 1 / probability stays
 * unbiased.
 */
export class ReviewQueue {
  /** By hash: trials that went exactly alike need one label. */
  private kept = new Map<string, Candidate>();

  constructor(
    private readonly config: ReviewConfig,
    private readonly seed: number,
  ) {}

  offer(decided: DecidedTrace, transcript: () => Transcript): void {
    // A transcript's secrets are masked already.
    const trace_hash = decided.trace_hash ?? traceHash(transcript(), (text) => text);
    const drawn = draw(this.seed, "review", trace_hash);
    const picked = pick(decided, this.config.shares, drawn);
    if (!picked) return;
    const candidate = { trace_hash, picked, decided, transcript, rank: drawn / picked.probability };
    const twin = this.kept.get(trace_hash);
    if (!twin || byRank(candidate, twin) < 0) this.kept.set(trace_hash, candidate);
    if (this.kept.size > 2 * this.config.max_traces) {
      this.kept = new Map(this.lowest().map((each) => [each.trace_hash, each]));
    }
  }

  /** By rank, which tells nothing of the reason, and leaves a reviewer who stops early with a fair sample. */
  items(): QueueItem[] {
    const lowest = this.lowest();
    const scale = lowest[this.config.max_traces]?.rank ?? 1;
    return lowest.slice(0, this.config.max_traces).map((each) => itemOf(each, scale));
  }

  /** What a shard hands to `merge`: its items and the first one left out, which the chances depend on. */
  candidates(): QueueItem[] {
    return this.lowest().map((each) => itemOf(each, 1));
  }

  private lowest(): Candidate[] {
    return [...this.kept.values()].sort(byRank).slice(0, this.config.max_traces + 1);
  }
}

function itemOf({ trace_hash, picked, decided, transcript }: Candidate, scale: number): QueueItem {
  const probability = Number((picked.probability * scale).toPrecision(6));
  return { trace_hash, picked: { ...picked, probability }, decided, transcript: transcript() };
}
