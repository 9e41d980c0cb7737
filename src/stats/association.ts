// How closely scores go with each other and with the truth, for `health`.

import jStat from "jstat";
import { sum } from "./paired.js";

/** Spearman's rank correlation. Null where either side never varies. */
export function rankCorrelation(a: readonly number[], b: readonly number[]): number | null {
  const centred = (values: readonly number[]): number[] =>
    jStat.rank(values).map((rank) => rank - (a.length + 1) / 2);
  const [x, y] = [centred(a), centred(b)];
  const spread = Math.sqrt(dot(x, x) * dot(y, y));
  return spread === 0 ? null : dot(x, y) / spread;
}

/** The chance that a positive outscores a negative, a tie counting half. Both must occur. */
export function areaUnderCurve(scores: readonly number[], positive: readonly boolean[]): number {
  const positives = jStat.rank(scores).filter((_, at) => positive[at]);
  const n = positives.length;
  return (sum(positives) - (n * (n + 1)) / 2) / (n * (scores.length - n));
}

export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] as number), 0);
}

export interface Example {
  x: readonly number[];
  /** From 0 to 1. */
  y: number;
}

const TOLERANCE = 1e-7;
const MOST_SWEEPS = 5000;

/**
 * The coefficients of a logistic regression with a ridge penalty for each, which keeps them finite where the
 * classes separate. An intercept is a feature that is always 1.
 *
 * Each step moves one coefficient, taking the curvature at its largest (a quarter), so none can overshoot.
 */
export function logisticRegression(examples: readonly Example[], penalties: readonly number[]): number[] {
  const features = penalties.map((penalty, at) => {
    const column = examples.map(({ x }) => x[at] as number);
    return { column, penalty, curvature: dot(column, column) / 4 + penalty, coefficient: 0 };
  });
  let logits = examples.map(() => 0);
  for (let sweep = 0, moved = 1; moved > TOLERANCE && sweep < MOST_SWEEPS; sweep++) {
    moved = 0;
    for (const feature of features) {
      const { column, penalty, curvature, coefficient } = feature;
      const residuals = examples.map(({ y }, at) => y - 1 / (1 + Math.exp(-(logits[at] as number))));
      const step = (dot(column, residuals) - penalty * coefficient) / curvature;
      logits = logits.map((logit, at) => logit + step * (column[at] as number));
      feature.coefficient += step;
      moved = Math.max(moved, Math.abs(step));
    }
  }
  return features.map(({ coefficient }) => coefficient);
}
