// Where the same cases have two findings, one often follows from the other.

import { TINY } from "../domain/metric.js";
import { sum } from "../stats/paired.js";
import { excessOf, type FindingGroup, type Likeness } from "./findings.js";

/** What stops an agent. A tool's error is first, since it can also be why a conversation never ends. */
const ORIGINS = ["tool_errors", "max_turns"];
/** What says only that the work was not done. A wrong call is no such thing: it can be why the tool failed. */
const SYMPTOMS = ["expected_state", "required_facts", "criteria", "outcome", "verifier", "max_turns"];
/** The share of the symptom's excess, and of the origin's, that must lie in the same cases. */
const SHARED = { symptom: 0.8, origin: 0.5 };

interface Symptom {
  likeness: Likeness;
  cases: string[];
  excess: number;
}

/** The group that a finding follows from, if any. `groups` have the largest excess first. */
export function originOf(
  { likeness, cases, excess }: Symptom,
  groups: FindingGroup[],
): FindingGroup | undefined {
  const { check, kind, rating } = likeness;
  const isUndone = kind === "missing_call" || kind === "dropped_call";
  if (excess <= TINY || !(SYMPTOMS.includes(check) || isUndone || rating !== undefined)) return undefined;
  const own = new Set(cases);
  const covers = (group: FindingGroup): boolean => {
    const shared = sum(group.counts.filter(({ id }) => own.has(id)).map(excessOf));
    return (
      Math.min(shared, group.excess) >= SHARED.symptom * excess && shared >= SHARED.origin * group.excess
    );
  };
  return ORIGINS.filter((origin) => origin !== check)
    .flatMap((origin) => groups.filter((group) => group.likeness.check === origin))
    .find(covers);
}
