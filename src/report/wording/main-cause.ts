// Where a run's causes stand in a report. Their sentences are made in causes.ts.

import type { Cause } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { type Block, paragraph, type Section, verbatim } from "../outline.js";
import { leftOut } from "./figures.js";
import { sentence } from "./verdict.js";

/**
 * The first cause in the cases that the block rests on. Any run has some findings more often than its baseline,
 * by chance, so without such a block no cause is called the main one.
 */
export function mainCause({ causes = [], grounds }: RunResult): Cause | undefined {
  for (const { verdict, code, cases } of grounds) {
    if (verdict !== "block") continue;
    const blamed = new Set(cases);
    const found = causes.find((cause) => code === "floor" || cause.cases.some((id) => blamed.has(id)));
    if (found) return found;
  }
  return undefined;
}

function causeBlocks({ summary, example, diff = [] }: Cause): Block[] {
  const where = example.step === undefined ? "" : `, step ${example.step + 1}`;
  const finding = example.finding.trim().split("\n")[0] ?? "";
  const blocks = [
    paragraph(sentence(summary)),
    paragraph(
      "For example, ",
      verbatim(example.case_id),
      where,
      ...(finding ? [": ", verbatim(finding)] : []),
    ),
  ];
  if (diff.length === 0) return blocks;
  return [
    ...blocks,
    {
      kind: "diff",
      text: ["  - baseline, + this run", ...diff.map((line) => line.replaceAll("\n", " "))].join("\n"),
    },
  ];
}

export function runAgain(cause: Cause | undefined): Block[] {
  if (!cause?.command) return [];
  const { command, cases, command_cases: named = cases.length } = cause;
  const all = cases.length === 1 ? "that case" : `those ${count(cases.length, "case")}`;
  const which = named < cases.length ? `the first ${fixed(named)} of ${all}` : all;
  return [paragraph(`To run ${which} again:`), { kind: "command", text: command }];
}

/** The main cause in the open, and the others in a fold. */
export function causeSections(result: RunResult, most: number): Section[] {
  const main = mainCause(result);
  const others = (result.causes ?? []).filter((cause) => cause !== main);
  const shown = others.slice(0, Math.ceil(most / 2));
  const title = main
    ? count(others.length, "more possible cause")
    : `${count(others.length, "failure")} seen more often than before, which may be noise`;
  const blocks = shown.flatMap((cause) => [...causeBlocks(cause), ...runAgain(cause)]);
  return [
    { title: "Main cause", blocks: main ? causeBlocks(main) : [] },
    { title, folded: true, blocks: [...blocks, ...leftOut(others.length, shown.length, "cause")] },
  ];
}
