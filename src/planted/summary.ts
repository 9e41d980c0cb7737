// What the planted faults of a baseline show of one stage. The baseline keeps findings, so a stage's tiers, its
// thresholds and the judge's standing all count as they are today.

import { decide, decideByTiers } from "../cascade/cascade.js";
import type { CascadePolicy } from "../domain/decision.js";
import type {
  ByKind,
  CopyResult,
  CopyState,
  JudgeTally,
  PlantedCopies,
  PlantedFigures,
} from "../domain/planted.js";
import { eachKind, PLANTED_KINDS, type PlantedKind, TASK_KINDS } from "../domain/planted.js";
import type { Finding, Signal, Tier } from "../domain/signal.js";
import type { Trial } from "../domain/trial.js";

/** A report shows this many cases against the kinds of fault. */
const MOST_SHOWN = 100;

export interface PlantedCase {
  id: string;
  pinned: Trial[];
}

/** Whether `usual_actions` has something to compare. It takes a second trial to tell what is usual. */
export function hasActions(pinned: Trial[]): boolean {
  return pinned.length > 1 && pinned.some(({ facts }) => facts.actions?.length);
}

/** One case under a stage's policy. */
interface Row extends PlantedCase {
  faults: ByKind<CopyState>;
  /** By kind, whether the judge rejected the copy. */
  judged: ByKind<boolean>;
  /** Set for a case in the judge's sample. */
  isOriginalPassed?: boolean;
  asksJudge: boolean;
  notMeasured: string[];
}

/** What a stage has today. */
export interface StageChecks {
  policy: CascadePolicy;
  /** The names of its checks that are never run on a copy. */
  untried: string[];
  /** Whether the comparisons are on. Turning one off needs no new pin, so the baseline may still credit it. */
  comparesActions: boolean;
  comparesFacts: boolean;
  comparesScores: boolean;
}

export function plantedFigures(cases: PlantedCase[], stage: StageChecks): PlantedFigures {
  const { policy, untried, comparesActions } = stage;
  const rows = cases.flatMap((each) => {
    const original = each.pinned.find(({ planted }) => planted);
    return original ? rowOf(each, original, { ...stage, policy: { ...policy, audit: 0 } }) : [];
  });
  if (rows.length === 0) return {};
  const judge = judgeFigures(rows);
  const isJudgeUntried =
    !judge?.tried && rows.some(({ faults }) => Object.values(faults).includes("not_judged"));
  // The judge saw a sample. It is taken to guard the other cases against a kind if it rejected most copies of that kind.
  const isLeftToJudge = ({ faults }: Row, kind: PlantedKind): boolean => {
    const { tried = 0, rejected = 0 } = judge?.kinds[kind] ?? {};
    return faults[kind] === "not_judged" && rejected > tried / 2;
  };
  const isRejected = (row: Row, kind: PlantedKind): boolean =>
    row.faults[kind] === "rejected" || isLeftToJudge(row, kind);
  const rejectsNone = (row: Row): boolean => !PLANTED_KINDS.some((kind) => isRejected(row, kind));
  const holes = (row: Row): number =>
    TASK_KINDS.filter((kind) => row.faults[kind] && row.faults[kind] !== "noticed" && !isRejected(row, kind))
      .length;
  const isUnchecked = (row: Row): boolean =>
    rejectsNone(row) &&
    !(comparesActions && hasActions(row.pinned)) &&
    row.faults.gave_up !== "noticed" &&
    row.notMeasured.length + untried.length === 0 &&
    !(isJudgeUntried && row.asksJudge);

  const ranked = rows
    .map((row) => ({ row, weakness: holes(row) + (rejectsNone(row) ? TASK_KINDS.length : 0) }))
    .sort((a, b) => b.weakness - a.weakness || (a.row.id < b.row.id ? -1 : 1));
  const having = (kind: PlantedKind, state?: CopyState): number =>
    rows.filter(({ faults }) => (state ? faults[kind] === state : faults[kind])).length;
  const notMeasured = [
    ...untried,
    ...rows.flatMap((row) => row.notMeasured),
    ...(isJudgeUntried ? ["judge"] : []),
  ];
  return {
    planted: {
      kinds: byKind((kind) => ({
        total: having(kind),
        rejected: having(kind, "rejected"),
        noticed: having(kind, "noticed"),
      })),
      weak_cases: ranked.filter(({ weakness }) => weakness > 0).map(({ row }) => row.id),
    },
    planted_detail: {
      cases: rows.length,
      weakest: ranked.slice(0, MOST_SHOWN).map(({ row: { id, faults } }) => ({ id, faults })),
      missed: byKind((kind) => having(kind, "missed")),
      unchecked: rows.filter(isUnchecked).map(({ id }) => id),
      not_measured: [...new Set(notMeasured)].sort(),
      judge,
    },
  };
}

function byKind<T>(figure: (kind: PlantedKind) => T): Record<PlantedKind, T> {
  return Object.fromEntries(PLANTED_KINDS.map((kind) => [kind, figure(kind)])) as Record<PlantedKind, T>;
}

function rowOf(each: PlantedCase, original: Trial, { policy, ...on }: StageChecks): Row {
  const copies = original.planted as PlantedCopies;
  const { tiers, signals } = decide(original, policy);
  const asksJudge = !policy.advisory && signals.some(({ tier, judgement }) => tier === "L2" && judgement);
  const rejects = (L2: Finding | undefined): boolean =>
    decideByTiers({ ...original, findings: { ...original.findings, L2 } }, { ...policy, maxTier: "L2" })
      .decision === "reject";
  const isOriginalPassed = asksJudge && copies.judged ? !rejects(original.findings.L2) : undefined;
  const judged = eachKind(isOriginalPassed ? copies.judged : undefined, rejects) ?? {};
  const stateOf = (result: CopyResult, kind: PlantedKind): CopyState => {
    if (tiers.includes(result as Tier) || judged[kind]) return "rejected";
    const isCompared =
      on.comparesScores || (TASK_KINDS.includes(kind) ? on.comparesActions : on.comparesFacts);
    if (result === "noticed" && isCompared) return result;
    return asksJudge && judged[kind] === undefined ? "not_judged" : "missed";
  };
  const faults = eachKind(copies.faults, stateOf) ?? {};
  return { ...each, faults, judged, isOriginalPassed, asksJudge, notMeasured: signals.flatMap(needsWorld) };
}

/** These look at what really happened, and nothing really happened in a copy. The L3 judge costs too much to try. */
function needsWorld({ name, tier, judgement }: Signal): string[] {
  if (judgement) return tier === "L3" ? ["verify.judge"] : [];
  return name === "expected_state" || (tier === "L3" && (name === "outcome" || name === "verifier"))
    ? [name]
    : [];
}

function judgeFigures(rows: Row[]): NonNullable<PlantedFigures["planted_detail"]>["judge"] {
  const sample = rows.filter(({ isOriginalPassed }) => isOriginalPassed !== undefined);
  if (sample.length === 0) return undefined;
  const tally = (kinds: readonly PlantedKind[]): JudgeTally => {
    const results = sample.flatMap(({ judged }) => kinds.flatMap((kind) => judged[kind] ?? []));
    return { tried: results.length, rejected: results.filter(Boolean).length };
  };
  return {
    ...tally(PLANTED_KINDS),
    kinds: byKind((kind) => tally([kind])),
    originals: sample.length,
    originals_passed: sample.filter(({ isOriginalPassed }) => isOriginalPassed).length,
  };
}
