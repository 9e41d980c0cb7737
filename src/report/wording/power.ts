import type { Power, Sizes } from "../../domain/gate.js";
import { POWER } from "../../stats/power.js";
import type { Commands } from "../../text/commands.js";
import { percent, points } from "../../text/numbers.js";
import { count, named } from "../../text/phrases.js";
import { addTrials } from "./commands.js";

/** "3 trials of each case, or about 90 cases". Empty if nothing is enough. Two tables have no `pin`. */
export function describeSizes({ now, more, cases }: Sizes, pin: Commands | undefined): string {
  const ways = cases ? [`about ${count(cases, "case")} in place of ${now.cases}`] : [];
  if (!more) return ways.join("");
  const added = more.pinned - now.pinned;
  const how = pin ? ` (${addTrials(added, pin)})` : "";
  const deeper = added > 0 ? ` with ${more.pinned} in the baseline${how}` : "";
  return [`${count(more.trials, "trial")} of each case${deeper}`, ...ways].join(", or ");
}

export const ONE_TRIAL =
  "One pinned trial cannot show how noisy the agent is, so these figures assume the worst. Pin four trials.";

/** What a pinned set can detect, in words. */
export function powerNotes({
  pinned,
  cases,
  trials,
  flaky,
  detectable_drop: drop,
  inconclusive_rate: rate,
}: Power): string[] {
  if (pinned === 0) return [];
  const blocked =
    drop === null
      ? "no drop is sure to be blocked by the test"
      : `a drop of about ${points(drop)} is blocked ${percent(POWER)} of the time`;
  return [
    `With ${count(trials, "trial")} of ${count(cases, "case")}, ${blocked}, and an unchanged agent is inconclusive about ${percent(Math.round(rate * 100) / 100)} of the time.`,
    ...(pinned === 1 ? [ONE_TRIAL] : []),
    ...(flaky.length > 0 ? [`${count(flaky.length, "case is", "cases are")} flaky: ${named(flaky)}.`] : []),
  ];
}
