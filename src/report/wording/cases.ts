import type { DecidedTrace } from "../../domain/decision.js";
import type { CaseChange, GateResult, Tally } from "../../domain/result.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { type Block, type Item, joined, type Line, paragraph, type Section, verbatim } from "../outline.js";
import { leftOut } from "./figures.js";
import { findings } from "./findings.js";
import { sentence } from "./verdict.js";

type Kind = CaseChange["kind"];

const MOST_FINDINGS = 2;

/** A name takes far less room than a row, so this many times more cases are named than described. */
const NAMES_FOR_A_ROW = 10;
const CASES_READ_FOR_A_ROW = 100;

export const KIND_MEANINGS: Record<Kind, string> = {
  broken: "never rejected in the baseline, and rejected now",
  flaky: "rejected now, and in some baseline trials too",
  failing: "rejected in the baseline too",
  fixed: "always rejected in the baseline, and not now",
  new: "not in the baseline, so not compared",
  changed: "edited after pinning, so not compared",
  removed: "in the baseline, and no longer in the set",
  quarantined: "left out of the verdict",
};

function rejected({ kept, trials }: Tally): string {
  return `${fixed(trials - kept)} of ${fixed(trials)}`;
}

function isRejected({ candidate }: CaseChange): boolean {
  return candidate.kept < candidate.trials;
}

export function tallies({ baseline, candidate }: CaseChange): string {
  if (candidate.trials === 0) return "not run";
  if (candidate.trials === 1 && baseline.trials === 0)
    return candidate.kept === 0 ? "rejected" : "not rejected";
  const now = `rejected in ${rejected(candidate)} ${candidate.trials === 1 ? "trial" : "trials"}`;
  return baseline.trials === 0 ? now : `${now} (baseline: ${rejected(baseline)})`;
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

function describe(change: CaseChange, trace: DecidedTrace | undefined): Alike {
  const scenario = change.scenario === undefined ? [] : [" in ", verbatim(change.scenario)];
  const note = change.note === undefined ? [] : [". ", sentence(change.note)];
  return {
    ids: [change.id],
    rest: [...scenario, `: ${tallies(change)}`, ...note],
    details: trace ? findings(trace).slice(0, MOST_FINDINGS) : [],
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
function caseList(changes: CaseChange[], traces: Map<string, DecidedTrace>, most: number): Block[] {
  const telling = changes.filter((change) => isRejected(change) || change.note !== undefined);
  const described = telling
    .slice(0, most * CASES_READ_FOR_A_ROW)
    .map((one) => describe(one, traces.get(one.id)));
  const rows = grouped(described)
    .slice(0, most)
    .map((row) => ({ ...row, ids: row.ids.slice(0, NAMES_FOR_A_ROW) }));
  const items = rows.map(({ ids, rest, details }): Item => ({ line: [...idLine(ids), ...rest], details }));
  const listed = new Set(rows.flatMap(({ ids }) => ids));
  const others = changes.map(({ id }) => id).filter((id) => !listed.has(id));
  if (items.length === 0) return names(others, most, "");
  return [{ kind: "list", items }, ...names(others, most, "Also ")];
}

function firstOfEachCase(
  decisions: DecidedTrace[],
  wanted: DecidedTrace["decision"],
): Map<string, DecidedTrace> {
  const first = new Map<string, DecidedTrace>();
  for (const trace of decisions) {
    if (trace.decision === wanted && !first.has(trace.case_id)) first.set(trace.case_id, trace);
  }
  return first;
}

/** The cases that a verdict other than a pass rests on. */
export function blamedCases({ grounds }: GateResult): Set<string> {
  return new Set(grounds.flatMap((ground) => (ground.verdict === "pass" ? [] : ground.cases)));
}

/** A patrol compares rates, but has no case on both sides. */
export function comparesCases({ metrics, patrol }: GateResult): boolean {
  return !patrol && metrics.some(({ comparison }) => comparison);
}

export function caseSections(result: GateResult, decisions: DecidedTrace[], most: number): Section[] {
  const traces = firstOfEachCase(decisions, "reject");
  const blamed = blamedCases(result);
  const compared = comparesCases(result);
  return (Object.keys(KIND_MEANINGS) as Kind[]).flatMap((kind): Section[] => {
    const all = result.changes.filter((change) => change.kind === kind);
    const onlyRejected = kind === "new" && !compared;
    const changes = onlyRejected ? all.filter(isRejected) : all;
    if (changes.length === 0) return [];
    changes.sort((a, b) => Number(blamed.has(b.id)) - Number(blamed.has(a.id)));
    const title = onlyRejected
      ? count(changes.length, result.patrol ? "rejected trace" : "rejected case")
      : `${count(changes.length, `${kind} case`)}: ${KIND_MEANINGS[kind]}`;
    const open = kind === "broken" || onlyRejected;
    if (open) return [{ title, blocks: caseList(changes, traces, most) }];
    const ids = changes.map(({ id }) => id);
    const blocks = caseList(changes, traces, Math.ceil(most / 2));
    const brief = kind === "quarantined" ? blocks : names(ids, Math.ceil(most / 4), "");
    return [{ title, folded: true, blocks, brief }];
  });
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
    line: [verbatim(first.case_id), traces > 1 ? ` and ${count(traces - 1, "more trace")}` : ""],
    details: findings(first),
  }));
  const total = Object.values(result.counts).reduce((sum, traces) => sum + traces, 0);
  return {
    title: `${fixed(result.counts.error)} of ${count(total, "trace")} could not be evaluated`,
    blocks: items.length > 0 ? [{ kind: "list", items }] : [],
  };
}
