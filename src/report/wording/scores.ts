// A conversation's ratings and scores, beside those of the pinned trial that it is read against.

import type { DecidedTrace } from "../../domain/decision.js";
import { TINY } from "../../domain/metric.js";
import type { GateResult } from "../../domain/result.js";
import type { Signal } from "../../domain/signal.js";
import type { PinnedTrial } from "../../domain/transcript.js";
import { dimensionRating } from "../../gate/findings.js";
import { amount } from "../../text/numbers.js";
import { exampleFinding } from "./causes.js";
import { spaced } from "./figures.js";
import { outcomeWords } from "./findings.js";

export interface ScoreLine {
  text: string;
  isLower: boolean;
}

function figure(signal: Signal): string {
  return signal.judgement ? outcomeWords(signal) : amount(signal.score);
}

/** One line for each of the run's dimensions. A lower one has its reason, unless it is a failure, which is told anyway. */
export function scoreLines(
  { signals, decision }: DecidedTrace,
  before: PinnedTrial | undefined,
  { metrics }: GateResult,
): ScoreLine[] {
  const isScored = (signal: Signal): boolean =>
    dimensionRating(signal) !== undefined ||
    metrics.some(({ kind, name }) => kind === "dimension" && name === signal.name);
  return signals.filter(isScored).map((signal) => {
    const pinned = before?.signals.find(({ name, tier }) => name === signal.name && tier === signal.tier);
    const isLower = pinned !== undefined && signal.score < pinned.score - TINY;
    const isTold = decision === "reject" && !signal.passed;
    const why = isLower && !isTold && signal.detail ? `. ${exampleFinding(signal)}` : "";
    const baseline = pinned ? `, against ${figure(pinned)} in the baseline` : "";
    return { text: `${spaced(signal.name)}: ${figure(signal)}${baseline}${why}`, isLower };
  });
}
