import type { DimensionFields } from "./schema.js";

export interface Dimension extends DimensionFields {
  name: string;
}

export interface Rubric {
  name: string;
  version: string;
  /** Of the dimensions and the weights. Comments, layout, the name, the version and the reason do not count. */
  hash: string;
  reason?: string;
  dimensions: Dimension[];
  /** For a scenario, the weights that replace the dimensions' own. */
  scenarios: Map<string, Map<string, number>>;
}

/** Each dimension's weight in a scenario. They sum to 1. */
export function weightsOf(rubric: Rubric, scenario?: string): Map<string, number> {
  const replaced = scenario === undefined ? undefined : rubric.scenarios.get(scenario);
  const weights = rubric.dimensions.map(({ name, weight }) => [name, replaced?.get(name) ?? weight] as const);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  // Weights that sum to 1 but for rounding stay as they were written.
  const scale = Math.abs(total - 1) < 1e-9 ? 1 : total;
  return new Map(weights.map(([name, weight]) => [name, weight / scale]));
}
