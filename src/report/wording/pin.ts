// What a pin says of the baseline that it wrote.

import type { Decay, Fall } from "../../domain/baseline.js";
import type { PinNotices } from "../../domain/notice.js";
import { listFlag } from "../../text/commands.js";
import { percent, points } from "../../text/numbers.js";
import { count, list, named } from "../../text/phrases.js";
import type { NoticeWords } from "./commands.js";
import { describeSizes } from "./power.js";
import { catchRate, SEE_MORE } from "./risk.js";

function fall({ before, now, cases }: Fall): string {
  return `the share of trials that pass fell from ${percent(before)} to ${percent(now)} on ${count(cases, "case")}`;
}

export function sinceEarlierPin(decay: Decay): string {
  const when =
    decay.pinsAgo === 1
      ? "the pin before the latest"
      : `a pin that is ${decay.pinsAgo} pins older than the latest`;
  return `against ${when}, ${fall(decay)}`;
}

const MEND = "Fix the agent or the case, or quarantine it.";

export const PIN_WORDS: NoticeWords<PinNotices> = {
  worse_baseline: (drop) => `This baseline is worse than the one it replaces: ${fall(drop)}.`,
  shallower_baseline: ({ before, now }) =>
    `This baseline has ${count(now, "trial")} of each case, and the one it replaces had ${before}, so verdicts will be less firm. If that is not intended, restore the baseline from git.`,
  slow_fall: (decay) =>
    `The agent has got worse since an earlier pin: ${sinceEarlierPin(decay)}. Small drops add up when each one is pinned. A release fails until the agent is fixed, or is pinned with --accept-drop.`,
  lost_by_rescoring: ({ ids }, { pin }) =>
    `After the edit, every old conversation of ${count(ids.length, "case")} fails (${list(ids)}), so no drop could show there. If the agent has changed too, run it on ${ids.length === 1 ? "that case" : "those cases"} with \`${pin(...listFlag("--case", ids))}\`.`,
  repeated_traces: () =>
    "Every added trace looks like one that was pinned already. If these are the same recordings, the agent now seems steadier than it is, and may be blocked by chance. Restore the baseline from git, and add new recordings with --traces.",
  added_only_failures: ({ ids }) =>
    `Every added trial failed in ${named(ids)}, and no earlier one had. If the agent has changed since the pin, restore the baseline from git: the gate now takes those failures for noise.`,
  capped_pin: ({ trials }, { pin }) =>
    `A spending cap stopped this pin at ${trials} trials, where more would give firmer verdicts. To add more, run \`${pin("--add-trials")}\`.`,
  blind_stage: ({ stage, sight }) =>
    `\`${stage}\` will always be inconclusive, since it ${catchRate(sight)}. ${SEE_MORE}`,
  nothing_passes: () => "No pinned case passes, so no drop could show and every run will be an error.",
  often_inconclusive: ({ cases, trials, inconclusive_rate, needs, margin }, commands) => {
    const ways = needs && describeSizes(needs, commands);
    return `Runs of up to ${count(trials, "trial")} of ${count(cases, "case")} will ${inconclusive_rate > 0.95 ? "not" : "often not"} rule out a drop of ${points(margin)}, so a stage that fails on inconclusive, as release does, would fail an unchanged agent. ${ways ? `Use ${ways}; or widen` : "Widen"} gate.margin.`;
  },
  flaky_must_pass: ({ ids }) =>
    `Flaky must_pass cases will sometimes block an unchanged agent: ${named(ids)}. ${MEND}`,
  failing_must_pass: ({ ids }) =>
    `must_pass cases that fail every pinned trial will block every run: ${named(ids)}. ${MEND}`,
};
