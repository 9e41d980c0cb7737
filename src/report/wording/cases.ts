import type { DecidedTrace } from "../../domain/decision.js";
import type { CaseChange, GateResult, Tally } from "../../domain/result.js";
import { groupBy } from "../../text/keys.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { type Block, type Item, joined, type Line, paragraph, type Section, verbatim } from "../outline.js";
import { leftOut } from "./figures.js";
import { droppedSignals, findings, mostTellingFirst } from "./findings.js";
import { isDrop, sentence } from "./verdict.js";

/** What a report calls a case. One that a block rests on is called that, whatever its kind. */
export type CaseLabel = "blocking" | "worse" | CaseChange["kind"];

export interface LabelledCase {
  id: string;
  scenario?: string;
  label: CaseLabel;
  /** Absent for a case that was never rejected, and is behind a drop in something else, such as a dimension. */
  change?: CaseChange;
}

const MOST_FINDINGS = 2;

/** A name takes far less room than a row, so this many times more cases are named than described. */
const NAMES_FOR_A_ROW = 10;
const CASES_READ_FOR_A_ROW = 100;

/** In the order that reports list them. */
export const LABEL_MEANINGS: Record<CaseLabel, string> = {
  blocking: "enough to block the run",
  worse: "part of the drop that blocks",
  broken: "never rejected in the baseline, and rejected now",
  flaky: "rejected in only some trials, counting the baseline's",
  failing: "rejected in the baseline too",
  fixed: "always rejected in the baseline, and not now",
  new: "not in the baseline, so not compared",
  changed: "edited after pinning, so not compared",
  removed: "in the baseline, and no longer in the set",
  quarantined: "left out of the verdict",
};

const LABELS = Object.keys(LABEL_MEANINGS) as CaseLabel[];

/** A terminal names these even without `--verbose`: they take no part in the verdict, or may be early signs. */
const ALWAYS_NAMED: CaseLabel[] = ["blocking", "broken", "new", "changed", "removed", "quarantined"];

/** Every case that a report lists, by label. Those behind a drop stand in the gate's order, the furthest first. */
export function labelledCases({ changes, grounds, patrol }: GateResult): LabelledCase[] {
  const byId = new Map(changes.map((change) => [change.id, change]));
  const labels = new Map<string, CaseLabel>();
  const blocks = patrol ? [] : grounds.filter(({ verdict }) => verdict === "block");
  for (const reason of blocks.filter((each) => !isDrop(each)))
    for (const id of reason.cases) labels.set(id, "blocking");
  for (const id of blocks.filter(isDrop).flatMap(({ cases }) => cases))
    if (!labels.has(id)) labels.set(id, "worse");
  for (const { id, kind } of changes) if (!labels.has(id)) labels.set(id, kind);
  return [...labels]
    .map(([id, label]) => ({ id, scenario: byId.get(id)?.scenario, label, change: byId.get(id) }))
    .sort((a, b) => LABELS.indexOf(a.label) - LABELS.indexOf(b.label));
}

function rejected({ kept, trials }: Tally): string {
  return `${fixed(trials - kept)} of ${fixed(trials)}`;
}

/** This run's trials of a case, the confirming ones too. */
function allTrials({ candidate, confirming = { kept: 0, trials: 0 } }: CaseChange): Tally {
  return { kept: candidate.kept + confirming.kept, trials: candidate.trials + confirming.trials };
}

function isRejected({ change }: LabelledCase): boolean {
  return change !== undefined && allTrials(change).kept < allTrials(change).trials;
}

export function tallies(change: CaseChange): string {
  const [baseline, candidate] = [change.baseline, allTrials(change)];
  if (candidate.trials === 0) return "not run";
  if (candidate.trials === 1 && baseline.trials === 0)
    return candidate.kept === 0 ? "rejected" : "not rejected";
  const now = `rejected in ${rejected(candidate)} ${candidate.trials === 1 ? "trial" : "trials"}`;
  return baseline.trials === 0 ? now : `${now}, and in ${rejected(baseline)} before`;
}

function idLine(ids: string[]): Line {
  return joined(
    ids.map((id) => [verbatim(id)]),
    ", ",
  );
}

function names(ids: string[], most: number, opening: string): Block[] {
  const shown = ids.slice(0, most * NAMES_FOR_A_ROW);
  const named = shown.length > 0 ? [paragraph(opening, ...idLine(shown))] : [];
  return [...named, ...leftOut(ids.length, shown.length, "case")];
}

/** Cases of which all but the id is the same. */
interface Alike {
  ids: string[];
  rest: Line;
  details: Line[];
}

/** What the run's traces say of a case. */
type Explain = (id: string) => Line[];

function describe({ id, scenario, change }: LabelledCase, explain: Explain): Alike {
  const place = scenario === undefined ? [] : [" in ", verbatim(scenario)];
  // The tallies count the confirming trials, which is all that the note of such a case says.
  const isCounted = change?.confirming !== undefined && change.kind !== "quarantined";
  const note = change?.note === undefined || isCounted ? [] : [". ", sentence(change.note)];
  return {
    ids: [id],
    rest: [...place, ...(change ? [`: ${tallies(change)}`] : []), ...note],
    details: explain(id).slice(0, MOST_FINDINGS),
  };
}

