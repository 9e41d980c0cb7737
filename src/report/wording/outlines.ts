import type { CompareResult, GateResult } from "../../domain/result.js";
import type { RunRecord, RunResult } from "../../domain/run.js";
import { type Outline, paragraph, type Section } from "../outline.js";
import { caseSections, unevaluated } from "./cases.js";
import { sideBySide } from "./compare.js";
import { causeSections, mainCause, runAgain } from "./main-cause.js";
import {
  deltaLine,
  metricGroups,
  metricSection,
  reliability,
  widerThanTheBound,
  worseScenarios,
} from "./metrics.js";
import { improvements, news, whatChanged } from "./news.js";
import { firstDifference, REPLAYED_PAIRS, replayLines } from "./replay.js";
import { riskDetail, riskLine } from "./risk.js";
import {
  confirming,
  funnelTable,
  provenance,
  spending,
  standingBlocks,
  TIERS_EXPLAINED,
  totalSpend,
} from "./run.js";
import { toolSection } from "./tools.js";
import {
  casesRun,
  certainty,
  changedSettings,
  checkOutcome,
  comparisonLine,
  headline,
  notes,
  opening,
  otherReasons,
  override,
  verdictTone,
  warnings,
  whatToDo,
} from "./verdict.js";

/** A table's row or a sentence is shorter than a case with its findings, so more of them are shown. */
const ROWS_FOR_A_CASE = 2;

/** A reviewer approves changed settings by this list, so it is the last to be cut short. */
const SETTINGS_FOR_A_CASE = 20;

/** What a report puts into the summary in its own way. */
interface SummaryParts {
  causes?: Section[];
  figures?: Section[];
  /** The check stays green whatever the verdict. */
  reportOnly?: boolean;
}

/** Open sections first, so that the folds stand together at the end. */
function openFirst(sections: Section[]): Section[] {
  return sections
    .filter(({ blocks }) => blocks.length > 0)
    .sort((a, b) => Number(a.folded ?? false) - Number(b.folded ?? false));
}

function foldedChanges(section: Section): Section {
  return { ...section, title: "All changes, with intervals", folded: true };
}

/** The overall table, which a clean pass folds, and the tables of its parts. */
function tables(
  result: GateResult,
  most: number,
  mayFold: boolean,
): { overall: Section[]; parts: Section[] } {
  const groups = metricGroups(result, most * ROWS_FOR_A_CASE);
  const parts = groups.filter(({ noun }) => noun !== "metric").map((group) => metricSection(group, result));
  const overall = groups
    .filter(({ noun }) => noun === "metric")
    .flatMap((group): Section[] => {
      const section = { blocks: [...metricSection(group, result).blocks, ...widerThanTheBound(result)] };
      if (!mayFold || result.verdict !== "pass" || group.concerns) return [section];
      return [{ blocks: deltaLine(group) }, foldedChanges(section)];
    });
  overall.push({ blocks: worseScenarios(result) });
  return { overall, parts: [...parts, toolSection(result, most * ROWS_FOR_A_CASE)] };
}

function whatWasRun(result: RunResult): Section {
  const spent = totalSpend(result);
  const run = [...comparisonLine(result), spent ? ` · spent ${spent}` : ""];
  return { blocks: [run, ...replayLines(result)].map((line) => paragraph(...line)) };
}

/** The first screen: whether one may merge, the main cause, the changes, the false-pass risk, and what to do. */
export function summaryOutline(result: RunResult, most: number, parts: SummaryParts = {}): Outline {
  const { causes = causeSections(result, most), figures = [], reportOnly = false } = parts;
  return {
    ...opening(result, reportOnly),
    sections: openFirst([
      override(result),
      ...causes,
      ...otherReasons(result, most),
      changedSettings(result.bar, most * SETTINGS_FOR_A_CASE),
      warnings(result.warnings, most * ROWS_FOR_A_CASE),
      ...figures,
      { blocks: news(result).map((line) => paragraph(...line)) },
      whatChanged(result, mainCause(result) !== undefined),
      // An error lets nothing through.
      { blocks: result.verdict === "error" ? [] : [paragraph(riskLine(result))] },
      whatToDo(result, most, causes.length > 0 ? runAgain(mainCause(result), "the main cause's") : []),
      whatWasRun(result),
    ]),
  };
}

/** All that is said of a run. `most` is how many cases a list describes; other limits follow from it. */
export function runOutline({ result, decisions }: RunRecord, most: number, reportOnly = false): Outline {
  const { overall, parts } = tables(result, most, true);
  const summary = summaryOutline(result, most, { figures: overall, reportOnly });
  // A judge that is known to be weak bears on this verdict. To check an unchecked one is for the set's owner.
  const isWeak = !["trusted", "never_checked"].includes(result.judge_standing?.state ?? "trusted");
  const sections = openFirst([
    ...summary.sections,
    { blocks: isWeak ? standingBlocks(result) : [] },
    unevaluated(result, decisions, most),
    ...caseSections(result, decisions, most, mainCause(result) !== undefined),
    ...parts,
    ...firstDifference(result),
    notes(result, most * ROWS_FOR_A_CASE),
    riskDetail(result),
    {
      title: "Tiers, spend and how to reproduce",
      folded: true,
      blocks: [
        paragraph(TIERS_EXPLAINED),
        funnelTable(result),
        ...confirming(result),
        ...(result.replay ? [paragraph(REPLAYED_PAIRS)] : []),
        ...reliability(result),
        ...(isWeak ? [] : standingBlocks(result)),
        ...provenance(result, spending(result)),
      ],
    },
  ]);
  return { ...summary, sections };
}

/** What is said of two tables, which have no tiers and no traces. */
export function gateOutline(result: CompareResult, most: number): Outline {
  const { overall, parts } = tables(result, most, false);
  return {
    tone: verdictTone(result),
    headline: headline(result),
    lead: [...checkOutcome(result), [[`${casesRun(result)}.`, ...certainty(result)].join(" ")]],
    sections: openFirst([
      ...otherReasons(result, most),
      ...sideBySide(result),
      // The table side by side has the same figures, without their intervals.
      ...overall.map((section) =>
        result.sides && section.blocks[0]?.kind === "table" ? foldedChanges(section) : section,
      ),
      { blocks: improvements(result).map((line) => paragraph(...line)) },
      whatToDo(result, most),
      ...caseSections(result, [], most),
      ...parts,
      // Here the notes say what was left out of the comparison, which nothing else does.
      { ...notes(result, most * ROWS_FOR_A_CASE), folded: false },
      { title: "Reliability", folded: true, blocks: reliability(result) },
    ]),
  };
}
