import type { Baseline, PinnedCase } from "../../domain/baseline.js";
import { baselineTraces } from "../../run/pinned.js";
import { fingerprint } from "../../text/fingerprint.js";
import { count, list } from "../../text/phrases.js";
import type { Change } from "./bar.js";

const NAMED = 20;

/** What a pull request did to the cases that were pinned already. Pinning other cases is free. */
export function baselineChanges(before: Baseline, after: Baseline): Change[] {
  const ids = [...before.cases.keys()].sort();
  const dropped = ids.filter((id) => !after.cases.has(id));
  const repinned = ids.filter(
    (id) => after.cases.has(id) && digest(before.cases.get(id)) !== digest(after.cases.get(id)),
  );
  const changes: Change[] = [];
  if (fingerprint(instruments(before)) !== fingerprint(instruments(after))) {
    const sentence = "The baseline is pinned with other checks, another judge or another verifier.";
    changes.push({ sentence, now: instruments(after) });
  }
  if (repinned.length > 0) {
    const now = repinned.map((id) => [id, digest(after.cases.get(id))]);
    changes.push({ sentence: describeRepin(repinned, before, after), now });
  }
  if (dropped.length > 0) {
    const sentence = `The baseline no longer holds ${count(dropped.length, "case")}: ${namedCases(dropped)}.`;
    changes.push({ sentence, now: dropped });
  }
  return changes;
}

function instruments({ header: { tiers, checks, judge, verify } }: Baseline): unknown {
  return { tiers, checks, judge, verify };
}

function digest(pinned: PinnedCase | undefined): string {
  return fingerprint(pinned);
}

export function namedCases(ids: string[]): string {
  return list(
    ids.map((id) => `\`${id}\``),
    NAMED,
  );
}

function describeRepin(ids: string[], before: Baseline, after: Baseline): string {
  const [old, now] = [rejections(before), rejections(after)];
  const share = (tallies: Map<string, boolean[]>, id: string): number =>
    (tallies.get(id) ?? []).reduce((sum, rejected, _, all) => sum + Number(rejected) / all.length, 0);
  const total = (tallies: Map<string, boolean[]>): string => {
    const trials = ids.flatMap((id) => tallies.get(id) ?? []);
    return `${trials.filter(Boolean).length} of ${trials.length}`;
  };
  const worseFirst = ids.toSorted((a, b) => share(now, b) - share(old, b) - (share(now, a) - share(old, a)));
  const rejected = `rejected trials go from ${total(old)} to ${total(now)}`;
  return `The baseline is pinned again for ${count(ids.length, "case")}, whose ${rejected}: ${namedCases(worseFirst)}.`;
}

/** For each case, whether each of its trials was rejected. */
export function rejections(baseline: Baseline): Map<string, boolean[]> {
  const byCase = new Map<string, boolean[]>();
  for (const { case_id, decision } of baselineTraces(baseline)) {
    byCase.set(case_id, [...(byCase.get(case_id) ?? []), decision === "reject"]);
  }
  return byCase;
}
