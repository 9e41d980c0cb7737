import type { Case } from "../domain/case.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { Transcript } from "../domain/run.js";
import type { Trace } from "../domain/trace.js";
import { countWhere, isRejected } from "../gate/trials.js";
import type { Host } from "../io/host.js";
import { placeFrom } from "../text/errors.js";
import { maskTrace } from "../text/mask.js";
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

/** Keeps the failed traces that a reader most needs, so that memory stays flat however many fail. */
export class TranscriptKeeper {
  private kept: Kept[] = [];
  /** The last rank that made the cut. Holding a later one even briefly would cost a full garbage collection. */
  private cutoff: Rank | undefined;

  offer({ baseline, must_pass, order }: RunCase, decided: DecidedTrace, transcript: () => Transcript): void {
    if (decided.decision !== "reject" && decided.decision !== "error") return;
    const blocksAtOnce = must_pass || decided.hard_errors.length > 0;
    const urgency = blocksAtOnce ? -1 : countWhere(baseline, isRejected) / Math.max(1, baseline.length);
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
