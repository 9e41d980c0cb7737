// What only `compare` says: of scores that one side lacks, and of two agents side by side.

import type { ComparedSide, CompareResult, GateResult, ScoreGap } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { sum } from "../../stats/paired.js";
import { amount, fixed, percent, signed } from "../../text/numbers.js";
import { count, named, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { type Phrase, type Section, table, verbatim } from "../outline.js";
import { level, spaced } from "./figures.js";
import { READING_TONES, readingWords } from "./metrics.js";
import { confirmingTrials } from "./verdict.js";

export function scoreNotes(uncompared: string[], gaps: ScoreGap[]): string[] {
  const added = uncompared.filter((score) => !gaps.some(({ name }) => name === score));
  return [
    ...(added.length > 0 ? [`Not compared, since no case has it in both tables: ${named(added)}.`] : []),
    ...gaps
      .filter(({ isMost }) => !isMost)
      .map(
        ({ name, rows, empty }) =>
          `The candidate lacks ${quoted(name)} in ${fixed(empty)} of ${count(rows, "row")}, which that score leaves out.`,
      ),
  ];
}

export function unscoredNote(file: string, ids: string[]): string[] {
  return ids.length === 0 ? [] : [`Rows of ${file} with an empty "pass" were left out: ${named(ids)}.`];
}

/** Why two runs' folders can give another answer than a run gave against its baseline. */
export function runNotes(
  base: RunResult | undefined,
  candidate: RunResult | undefined,
  { verdict }: GateResult,
): string[] {
  if (!base || !candidate) return [];
  const both = [base, candidate];
  const confirming = sum(both.map(confirmingTrials));
  const own = `The candidate's own run blocked against its baseline: ${candidate.reasons[0]}. Here it is compared only with the base's ${count(base.trials, "trial")} of each case, and the config's gate does not apply.`;
  return [
    candidate.verdict === "block" && verdict !== "block" && own,
    confirming > 0 &&
      `${count(confirming, "confirming trial")} stayed out. Those are run only on cases that look worse, and would bias the comparison. For more evidence, run both sides with more --trials.`,
    both.some(({ replay }) => replay && replay.replayed_calls > 0) &&
      "A replayed conversation has no time, and repeats the pinned replies. To measure an agent as it is today, run it with --no-replay.",
  ].filter((note) => note !== false);
}

const NOT_RECORDED: Phrase = { tone: "quiet", text: "not recorded" };
const SPENDING = {
  cost: "cost per conversation",
  tokens: "tokens per conversation",
  seconds: "seconds per conversation",
} as const;

/** Quality, cost and time of both sides in one table. */
export function sideBySide({ sides, metrics }: CompareResult): Section[] {
  if (!sides) return [];
  const both = [sides.base, sides.candidate];
  const naming = (label: string, text: (side: ComparedSide) => string | null): Phrase[][] =>
    both.some(text)
      ? [
          [
            label,
            ...both.map((side) => (text(side) ? verbatim(cut(text(side) ?? "", 40)) : NOT_RECORDED)),
            "",
          ],
        ]
      : [];
  const quality = metrics.flatMap((metric): Phrase[][] => {
    const { kind, name, candidate, comparison } = metric;
    if (!comparison || !["primary", "passed", "handover", "dimension"].includes(kind)) return [];
    const reading = { tone: READING_TONES[comparison.reading], text: readingWords(metric) };
    return [[spaced(name), level(metric, comparison.baseline), level(metric, candidate), reading]];
  });
  const spending = (["cost", "tokens", "seconds"] as const).map((name): Phrase[] => {
    const [before = null, now = null] = both.map((side) => side[name]);
    const shown = [before, now].map((value) =>
      value === null ? NOT_RECORDED : (name === "cost" ? "$" : "") + amount(value),
    );
    return [SPENDING[name], ...shown, before && now !== null ? signed(percent(now / before - 1)) : ""];
  });
  const rows = [
    ...naming("results", ({ name }) => cut(name, 24)),
    ...naming("model", ({ models }) => models.join(", ")),
    ...naming("version", ({ version }) => version),
    ...quality,
    ...spending,
  ];
  return [{ blocks: [table(["side by side", "base", "candidate", "change"], "lrrl", rows)] }];
}
