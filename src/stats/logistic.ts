import { dot } from "./correlation.js";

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
