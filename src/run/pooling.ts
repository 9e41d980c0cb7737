import type { Baseline } from "../baseline/baseline.js";
import { decide } from "../cascade/cascade.js";
import type { Evidence } from "../cascade/evidence.js";
import { InputError } from "../errors.js";
import { levelOf } from "../stats/interval.js";
import { shareDropP } from "../stats/share-test.js";
import type { Ledger } from "./ledger.js";

/** Each way. An unchanged agent is refused once in a thousand tries. */
const LEVEL = 0.0005;

/** Trials of a changed agent would make steady cases look flaky, and hide the very change that they show. */
export function refuseOtherAgent({ entries, policy }: Ledger, kept: Baseline): void {
  const valuesOf = (trials: Evidence[]): number[] =>
    trials.map((each) => +(decide(each, policy).decision !== "reject"));
  const pairs = [...entries]
    .map(([id, { evidence }]) => ({
      baseline: valuesOf(kept.cases.get(id)?.trials ?? []),
      candidate: valuesOf(evidence),
    }))
    .filter(({ baseline, candidate }) => baseline.length > 0 && candidate.length > 0);
  const swapped = pairs.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }));
  if (Math.min(shareDropP(pairs), shareDropP(swapped)) >= LEVEL) return;
  const [before, now] = (["baseline", "candidate"] as const).map((side) =>
    Math.round(100 * levelOf(pairs, side)),
  );
  throw new InputError(
    `These trials pass ${now}% of the time and the pinned ones ${before}%, which is not noise. The baseline was not written.`,
    "Add trials only of the version that was pinned. To replace it, run `tiergate pin`.",
  );
}

/** A steady agent's new recordings look just like its old ones, so this can only warn. */
export function repeatedRecordings({ entries }: Ledger, kept: Baseline): string[] {
  const keyOf = ({ trace_hash, facts: { measures, tools } }: Evidence): string =>
    trace_hash ??
    JSON.stringify([measures.turns, measures.tool_calls, measures.tool_errors, measures.tokens, tools]);
  const isRepeat = (added: Evidence): boolean =>
    kept.cases.get(added.case_id)?.trials.some((pinned) => keyOf(pinned) === keyOf(added)) ?? false;
  if (![...entries.values()].every(({ evidence }) => evidence.every(isRepeat))) return [];
  return [
    "Every added trace looks like one that was pinned already. If these are the same recordings, the agent now seems steadier than it is, and noise will block it. Restore the baseline from git, and add new recordings with --traces.",
  ];
}
