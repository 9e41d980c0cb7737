import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { mergeLabels } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { dimensionsOf } from "../ratings/ratings.js";
import { commonJudge, inputsOrBaseline, labelsFor, projectIfAny, readSources } from "../ratings/sources.js";
import { type Examination, examine, type Spread, spreadsOf } from "./findings.js";
import { type ChoiceWeights, weightsFromChoices } from "./from-choices.js";
import { type LabelWeights, weightsFromLabels } from "./from-labels.js";
import { type RatedTrace, ratedTraces } from "./items.js";

export interface HealthRequest {
  /** Run folders, baselines, labels, and tables of a judge's ratings. With none, the config's baseline. */
  inputs?: string[];
  config?: string;
  /** A table of choices between dimensions. It needs no other input. */
  pairs?: string;
}

export interface HealthResult extends Examination {
  /** Traces that the judge rated. */
  traces: number;
  dimensions: Spread[];
  weights: { from_labels: LabelWeights | null; from_choices: ChoiceWeights | null };
}

/** Looks for faults of the rubric in a judge's ratings, and suggests weights. It changes no file. */
export async function health(
  { inputs = [], config, pairs }: HealthRequest,
  { cwd }: Host,
): Promise<HealthResult> {
  const project = await projectIfAny(config, cwd);
  const items = inputs.length === 0 && pairs !== undefined ? [] : await ratedItems(inputs, project, cwd);
  const current = items[0]?.weights ?? (await rubricWeights(project));
  const names = items.length > 0 ? dimensionsOf(items) : [...current.keys()];
  return {
    traces: items.length,
    ...examine(items),
    dimensions: spreadsOf(items),
    weights: {
      from_labels: items.length > 0 ? weightsFromLabels(items, current) : null,
      from_choices:
        pairs === undefined ? null : await weightsFromChoices(resolve(cwd, pairs), names, current),
    },
  };
}

async function ratedItems(
  inputs: string[],
  project: Project | undefined,
  cwd: string,
): Promise<RatedTrace[]> {
  const mend = "Name a run or a baseline that a judge scored, or a table of case_id and ratings.";
  const sources = await readSources(inputsOrBaseline(inputs, project, mend), cwd);
  // It refuses to pool the ratings of two judges.
  commonJudge(sources.filter((source) => source.kind === "run"));
  const items = await ratedTraces(sources, mergeLabels(await labelsFor(sources, project, cwd)));
  if (items.length === 0) throw new InputError("No trace here was rated by a judge.", mend);
  return items;
}

async function rubricWeights(project: Project | undefined): Promise<Map<string, number>> {
  const dimensions = project ? (await loadRubric(project)).dimensions : [];
  return new Map(dimensions.map(({ name, weight }) => [snakeCase(name), weight]));
}
