// Criteria are sentences that a team wants true of a trace. Each is scored like a dimension, under a key of its own,
// so votes, panels, the check of quotes and the cache all work on it. Together they make one signal.

import type { Config } from "../../config/schema.js";
import type { Case } from "../../domain/case.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Notice } from "../../domain/notice.js";
import { applying, note, warning } from "../../domain/notice.js";
import type { Signal, Tier } from "../../domain/signal.js";

/** The name of the signal. */
export const CRITERIA = "criteria";

/** A custom check or a rubric's dimension may have the same name, in a project without criteria. */
export function isCriteria({ name, judgement, weight }: Signal): boolean {
  return name === CRITERIA && judgement !== undefined && weight === 0;
}

function isMet(signal: Signal): boolean {
  return isCriteria(signal) && signal.passed && signal.judgement?.quote_found === true;
}

/** The two scores that a judge is asked for. Any other under `floor` is a miss too. */
export const CRITERION_SCORES = { missed: 1, met: 5, floor: 4 } as const;

export interface Criterion {
  /** Its key in the reply. No dimension has a capital letter. */
  name: string;
  text: string;
}

export function numberCriteria(texts: string[]): Criterion[] {
  return [...new Set(texts)].map((text, at) => ({ name: `Criterion_${at + 1}`, text }));
}

/** Says where criteria had no part in a decision. At a stage without a judge that is as planned, so it is only a note. */
export function unjudgedCriteria(
  { judge, verify }: Config,
  cases: Case[],
  tiers: readonly Tier[],
  decisions: readonly DecidedTrace[],
): Notice[] {
  const holders = cases.filter(({ expect }) => judge?.criteria.length || expect.criteria?.length);
  if (holders.length === 0) return [];
  const ids = new Set(holders.map(({ id }) => id));
  if (!(judge && tiers.includes("L2")) && !(verify?.judge && tiers.includes("L3")))
    return [note("criteria_not_judged", { cases: ids.size })];
  const passed = decisions.filter(
    ({ case_id, decision, signals }) => decision === "pass" && ids.has(case_id) && !signals.some(isMet),
  );
  return applying(
    passed.length > 0 &&
      warning("criteria_passed_over", { traces: passed.length, hasJudge: judge !== undefined }),
  );
}
