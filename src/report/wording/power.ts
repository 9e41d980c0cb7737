import type { Outlook } from "../../domain/baseline.js";
import type { Power, Sizes } from "../../domain/gate.js";
import { POWER } from "../../stats/power.js";
import { percent, points } from "../../text/numbers.js";
import { count, named } from "../../text/phrases.js";
import { addTrials, type PinCommands, PLAIN_PIN } from "./commands.js";

/** "3 trials of each case, or about 90 cases". Empty if nothing is enough. Two tables have no `pin`. */
export function describeSizes({ now, more, cases }: Sizes, pin: PinCommands | undefined): string {
  const ways = cases ? [`about ${count(cases, "case")} in place of ${now.cases}`] : [];
  if (!more) return ways.join("");
  const added = more.pinned - now.pinned;
  const how = pin ? ` (${addTrials(added, pin)})` : "";
  const deeper = added > 0 ? ` with ${more.pinned} in the baseline${how}` : "";
  return [`${count(more.trials, "trial")} of each case${deeper}`, ...ways].join(", or ");
}

export const ONE_TRIAL =
  "One pinned trial cannot show how noisy the agent is, so these figures assume the worst. Pin four.";

/** What a pinned set can detect, in words. */
export function wordPower(
  { pinned, needs, must_pass, ...figures }: Power,
  margin: number,
  pin = PLAIN_PIN,
): Outlook {
  const { cases, trials, flaky, detectable_drop: drop, inconclusive_rate: rate } = figures;
  if (pinned === 0) {
    return {
      ...figures,
      notes: [],
      warnings: ["No pinned case passes, so no drop could show and every run will be an error."],
    };
  }
  const size = `${count(trials, "trial")} of ${count(cases, "case")}`;
  const blocked =
    drop === null
      ? "no drop is sure to be blocked by the test"
      : `a drop of about ${points(drop)} is blocked ${percent(POWER)} of the time`;
  const notes = [
    `With ${size}, ${blocked}, and an unchanged agent is inconclusive about ${percent(Math.round(rate * 100) / 100)} of the time.`,
    pinned === 1 && ONE_TRIAL,
    flaky.length > 0 && `${count(flaky.length, "case is", "cases are")} flaky: ${named(flaky)}.`,
  ];
  const ways = needs && describeSizes(needs, pin);
  const fix = "Fix the agent or the case, or quarantine it.";
  const warnings = [
    needs &&
      `Runs of up to ${size} will ${rate > 0.95 ? "not" : "often not"} rule out a drop of ${points(margin)}, so a stage that fails on inconclusive, as release does, would fail an unchanged agent. ${ways ? `Use ${ways}; or widen` : "Widen"} gate.margin.`,
    must_pass.flaky.length > 0 &&
      `Flaky must_pass cases will block an unchanged agent at times: ${named(must_pass.flaky)}. ${fix}`,
    must_pass.failing.length > 0 &&
      `must_pass cases that fail every pinned trial will block every run: ${named(must_pass.failing)}. ${fix}`,
  ];
  const said = (texts: unknown[]): string[] => texts.filter((text) => typeof text === "string");
  return { ...figures, notes: said(notes), warnings: said(warnings) };
}
