import type { AgreeResult } from "../../domain/agree.js";
import { applying, type Notice, warning } from "../../domain/notice.js";
import type { JudgeIdentity } from "../../domain/run.js";
import { snakeCase } from "../../io/table-cells.js";
import { mergeLabels } from "../../run/labels.js";
import type { Label } from "../../store/labels.js";
import { InputError } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { isCriteria } from "../../tiers/judge/criteria.js";
import { type Rated, ratedLabel, ratedRows, ratedTrace } from "../ratings/ratings.js";
import { byKind, commonJudge, type RunSource, type Source } from "../ratings/sources.js";

/** One side of the comparison. */
export interface Rater {
  kind: Source["kind"];
  name: string;
  rated: Rated[];
  /** The judge, and the dimensions that can veto a trace, are known only for a run. */
  judge: JudgeIdentity | null;
  critical: string[];
  /** Every line that `rated` was made from. */
  labels: Label[];
  notices: Notice[];
}

/** `rubricHash` is that of the judge on the other side, if there is one. */
export async function readRater(
  sources: Source[],
  options: { rubricHash?: string; blind?: boolean },
): Promise<Rater> {
  const names = sources.map((source) => source.name);
  const name = list(names, 2);
  const [kind = "table", ...others] = new Set(sources.map((source) => source.kind));
  if (others.length > 0) {
    throw new InputError(`${name} are not of one kind.`, "Give each side runs, labels or tables, not a mix.");
  }
  const { runs, tables, labels } = byKind(sources);
  const empty = { kind, name, judge: commonJudge(runs), critical: [], labels: [], notices: [] };
  if (kind === "run") return { ...empty, ...fromRuns(runs, name) };
  if (kind === "table") return { ...empty, rated: (await Promise.all(tables.map(ratedRows))).flat() };
  const wanted = labels.filter(({ blind }) => blind || !options.blind);
  return { ...empty, ...fromLabels(wanted, options.rubricHash) };
}

function fromRuns(runs: readonly RunSource[], name: string): Pick<Rater, "rated" | "critical"> {
  const judged = runs
    .flatMap(({ traces }) => traces)
    .filter(({ dimensions }) => Object.keys(dimensions).length > 0);
  if (judged.length === 0) {
    const fix = "Configure a judge, and run a stage that uses L2.";
    throw new InputError(`No trace in ${name} was rated by a judge.`, fix);
  }
  const signals = judged.flatMap((trace) => trace.signals).filter((signal) => !isCriteria(signal));
  const vetoes = signals.filter(({ tier, judgement, critical }) => tier === "L2" && judgement && critical);
  return { rated: judged.map(ratedTrace), critical: [...new Set(vetoes.map(({ name }) => snakeCase(name)))] };
}

export function fromLabels(all: Label[], rubricHash?: string): Pick<Rater, "rated" | "labels" | "notices"> {
  const merged = [...mergeLabels(all).values()];
  const outdated = merged
    .flatMap((label) => label.labels)
    .filter(({ dimensions, rubric }) => dimensions && rubricHash && rubric?.hash !== rubricHash);
  const notices = applying(outdated.length > 0 && warning("other_rubric", { labels: outdated.length }));
  return { rated: merged.map((label) => ratedLabel(label, rubricHash)), labels: all, notices };
}

type PairKey = "trace_hash" | "trial" | "case_id";

/** Pairs the two sides' items by the most exact key that all of them have. */
export function pairItems(a: Rater, b: Rater): { pairs: [Rated, Rated][] } & Pick<AgreeResult, "unmatched"> {
  const allHave = (key: PairKey): boolean =>
    [...a.rated, ...b.rated].every((item) => item[key] !== undefined);
  const key = (["trace_hash", "trial"] as const).find(allHave) ?? "case_id";
  const [left, right] = [indexBy(a, key), indexBy(b, key)];
  const pairs = [...left].flatMap(([id, item]): [Rated, Rated][] => {
    const other = right.get(id);
    return other ? [[item, other]] : [];
  });
  if (pairs.length === 0) throw nothingInCommon(a, b, key);
  return { pairs, unmatched: { a: left.size - pairs.length, b: right.size - pairs.length } };
}

function indexBy({ name, rated }: Rater, key: PairKey): Map<string, Rated> {
  const index = new Map<string, Rated>();
  for (const item of rated) {
    const id = JSON.stringify([item.case_id, item[key]]);
    const earlier = index.get(id);
    // An agent can give the very same trace twice, so a run may repeat a hash. A table may not.
    const isSameTrace =
      !item.place && item.trace_hash !== undefined && item.trace_hash === earlier?.trace_hash;
    if (earlier && !isSameTrace) {
      const problem = `${name} rates case "${item.case_id}" more than once, so its ratings cannot be paired.`;
      const fix =
        'Keep one row for each trace. Where a case has several traces, give both sides a "trial" or "trace_hash" column.';
      throw new InputError(problem, fix, item.place);
    }
    index.set(id, earlier ?? item);
  }
  return index;
}

function nothingInCommon(a: Rater, b: Rater, key: PairKey): InputError {
  const example = ({ rated: [first] }: Rater): string => {
    if (!first) return "nothing";
    return key === "trial" ? `"${first.case_id}", trial ${first.trial}` : `"${first.case_id}"`;
  };
  const fix =
    key === "trace_hash"
      ? "A label holds for the very trace that it was given on. Name the run that was reviewed."
      : `The first begins with ${example(a)}, and the second with ${example(b)}. Name items alike in both.`;
  return new InputError(`${a.name} and ${b.name} have no trace in common.`, fix);
}
