// How well the judge agrees with people. A run works it out from the labels, and `agree` from any two raters.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadRubric } from "../config/rubric.js";
import {
  type Agreement,
  FEWEST_FOR_STANDING,
  type NoStanding,
  type OverallStanding,
  type RatingPair,
} from "../domain/agree.js";
import { type Notice, note } from "../domain/notice.js";
import {
  type JudgeIdentity,
  type JudgeStanding,
  type Standing,
  TRUSTED_OVER,
  USABLE_FROM,
} from "../domain/run.js";
import { snakeCase } from "../io/table-cells.js";
import { quadraticKappa } from "../stats/kappa.js";
import { mean } from "../stats/paired.js";
import { readStanding } from "../store/agreement.js";
import type { Label } from "../store/labels.js";
import { groupBy } from "../text/keys.js";
import { byTime, mergedRatings, mergeLabels } from "./labels.js";
import type { Setup } from "./setup.js";

/** The standing that the labels give, or the one that `agree` recorded, whichever is newer. */
export async function judgeStanding(
  { project, labels }: Pick<Setup, "project" | "labels">,
  judge: JudgeIdentity,
): Promise<{ standing: JudgeStanding; notices: Notice[] }> {
  const file = resolve(project.dir, project.config.agreement);
  const record = existsSync(file) ? await readStanding(file) : undefined;
  const recorded: JudgeStanding =
    record?.judge_fingerprint === judge.fingerprint
      ? { state: record.state, kappa: record.kappa, dimensions: record.dimensions }
      : { state: record ? "stale" : "never_checked" };
  if (labels.lines.length === 0) return { standing: recorded, notices: [] };

  const judged = ratedByJudge(labels.lines, judge);
  const rated = labels.lines.filter(
    ({ trace_hash, dimensions, rubric }) =>
      dimensions && rubric?.hash === judge.rubric.hash && judged.has(trace_hash),
  );
  const blind = rated.filter((label) => label.blind);
  const { dimensions } = await loadRubric(project);
  const measured = agreementOf(blind, judged);
  const critical = dimensions.filter((each) => each.critical).map(({ name }) => snakeCase(name));
  const found = overallStanding(measured, critical, "b");
  if (found.state === "undetermined") {
    const [usable, all] = [mergeLabels(blind).size, mergeLabels(rated).size];
    const why: NoStanding =
      usable < FEWEST_FOR_STANDING.items ? { kind: "too_few_blind", items: usable } : found.why;
    const counts = { blind: usable, shown: all - usable, others: labels.all().length - all };
    return { standing: recorded, notices: [note("labels_give_no_standing", { why, ...counts })] };
  }
  const isNewerThanRecord = ({ time }: Label): boolean => Date.parse(time) >= Date.parse(record?.time ?? "");
  if ("kappa" in recorded && !blind.some(isNewerThanRecord)) return { standing: recorded, notices: [] };
  const rows = measured.map(({ name, kappa, items }) => ({ name, kappa, items }));
  return { standing: { state: found.state, kappa: found.kappa, dimensions: rows }, notices: [] };
}

/** By trace hash, the latest label that records this judge's ratings of the trace. */
export function ratedByJudge(labels: readonly Label[], judge: JudgeIdentity): Map<string, Label> {
  const hasRatings = ({ found }: Label): boolean =>
    found?.grading.origin.judge_fingerprint === judge.fingerprint && Object.keys(found.ratings).length > 0;
  return new Map(
    labels
      .filter(hasRatings)
      .sort(byTime)
      .map((label) => [label.trace_hash, label]),
  );
}

/** The judge is side `a`, and people are side `b`. */
function agreementOf(labels: Label[], judged: Map<string, Label>): Agreement[] {
  const pairs = [...mergeLabels(labels).values()].flatMap(({ case_id, trace_hash, labels: given }) =>
    [...mergedRatings(given)].flatMap(([name, b]): RatingPair[] => {
      const a = judged.get(trace_hash)?.found?.ratings[name];
      return a === undefined ? [] : [{ case_id, dimension: snakeCase(name), a, b }];
    }),
  );
  return [...groupBy(pairs, ({ dimension }) => dimension)].map(([name, items]) =>
    measureAgreement(name, items),
  );
}

export function standingFor(kappa: number): Standing {
  // Rounded, so that a kappa of exactly 0.6 is not read as just under it.
  const value = Number(kappa.toFixed(9));
  if (value > TRUSTED_OVER) return "trusted";
  return value >= USABLE_FROM ? "needs_work" : "unusable";
}

function isEnough(items: number, cases: number): boolean {
  return items >= FEWEST_FOR_STANDING.items && cases >= FEWEST_FOR_STANDING.cases;
}

/** `items` is not empty. */
export function measureAgreement(name: string, items: readonly RatingPair[]): Agreement {
  const cases = [...groupBy(items, ({ case_id }) => case_id).values()];
  const { kappa, interval } = quadraticKappa(
    cases.map((trials) => trials.map(({ a, b }) => [a, b] as const)),
  );
  const gaps = items.map(({ a, b }) => a - b);
  return {
    name,
    kappa,
    interval,
    items: items.length,
    cases: cases.length,
    agreement: gaps.filter((gap) => gap === 0).length / items.length,
    within_one: gaps.filter((gap) => Math.abs(gap) <= 1).length / items.length,
    bias: mean(gaps),
    constant: (["a", "b"] as const).filter((side) => items.every((item) => item[side] === items[0]?.[side])),
    reading: isEnough(items.length, cases.length) && kappa !== null ? standingFor(kappa) : null,
  };
}

/**
 * The standing is that of the weakest critical dimension, or of the weakest of all if none is known to be critical.
 * One unusable dimension makes the judge unusable. For any better standing, every one must have been measured.
 */
export function overallStanding(
  measured: Agreement[],
  critical: string[],
  people?: "a" | "b",
): OverallStanding<NoStanding> {
  const counted = measured.filter(({ name }) => critical.length === 0 || critical.includes(name));
  const [weakest] = counted
    .flatMap((row) =>
      row.kappa === null || whyNoStanding(row, people) ? [] : { kappa: row.kappa, dimension: row.name },
    )
    .sort((a, b) => a.kappa - b.kappa);
  const names = critical.length > 0 ? critical : measured.map(({ name }) => name);
  const [why] = names.flatMap((name): NoStanding | NoStanding[] => {
    const row = counted.find((each) => each.name === name);
    return row ? (whyNoStanding(row, people) ?? []) : { kind: "not_rated", name };
  });
  const standing = weakest && { state: standingFor(weakest.kappa), ...weakest };
  if (standing && (standing.state === "unusable" || !why)) return standing;
  return { state: "undetermined", why: why ?? { kind: "no_dimension" } };
}

function whyNoStanding(row: Agreement, people?: "a" | "b"): NoStanding | undefined {
  const { name, items, cases } = row;
  if (!isEnough(items, cases)) return { kind: "too_few", name, items, cases };
  const neverVaries = row.kappa === null || (people !== undefined && row.constant.includes(people));
  return neverVaries ? { kind: "never_varies", name } : undefined;
}
