import { usedTiers } from "../cascade/policy.js";
import type { ReviewConfig } from "../config/review.js";
import { loadRubric } from "../config/rubric.js";
import type { CascadePolicy, DecidedTrace, Decision } from "../domain/decision.js";
import type { Picked, PickReason, QueueItem } from "../domain/review.js";
import { dimensionViewSchema } from "../domain/review.js";
import type { RunResult, Stage } from "../domain/run.js";
import type { Transcript } from "../domain/transcript.js";
import type { Queue } from "../store/review-queue.js";
import { draw } from "../text/fingerprint.js";
import { groupBy } from "../text/keys.js";
import type { RunContext } from "./context.js";
import { gradingOf } from "./label-evidence.js";

const SURE_FROM = 0.8;
const PASSING_RATING = 3;
const TOP_RATING = 5;
/** Only random picks measure false passes, and the usual share of a small set would be one trace or none. */
const RANDOM = { share: 0.02, cases: 20 };

type Shares = Record<PickReason, number>;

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
export function pick(trace: DecidedTrace, shares: Shares, drawn: number): Picked | undefined {
  const ratings = Object.values(trace.dimensions);
  const reasons = RULES.filter(([, applies]) => applies(trace, ratings)).map(([reason]) => reason);
  const reason = reasons.find((each) => drawn < shares[each]);
  return reason && { reason, probability: Math.max(...reasons.map((each) => shares[each])) };
}

/** A push on the rules alone queues nothing, because hashing its traces would cost more than checking them. */
export function isReviewed(stage: Stage, policy: CascadePolicy): boolean {
  return stage !== "push" || usedTiers(policy).length > 1;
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
  /** Trials that went exactly alike need one label. */
  private byHash = new Map<string, Candidate>();
  private readonly shares: Shares;

  constructor(
    private readonly config: ReviewConfig,
    private readonly seed: number,
    cases: number,
  ) {
    const usual = Math.min(1, Math.max(RANDOM.share, RANDOM.cases / cases));
    this.shares = { ...config.shares, random: config.shares.random ?? usual };
  }

  offer(decided: DecidedTrace, trace_hash: string, transcript: () => Transcript): void {
    const drawn = draw(this.seed, "review", trace_hash);
    const picked = pick(decided, this.shares, drawn);
    if (!picked) return;
    const candidate = { trace_hash, picked, decided, transcript, rank: drawn / picked.probability };
    const twin = this.byHash.get(trace_hash);
    if (!twin || byRank(candidate, twin) < 0) this.byHash.set(trace_hash, candidate);
    if (this.byHash.size > 2 * this.config.max_traces) {
      this.byHash = new Map(this.lowest().map((each) => [each.trace_hash, each]));
    }
  }

  /** By rank, which tells nothing of the reason, and leaves a reviewer who stops early with a fair sample. */
  items(): QueueItem[] {
    const scale = this.scale();
    return this.lowest()
      .slice(0, this.config.max_traces)
      .map((each) => itemOf(each, scale));
  }

  /** For each decision before L3, the smallest chance that a trace had of being in `items`. */
  leastChances(decisions: DecidedTrace[]): Partial<Record<Decision, number>> {
    const scale = this.scale();
    const leastOf = (traces: DecidedTrace[]): number =>
      traces.reduce((least, trace) => Math.min(least, pick(trace, this.shares, 0)?.probability ?? 0), 1);
    const least: Partial<Record<Decision, number>> = {};
    for (const [decision, traces] of groupBy(decisions, ({ early }) => early?.decision ?? "error")) {
      // A label settles a trace, which lowers its chance. New labels need not stand for those that have one.
      const open = traces.filter(
        ({ signals }) => !signals.some(({ tier, name }) => tier === "L3" && name === "label"),
      );
      least[decision] = scaled(leastOf(open.length > 0 ? open : traces), scale);
    }
    return least;
  }

  private scale(): number {
    return this.lowest()[this.config.max_traces]?.rank ?? 1;
  }

  /** What a shard hands to `merge`: its items and the first one left out, which the chances depend on. */
  candidates(): QueueItem[] {
    return this.lowest().map((each) => itemOf(each, 1));
  }

  private lowest(): Candidate[] {
    return [...this.byHash.values()].sort(byRank).slice(0, this.config.max_traces + 1);
  }
}

function scaled(chance: number, scale: number): number {
  return Number((chance * scale).toPrecision(6));
}

function itemOf({ trace_hash, picked, decided, transcript }: Candidate, scale: number): QueueItem {
  const probability = scaled(picked.probability, scale);
  return { trace_hash, picked: { ...picked, probability }, decided, transcript: transcript() };
}

/** A finished run's queue, with all that is needed to label it in any checkout. */
export async function queueOf(
  context: RunContext,
  candidates: QueueItem[],
  { stage, provenance, part }: RunResult,
): Promise<Queue> {
  const { setup, results } = context;
  const queue = new ReviewQueue(setup.project.config.review, results.policy.seed, context.cases.length);
  for (const { decided, trace_hash, transcript } of candidates)
    queue.offer(decided, trace_hash, () => transcript);
  const { time, agent_version, rubric } = provenance;
  const own = rubric && (await loadRubric(setup.project));
  const dimensions = own && own.hash === rubric.hash ? own.dimensions : [];
  const run = {
    stage,
    time,
    agent_version,
    rubric,
    dimensions: dimensions.map((dimension) => dimensionViewSchema.parse(dimension)),
    grading: gradingOf(context),
    // The cases of a part were chosen, so its traces are no sample of what the gate lets through.
    least_chance: part ? {} : queue.leastChances(results.decisions()),
  };
  return { run, items: queue.items() };
}
