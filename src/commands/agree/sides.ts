import type { JudgeIdentity } from "../../domain/run.js";
import { snakeCase } from "../../io/table-cells.js";
import { mergeLabels } from "../../run/labels.js";
import type { Label } from "../../store/labels.js";
import { InputError } from "../../text/errors.js";
import { count, list } from "../../text/phrases.js";
import { type Rated, ratedLabel, ratedRows, ratedTrace } from "../ratings/ratings.js";
import { commonJudge, type RunSource, type Source } from "../ratings/sources.js";

/** One of the two raters. */
export interface Rater {
  kind: Source["kind"];
  name: string;
  rated: Rated[];
  /** Known only of a run. */
  judge: JudgeIdentity | null;
  critical: string[];
  /** Those that `rated` was made from. */
  labels: Label[];
  warnings: string[];
}

export function judgeOf(sources: readonly Source[]): JudgeIdentity | null {
  return commonJudge(sources.filter((source) => source.kind === "run"));
}

/** `rubricHash` is that of the judge on the other side, if there is one. */
export async function sideOf(
  sources: Source[],
  options: { rubricHash?: string; blind?: boolean },
): Promise<Rater> {
  const name = list(
    sources.map((source) => source.name),
    2,
  );
  const [kind = "table", ...others] = new Set(sources.map((source) => source.kind));
  if (others.length > 0) {
    throw new InputError(`${name} are not of one kind.`, "Give each side runs, labels or tables, not a mix.");
  }
  const side: Rater = {
    kind,
    name,
    rated: [],
    judge: judgeOf(sources),
    critical: [],
    labels: [],
    warnings: [],
  };
  if (kind === "run")
    return withRuns(
      side,
      sources.filter((source) => source.kind === "run"),
    );
  const labels = sources.flatMap((source) => (source.kind === "labels" ? source.labels : []));
  if (kind === "labels")
    return withLabels(
      side,
      labels.filter(({ blind }) => blind || !options.blind),
      options.rubricHash,
    );
  const tables = sources.filter((source) => source.kind === "table");
  return { ...side, rated: (await Promise.all(tables.map(({ file }) => ratedRows(file)))).flat() };
}

function withRuns(side: Rater, runs: readonly RunSource[]): Rater {
  const judged = runs
    .flatMap(({ traces }) => traces)
    .filter(({ dimensions }) => Object.keys(dimensions).length > 0);
  if (judged.length === 0) {
    throw new InputError(
      `No trace in ${side.name} was rated by a judge.`,
      "Configure a judge, and run a stage that uses L2.",
    );
  }
  const critical = judged.flatMap(({ signals }) =>
    signals.filter((signal) => signal.tier === "L2" && signal.judgement && signal.critical),
  );
  return {
    ...side,
    rated: judged.map(ratedTrace),
    critical: [...new Set(critical.map(({ name }) => snakeCase(name)))],
  };
}

function withLabels(side: Rater, all: readonly Label[], rubricHash: string | undefined): Rater {
  const merged = [...mergeLabels(all).values()];
  const labels = merged.flatMap((label) => label.labels);
  const outdated = labels.filter(
    ({ dimensions, rubric }) => dimensions && rubricHash && rubric?.hash !== rubricHash,
  );
  const warning = `The ratings of ${count(outdated.length, "label")} are left out: they were given under another rubric.`;
  const rated = merged.map((label) => ratedLabel(label, rubricHash));
  return { ...side, rated, labels, warnings: outdated.length > 0 ? [warning] : [] };
}
