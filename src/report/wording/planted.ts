// What planted faults show, in words. They are counts of made-up faults, so never a probability or a bound.

import type { Advice, CaseAdvice, PlantedDetail, PlantedFigures, PlantedKind } from "../../domain/planted.js";
import { PLANTED_KINDS, TASK_KINDS } from "../../domain/planted.js";
import { sum } from "../../stats/paired.js";
import { exactJson } from "../../text/long-integers.js";
import { fixed } from "../../text/numbers.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { type Block, paragraph, type Section, table } from "../outline.js";

export const KIND_NAMES: Record<PlantedKind, string> = {
  skipped_call: "skipped calls",
  wrong_argument: "wrong arguments",
  extra_call: "extra calls",
  gave_up: "giving up",
  wrong_fact: "wrong facts",
  invented_fact: "invented amounts",
  rude: "rudeness",
};

/** The first screen names this many kinds that get through in only some cases. */
const PARTLY_MISSED_SHOWN = 2;

function kindList(kinds: readonly PlantedKind[]): string {
  return list(
    kinds.map((kind) => KIND_NAMES[kind]),
    PLANTED_KINDS.length,
  );
}

/** A clause: how many faults were caught, and which get through. */
export function plantedClause(
  { planted, planted_detail: detail }: PlantedFigures,
  checks = "checks",
): string | undefined {
  if (!planted || !detail) return undefined;
  const tallies = Object.values(planted.kinds);
  const all = count(sum(tallies.map(({ total }) => total)), "planted fault");
  const caught = sum(tallies.map(({ rejected, noticed }) => rejected + noticed));
  const who = detail.not_measured.length > 0 ? `the ${checks} that could be tried` : `the ${checks}`;
  if (caught === 0) return `${who} caught none of ${all}`;
  const unasked = sum(tallies.map(({ total }) => total)) - caught - sum(Object.values(detail.missed));
  const gaps = misses(detail);
  const but = gaps && `, but missed ${gaps}`;
  if (unasked === 0) return `${who} caught ${fixed(caught)} of ${all}${but}`;
  const tried = count(sum(tallies.map(({ total }) => total)) - unasked, "planted fault");
  // What it was not asked about is left out of the count, which would flatter a judge that sees little.
  const { judge } = detail;
  const isWeak = judge && 2 * judge.rejected < judge.tried;
  const weak = isWeak
    ? `missed ${fixed(judge.tried - judge.rejected)} of the ${fixed(judge.tried)} that it saw, and `
    : "";
  return `${who} caught ${fixed(caught)} of ${tried}${but} (the judge ${weak}was not asked about ${fixed(unasked)} more)`;
}

/** "wrong arguments in 9 cases, and rudeness in all". Empty where nothing was missed. */
function misses({ missed, cases }: PlantedDetail): string {
  const always = PLANTED_KINDS.filter((kind) => missed[kind] === cases);
  const partly = PLANTED_KINDS.filter((kind) => missed[kind] > 0 && missed[kind] < cases);
  const parts = partly
    .slice(0, PARTLY_MISSED_SHOWN)
    .map((kind) => `${KIND_NAMES[kind]} in ${count(missed[kind], "case")}`);
  if (partly.length > parts.length) parts.push("other faults in some cases");
  if (always.length === 0) return list(parts);
  return parts.length > 0
    ? `${parts.join(", ")}, and ${kindList(always)} in every case`
    : `${kindList(always)} in every case`;
}

export function judgeTried(judge: NonNullable<PlantedDetail["judge"]>): string {
  const originals = `${fixed(judge.originals_passed)} of their ${count(judge.originals, "original")}`;
  return `In a sample, the judge rejected ${fixed(judge.rejected)} of ${count(judge.tried, "planted fault")} that the rules let through, and let through ${originals}. That does not show whether it agrees with people.`;
}

function notMeasured({ not_measured: names }: PlantedDetail): string | undefined {
  if (names.length === 0) return undefined;
  return `Not measured, since ${names.length === 1 ? "it was" : "they were"} not tried on the copies: ${list(
    names.map((name) => `\`${name}\``),
    10,
  )}.`;
}

/** The kinds of fault in a table, with what a reader needs beside it. */
export function plantedBlocks({ planted, planted_detail: detail }: PlantedFigures): Block[] {
  if (!planted || !detail) return [];
  const kinds = PLANTED_KINDS.filter((kind) => planted.kinds[kind].total > 0);
  const figures = kinds.map((kind) => {
    const { total, rejected, noticed } = planted.kinds[kind];
    return [total, rejected, noticed, detail.missed[kind], total - rejected - noticed - detail.missed[kind]];
  });
  const width = figures.some((row) => row.at(-1) !== 0) ? 5 : 4;
  const head = ["fault", ...["planted", "rejected", "noticed", "missed", "not judged"].slice(0, width)];
  const rows = kinds.map((kind, at) => [
    KIND_NAMES[kind],
    ...(figures[at] ?? []).slice(0, width).map((each) => fixed(each)),
  ]);
  const { weak_cases: weak } = planted;
  const sentences = [
    "Each fault was planted in a copy of a good pinned conversation. A check rejects it, or a comparison with the baseline notices it. Real faults may be harder to see.",
    detail.judge && judgeTried(detail.judge),
    notMeasured(detail),
    weak.length > 0 ? `${count(weak.length, "case is", "cases are")} weak: ${named(weak)}.` : undefined,
  ];
  return [
    table(head, `l${"r".repeat(width)}`, rows),
    ...sentences.flatMap((text) => (text ? paragraph(text) : [])),
  ];
}

export const ADD_CHECKS = "Give those cases `expect.calls` or `expect.contains`, or add a judge.";

/** An `expect` is long, so the others are only in the JSON. */
const EXPECTS_SHOWN = 3;

export function adviceSection(advice: Advice | undefined): Section[] {
  if (!advice?.cases.length) return [];
  const closed = advice.cases.filter(({ expect }) => expect);
  const open = advice.cases.filter(({ expect }) => !expect);
  const shown = closed.slice(0, EXPECTS_SHOWN);
  const blocks = shown.flatMap(({ id, expect, catches }): Block[] => [
    paragraph(`Case ${quoted(id)} would also reject ${kindList(catches)} with:`),
    { kind: "command", text: `"expect": ${exactJson(expect)}` },
  ]);
  const left = PLANTED_KINDS.filter(
    (kind) => !TASK_KINDS.includes(kind) && shown.every((each) => each.left.includes(kind)),
  );
  const idsOf = (cases: CaseAdvice[]): string => named(cases.map(({ id }) => id));
  const differing = open.filter(({ trials_differ }) => trials_differ);
  const forJudge = open.filter(({ trials_differ }) => !trials_differ);
  const sentences = [
    shown.length > 0 &&
      `Each passes all of its case's good trials. Check that the agent was right, paste it in place of the case's own \`expect\`, and run \`${advice.command}\`.`,
    closed.length > shown.length &&
      `With --json, there is one for ${count(closed.length - shown.length, "more case")}.`,
    shown.length > 0 && left.length > 0 && `Only a judge can catch ${kindList(left)} there.`,
    differing.length > 0 &&
      `The trials of ${idsOf(differing)} do different things. Decide which are right, and write \`expect\` by hand.`,
    forJudge.length > 0 &&
      `The trials of ${idsOf(forJudge)} share nothing more to expect, so only a judge can close the holes there.`,
  ];
  return [
    {
      title: "To close the holes",
      blocks: [...blocks, ...sentences.flatMap((text) => (text ? paragraph(text) : []))],
    },
  ];
}
