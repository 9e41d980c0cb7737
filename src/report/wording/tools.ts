import type { Metric } from "../../domain/metric.js";
import type { GateResult, ToolUse } from "../../domain/result.js";
import { percent } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { type Phrase, type Section, type TableBlock, table, verbatim } from "../outline.js";
import { bothLevels, leftOut } from "./figures.js";
import { primaryName } from "./metrics.js";

interface ToolRow {
  name: string;
  /** Absent in the folder of an earlier release. */
  use?: ToolUse;
  /** The primary metric in the cases that expect or call the tool. */
  outcome?: Metric;
}

/** The tool whose use changed most comes first. */
function toolRows({ tool_use = [], metrics }: GateResult): ToolRow[] {
  const rows = new Map<string, ToolRow>(tool_use.map((use) => [use.name, { name: use.name, use }]));
  for (const outcome of metrics.filter(({ kind }) => kind === "tool"))
    rows.set(outcome.name, { ...rows.get(outcome.name), name: outcome.name, outcome });
  const shift = ({ use }: ToolRow): number => (use ? Math.abs(use.candidate - (use.baseline ?? 0)) : 0);
  return [...rows.values()].sort((a, b) => shift(b) - shift(a));
}

function useWords({ baseline, candidate }: ToolUse): string {
  return baseline === null ? percent(candidate) : `${percent(baseline)} → ${percent(candidate)}`;
}

/** How often each tool is called, and how the cases that need it fare. */
function toolTable(result: GateResult, most: number): TableBlock | undefined {
  const hasUse = result.tool_use !== undefined;
  const rows = toolRows(result)
    .slice(0, Math.max(1, most))
    .map(({ name, use, outcome }): Phrase[] => [
      verbatim(name),
      ...(hasUse ? [use ? useWords(use) : "0%"] : []),
      outcome ? bothLevels(outcome) : "–",
    ]);
  const head = [
    "tool",
    ...(hasUse ? ["conversations that call it"] : []),
    `${primaryName(result)}, in its cases`,
  ];
  return rows.length > 0 ? table(head, hasUse ? "lrr" : "lr", rows) : undefined;
}

export function toolSection(result: GateResult, most: number): Section {
  const [shown, all] = [toolTable(result, most), toolRows(result)];
  const dropped = all.filter(({ use }) => use?.baseline && use.candidate === 0).length;
  return {
    title: `Use of ${count(all.length, "tool")}${dropped > 0 ? `: ${dropped} not called in this run` : ""}`,
    folded: true,
    blocks: shown ? [shown, ...leftOut(all.length, shown.rows.length, "tool")] : [],
  };
}
