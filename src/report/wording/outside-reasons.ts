// The reasons that were found outside the gate, in words: what happened, and what to do about it.

import type { KnownBad, OutsideReason } from "../../domain/gate.js";
import type { Commands } from "../../text/commands.js";
import { fixed } from "../../text/numbers.js";
import { count, list, quoted } from "../../text/phrases.js";
import { sinceEarlierPin } from "./pin.js";
import { ADD_CHECKS } from "./planted.js";

type Wording = {
  [Code in OutsideReason["code"]]: (
    found: OutsideReason & { code: Code; cases: string[] },
    voice: { commands: Commands },
  ) => [message: string, next: string];
};

export const UNCOMPARED = "which could not be compared, because the baseline has no such labels or outcomes";

export function knownBadClause({ bad, traces }: KnownBad): string {
  return `a label or an outcome fails ${bad} of ${count(traces, "conversation")}`;
}

export function knownBadAdvice({ pinThisVersion }: Commands): string {
  return ` To block such a fault, add an \`expect\` or a judge that sees it. If the pinned version has labels or outcomes too, run \`${pinThisVersion()}\` on it to compare them.`;
}

export const OUTSIDE_WORDING: Wording = {
  bar_moved: ({ changes, label }) => [
    `this pull request changes the gate's settings (${count(changes, "change")})`,
    `Review what changed, then add the label ${label} to approve it.`,
  ],
  old_traces: ({ files }) => [
    `the agent's files changed after the traces were recorded${files.length > 0 ? ` (${list(files.map((file) => `\`${file}\``))})` : ""}, so the traces say nothing about this version`,
    "Record them again. In a workflow, add a step before Tiergate's that runs the agent on the cases and writes those files, or set agent.command. If these files are not the agent's, name those that are in `paths`.",
  ],
  slow_fall: ({ decay }, { commands }) => [
    `the agent has got worse since an earlier pin, and nobody accepted that: ${sinceEarlierPin(decay)}`,
    `Small drops add up when each one is pinned. Fix the agent or, to accept the fall, run \`${commands.pinThisVersion("--accept-drop")}\`.`,
  ],
  unchecked_cases: ({ unchecked, total, cases }, { commands }) => [
    `the conversations changed in ${count(cases.length, "unchecked case")}, where nothing at this stage can tell a good one from a bad one (${unchecked} of ${count(total, "case is", "cases are")} unchecked)`,
    `${ADD_CHECKS} \`${commands.of("doctor")}\` gives an \`expect\` to paste. Then pin a version that you trust.`,
  ],
  known_bad: (found) => [
    knownBadClause(found),
    "Read why they failed. An agent that is known to fail this often cannot pass, whatever the baseline is.",
  ],
  known_bad_uncompared: (found, { commands }) => [
    `${knownBadClause(found)}, ${UNCOMPARED}`,
    `Read why they failed.${found.canPin ? knownBadAdvice(commands) : ""}`,
  ],
  part: ({ run, total, wholeRun }) => [
    `only ${run} of ${count(total, "case")} ran, and a run of only some cases never counts as a pass`,
    `Run \`${wholeRun}\` for a verdict.`,
  ],
  missing_score: ({ gap: { name, rows, empty }, guess }) => [
    `the base has the score ${quoted(name)}, and the candidate lacks it in ${empty === rows ? "every row" : `${fixed(empty)} of ${count(rows, "row")}`}`,
    `${guess ? `If it is now ${quoted(guess)}, give it one name in both. Otherwise fill` : "Fill"} it in, or name it in --ignore.`,
  ],
  missing_assertion: ({ cases }) => [
    `the candidate lacks or has changed an assertion of the base in ${count(cases.length, "test")}`,
    "Run both with the same tests, or compare them as they are with --allow-missing.",
  ],
};