/** One fault often breaks many cases in the same way. They share a row, which leaves room for other faults. */
function grouped(cases: Alike[]): Alike[] {
  const groups = new Map<string, Alike>();
  for (const one of cases) {
    const key = JSON.stringify([one.rest, one.details]);
    const group = groups.get(key);
    if (group) group.ids.push(...one.ids);
    else groups.set(key, one);
  }
  return [...groups.values()];
}

/** The first few cases with why they were rejected, and the rest by name. */
function caseList(cases: LabelledCase[], explain: Explain, most: number): Block[] {
  const described = cases
    .filter((each) => isRejected(each) || each.label === "worse" || each.change?.note !== undefined)
    .slice(0, most * CASES_READ_FOR_A_ROW)
    .map((one) => describe(one, explain))
    .filter(({ rest, details }) => rest.length + details.length > 0);
  const rows = grouped(described)
    .slice(0, most)
    .map((row) => ({ ...row, ids: row.ids.slice(0, NAMES_FOR_A_ROW) }));
  const items = rows.map(({ ids, rest, details }): Item => ({ line: [...idLine(ids), ...rest], details }));
  const listed = new Set(rows.flatMap(({ ids }) => ids));
  const others = cases.map(({ id }) => id).filter((id) => !listed.has(id));
  if (items.length === 0) return names(others, most, "");
  return [{ kind: "list", items }, ...names(others, most, "Also ")];
}

function explainer(result: GateResult, decisions: DecidedTrace[]): Explain {
  const dropped = droppedSignals(result);
  const byCase = groupBy(decisions, ({ case_id }) => case_id);
  return (id) => {
    const [trace] = mostTellingFirst(byCase.get(id) ?? [], dropped);
    return trace && trace.decision !== "error" ? findings(trace, dropped) : [];
  };
}

/** The cases that a verdict other than a pass rests on. */
export function blamedCases({ grounds }: GateResult): Set<string> {
  return new Set(grounds.flatMap((ground) => (ground.verdict === "pass" ? [] : ground.cases)));
}

/** A patrol compares rates, but has no case on both sides. */
export function comparesCases({ metrics, patrol }: GateResult): boolean {
  return !patrol && metrics.some(({ comparison }) => comparison);
}

/** The cases behind a block are open, unless `isExplained`: a main cause has said what they share. */
export function caseSections(
  result: GateResult,
  decisions: DecidedTrace[],
  most: number,
  isExplained = false,
): Section[] {
  const explain = explainer(result, decisions);
  const compared = comparesCases(result);
  const isQuietDay = result.patrol !== undefined && result.verdict === "pass";
  const rejectedNoun = result.patrol ? "rejected conversation" : "rejected case";
  return [...groupBy(labelledCases(result), ({ label }) => label)].flatMap(([label, all]): Section[] => {
    // With nothing to compare with, every case is new, and only the rejected ones are worth a list.
    const isAlone = label === "new" && !compared;
    const cases = isAlone ? all.filter(isRejected) : all;
    if (cases.length === 0) return [];
    const title = isAlone ? count(cases.length, rejectedNoun) : labelTitle(label, cases.length, result);
    const isBlamed = isAlone ? !isQuietDay : label === "blocking" || label === "worse";
    if (isBlamed && !isExplained) return [{ title, blocks: caseList(cases, explain, most) }];
    return [{ title, ...foldedCases(label, cases, explain, most) }];
  });
}

/** Beside a verdict that lets a change through, "broken" would read as a contradiction. */
function labelTitle(label: CaseLabel, cases: number, { verdict }: GateResult): string {
  if (label === "broken" && verdict !== "block")
    return `${count(cases, "newly rejected case")}, which may be chance`;
  return `${count(cases, `${label} case`)}: ${LABEL_MEANINGS[label]}`;
}

function foldedCases(label: CaseLabel, cases: LabelledCase[], explain: Explain, most: number): Section {
  const isGrave = LABELS.indexOf(label) <= LABELS.indexOf("broken");
  const blocks = caseList(cases, explain, isGrave ? most : Math.ceil(most / 2));
  const ids = cases.map(({ id }) => id);
  const brief = label === "quarantined" ? blocks : names(ids, Math.ceil(most / 8), "");
  return { folded: true, isApart: isGrave, blocks, brief: ALWAYS_NAMED.includes(label) ? brief : undefined };
}

/** Traces that could not be evaluated, by cause: an outage gives hundreds the same one. */
export function unevaluated(result: GateResult, decisions: DecidedTrace[], most: number): Section {
  const causes = new Map<string, { first: DecidedTrace; traces: number }>();
  for (const trace of decisions) {
    if (trace.decision !== "error") continue;
    const cause = causes.get(trace.reason) ?? { first: trace, traces: 0 };
    cause.traces += 1;
    causes.set(trace.reason, cause);
  }
  const items = [...causes.values()].slice(0, most).map(({ first, traces }) => ({
    line: [verbatim(first.case_id), traces > 1 ? ` and ${count(traces - 1, "more conversation")}` : ""],
    details: findings(first),
  }));
  const total = Object.values(result.counts).reduce((sum, traces) => sum + traces, 0);
  return {
    title: `${fixed(result.counts.error)} of ${count(total, "conversation")} could not be evaluated`,
    blocks: items.length > 0 ? [{ kind: "list", items }] : [],
  };
}
