// How ADK scores an eval set, which the config beside it says.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { MatchMode } from "../../../domain/case.js";
import { snakeCase } from "../../../io/table-cells.js";
import { asText } from "../../../text/json.js";
import type { Converted } from "./converted.js";
import { readData } from "./files.js";
import { SourcePart } from "./source-part.js";

export interface Scoring {
  /** Undefined where calls are not compared. `threshold` is the share of turns whose calls must match. */
  calls?: { match: MatchMode; ignoresArguments: boolean; threshold: number };
  comparesAnswers: boolean;
  rubrics: string[];
}

/** What ADK does without a config. */
const USUAL: Scoring = {
  calls: { match: "exact", ignoresArguments: false, threshold: 1 },
  comparesAnswers: true,
  rubrics: [],
};

/** By ADK's `match_type`, as a name or as its number. */
const MODES = new Map<string, MatchMode>([
  ["", "exact"],
  ["exact", "exact"],
  ["0", "exact"],
  ["in_order", "in_order"],
  ["1", "in_order"],
  ["any_order", "superset"],
  ["2", "superset"],
]);

/** ADK looks for the first name by itself, and its samples give the second to `adk eval`. */
const CONFIG_NAMES = ["test_config.json", "eval_config.json"];

export async function scoringBeside(file: string, rest: Converted): Promise<Scoring> {
  const found = CONFIG_NAMES.map((name) => join(dirname(file), name)).find((path) => existsSync(path));
  if (found === undefined) return USUAL;
  const config = new SourcePart(await readData(found));
  rest.sources.push(config);
  const criteria = config.get("criteria").entries();
  if (criteria.length === 0) return USUAL;
  const scoring: Scoring = { comparesAnswers: false, rubrics: [] };
  for (const [key, criterion] of criteria) {
    const name = snakeCase(key);
    if (name === "tool_trajectory_avg_score") scoring.calls = howCallsMatch(criterion);
    else if (name.startsWith("rubric_based") || criterion.get("rubrics").exists) {
      scoring.rubrics.push(...rubricsIn(criterion.ignore("judge_model_options")));
      // Every criterion of a case must hold, so any lower threshold is left to be listed.
      if (criterion.get("threshold").value === 1) criterion.ignore("threshold");
    } else {
      scoring.comparesAnswers ||= /response_(match|evaluation)/.test(name);
      rest.lose(key, criterion.take(), "No built-in check gives this score.");
    }
  }
  return scoring;
}

function howCallsMatch(criterion: SourcePart): Scoring["calls"] {
  const match = MODES.get(snakeCase(asText(criterion.get("match_type").value)));
  if (match) criterion.ignore("match_type");
  return {
    match: match ?? "exact",
    ignoresArguments: criterion.get("ignore_args").text() === "true",
    threshold: Number(criterion.text() ?? criterion.get("threshold").text() ?? 1),
  };
}

/** The sentences under the key `rubrics`. */
export function rubricsIn(holder: SourcePart): string[] {
  return holder
    .get("rubrics")
    .items()
    .flatMap((rubric) => {
      const description = rubric.ignore("rubric_id", "type").get("description").text();
      return rubric.get("rubric_content").get("text_property").text() ?? description ?? [];
    });
}
