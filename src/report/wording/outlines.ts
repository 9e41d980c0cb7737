import type { CompareResult, GateResult } from "../../domain/result.js";
import type { RunRecord, RunResult } from "../../domain/run.js";
import { dollars } from "../../text/numbers.js";
import type { Outline, Section } from "../outline.js";
import { caseSections, unevaluated } from "./cases.js";
import { sideBySide } from "./compare.js";
import { metricGroups, metricSection } from "./metrics.js";
import { firstDifference, replayLines } from "./replay.js";
import { missedDropSentence, riskDetail, riskLine } from "./risk.js";
import { confirming, funnelTable, provenance, spending, standingBlocks } from "./run.js";
import {
  casesRun,
  changedSettings,
  comparisonLine,
  headline,
  nextSteps,
  notes,
  override,
  verdictTone,
  warnings,
} from "./verdict.js";

/** A table's row or a sentence is shorter than a case with its findings, so more of them are shown. */
const ROWS_FOR_A_CASE = 2;

/** A reviewer approves a moved bar by this list, so it is the last to be cut short. */
const BAR_CHANGES_FOR_A_CASE = 20;

/** Open sections first, so that the folds stand together at the end. */
function openFirst(sections: Section[]): Section[] {
  return sections
    .filter(({ blocks }) => blocks.length > 0)
    .sort((a, b) => Number(a.folded ?? false) - Number(b.folded ?? false));
}

function tables(result: GateResult, most: number): Section[] {
  return metricGroups(result, most * ROWS_FOR_A_CASE).map((group) => metricSection(group, result));
}

/** The verdict and what a reader must not miss, with `figures` between the warnings and what to do next. */
export function summaryOutline(result: RunResult, most: number, figures: Section[] = []): Outline {
  return {
    tone: verdictTone(result),
    headline: headline(result),
    lead: [comparisonLine(result), [riskLine(result)], ...replayLines(result)],
    sections: openFirst([
      override(result),
      warnings(result.warnings, most * ROWS_FOR_A_CASE),
      ...figures,
      ...nextSteps(result, most),
      changedSettings(result.bar, most * BAR_CHANGES_FOR_A_CASE),
    ]),
  };
}

/** All that is said of a run. `most` is how many cases a list describes; other limits follow from it. */
export function runOutline({ result, decisions }: RunRecord, most: number): Outline {
  const figures = tables(result, most);
  const summary = summaryOutline(result, most, figures.slice(0, 1));
  const price = result.cost.usd ? ` (${dollars(result.cost.usd)})` : "";
  const sections = openFirst([
    ...summary.sections,
    ...figures.slice(1),
    unevaluated(result, decisions, most),
    ...caseSections(result, decisions, most),
    ...firstDifference(result),
    notes(result, most * ROWS_FOR_A_CASE),
    { blocks: standingBlocks(result) },
    riskDetail(result),
    {
      title: `Tiers, spend${price} and how to reproduce`,
      folded: true,
      blocks: [funnelTable(result), ...confirming(result), ...provenance(result, spending(result))],
    },
  ]);
  return { ...summary, sections };
}

/** What is said of two tables, which have no tiers and no traces. */
export function gateOutline(result: CompareResult, most: number): Outline {
  const figures = tables(result, most);
  return {
    tone: verdictTone(result),
    headline: headline(result),
    lead: [[casesRun(result)], [missedDropSentence(result)]],
    sections: openFirst([
      ...sideBySide(result),
      ...figures.slice(0, 1),
      ...nextSteps(result, most),
      ...figures.slice(1),
      ...caseSections(result, [], most),
      notes(result, most * ROWS_FOR_A_CASE),
    ]),
  };
}
