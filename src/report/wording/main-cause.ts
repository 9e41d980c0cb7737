// Where a run's causes stand in a report. Their sentences are made in causes.ts.

import type { Cause } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { isBehaviourCheck } from "../../domain/signal.js";
import { count } from "../../text/phrases.js";
import { type Block, bullets, paragraph, type Section, verbatim } from "../outline.js";
import { leftOut } from "./figures.js";
import { sentence } from "./verdict.js";

/** How many causes after the main one a terminal names. */
const NEXT_CAUSES = 2;

/**
 * The first cause in the cases that fail the check. With nothing to compare with, it is the most common failure.
 * Where a block lies elsewhere, as in a limit, or a comparison has passed, no cause is called the main one.
 */
export function mainCause({ causes, grounds, verdict }: RunResult): Cause | undefined {
  for (const reason of grounds) {
    if (reason.verdict !== "block" && reason.code !== "drop_not_ruled_out") continue;
    const blamed = new Set(reason.cases);
    const found = causes.find((cause) => reason.code === "floor" || cause.cases.some((id) => blamed.has(id)));
    if (found) return found;
  }
  return verdict !== "error" && causes[0]?.baseline === null ? causes[0] : undefined;
}

export function mainTitle({ verdict }: RunResult, main: Cause | undefined): string {
  if (verdict === "block") return "Main cause";
  return main?.baseline === null ? "Most common failure" : "Possible cause";
}

export function causeDiffBlocks({ diff = [] }: Cause): Block[] {
  const lines = [...diff.map((line) => line.replaceAll("\n", " ")), "(- is the baseline, + is this run)"];
  return diff.length > 0 ? [{ kind: "diff", text: lines.join("\n") }] : [];
}

function causeBlocks(cause: Cause, { metrics }: RunResult): Block[] {
  const { summary, check, example } = cause;
  const where = example.step === undefined ? "" : `, step ${example.step + 1}`;
  const finding = example.finding.trim().split("\n")[0] ?? "";
  // A judge writes prose, and a rule quotes calls and arguments.
  const isProse =
    isBehaviourCheck(check) || metrics.some(({ kind, name }) => kind === "dimension" && name === check);
  return [
    paragraph(sentence(summary)),
    paragraph(
      "For example, ",
      verbatim(example.case_id),
      where,
      ...(finding ? [": ", isProse ? finding : verbatim(finding)] : []),
    ),
    ...causeDiffBlocks(cause),
  ];
}

export function runAgain(cause: Cause | undefined, whose = "its"): Block[] {
  if (!cause?.command) return [];
  const { command, cases, command_cases: named = cases.length } = cause;
  const all = `${whose} ${cases.length === 1 ? "case" : count(cases.length, "case")}`;
  const which = named < cases.length ? `the worst of ${all}` : all;
  return [paragraph(`To run ${which} again:`), { kind: "command", text: command }];
}

export function otherTitle(others: Cause[], hasMain: boolean): string {
  if (hasMain) return count(others.length, "more cause");
  if (others.every(({ baseline }) => baseline === null)) return count(others.length, "common failure");
  return `${count(others.length, "kind")} of failure seen more often than before, perhaps by chance`;
}

/** The main cause in the open, and the others in a fold. */
export function causeSections(result: RunResult, most: number): Section[] {
  const main = mainCause(result);
  const others = result.causes.filter((cause) => cause !== main);
  const shown = others.slice(0, Math.ceil(most / 2));
  const next = shown.slice(0, NEXT_CAUSES).map(({ summary }) => [sentence(summary)]);
  const blocks = shown.flatMap((cause) => [...causeBlocks(cause, result), ...runAgain(cause)]);
  return [
    { title: mainTitle(result, main), blocks: main ? causeBlocks(main, result) : [] },
    {
      title: otherTitle(others, main !== undefined),
      folded: true,
      blocks: [...blocks, ...leftOut(others.length, shown.length, "cause")],
      brief: bullets(next),
    },
  ];
}
