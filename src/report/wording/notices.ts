import type { CheckNotices, ModelNotices, Notice, NoticeData } from "../../domain/notice.js";
import type { Commands } from "../../text/commands.js";
import { fixed, points } from "../../text/numbers.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { CALIBRATE_WORDS } from "./calibration.js";
import type { NoticeWords } from "./commands.js";
import { COMPARE_WORDS } from "./compare.js";
import { AGREE_WORDS, LABEL_WORDS } from "./labels.js";
import { knownBadAdvice, knownBadClause, UNCOMPARED } from "./outside-reasons.js";
import { PIN_WORDS } from "./pin.js";
import { ADD_CHECKS } from "./planted.js";
import { REPLAY_WORDS } from "./replay.js";
import { TRACE_WORDS } from "./traces.js";

/** `cases` has the case of each label. */
function matchNothing(cases: string[]): string {
  const labels = count(cases.length, "label matches", "labels match");
  return `${labels} no conversation of this run, in ${named([...new Set(cases)])}`;
}

const CHECK_WORDS: NoticeWords<CheckNotices> = {
  unchecked_cases: ({ ids, total }) =>
    `${ids.length} of ${count(total, "case is", "cases are")} unchecked (${list(ids)}), so \`pr\` and \`release\` fail whenever their conversations change. ${ADD_CHECKS}`,
  quarantine_ended: ({ ids }) =>
    `The quarantine of ${list(ids)} has ended, so the gate counts ${ids.length === 1 ? "it" : "them"} again. Remove \`quarantine\` there, or give it a later date.`,
  unused_policy: ({ name, when, guess }) => {
    const fix = guess
      ? `Did you mean ${quoted(guess)}?`
      : "Check the name, or list the tools in a `tools` file.";
    return `The policy ${quoted(name)} had nothing to check: no trace called ${when.join(" or ")}. ${fix}`;
  },
  unused_agent: ({ name, seen }) => {
    const found = seen.length > 0 ? `The traces name ${named(seen)}.` : "The traces name no agent.";
    return `The agent ${quoted(name)} of \`checks.agents\` had nothing to check: it is in no trace. ${found}`;
  },
  time_unchecked: ({ keys, replayed, traces, live }) => {
    const where = replayed < traces ? ` in ${fixed(replayed)} of ${count(traces, "conversation")}` : "";
    const [was, it] = keys.length === 1 ? ["was", "it"] : ["were", "them"];
    return `${list(keys.map((key) => `\`${key}\``))} ${was} not checked${where}, since a replayed conversation has no time. To check ${it}, run \`${live}\`.`;
  },
  known_bad: (found, commands) =>
    `In ${named(found.cases)}, ${knownBadClause(found)}, ${UNCOMPARED}.${found.canPin ? knownBadAdvice(commands) : ""}`,
  lost_labels: ({ cases, traces }, { of }) =>
    `${matchNothing(cases)}. If those traces were not recorded again, Tiergate now reads them differently: attach the labels again with \`${of("review", "--reattach", ...traces)}\`. Otherwise label the new ones, or delete the old lines.`,
  unmatched_labels: ({ cases }) =>
    `${matchNothing(cases)}. A label applies only to the exact conversation that it was given on.`,
  empty_audit: ({ stage }) =>
    `The audit drew none of this run's conversations, so the false-pass risk was not measured on this agent. Raise stages.${stage}.audit.`,
};

const MODEL_WORDS: NoticeWords<ModelNotices> = {
  same_model: ({ model }) =>
    `The judge and the agent are the same model, ${model}. A model misses its own mistakes and favours its own style: use a clearly stronger judge.`,
  advisory_judge: ({ isVerified }, { of }) =>
    `The judge agrees too little with people, so it is advisory: its scores decide nothing, and the gate uses only the rules${isVerified ? " and verification" : ""}. Fix the anchors or use a stronger model, then label a new run with \`${of("review")}\`.`,
  stale_calibration: ({ changes }, { of }) =>
    `The calibration is stale: ${list(changes)} changed since it was made, so the configured thresholds apply, with no guarantee. Run \`${of("calibrate")}\` on a new baseline or run.`,
  no_safe_threshold: () =>
    "The calibration found no safe threshold to accept at, so the judge passes nothing by itself.",
  drift: ({ means: [then, now], gap, bands: [band, wider] }, { of }) =>
    `Drift: the scores are not spread as they were at calibration (mean ${fixed(now, 2)} now, ${fixed(then, 2)} then; the distributions are up to ${points(gap)} apart). The band is widened from ${band} to ${wider}, so that more conversations go to verification, if you have it. Label recent conversations, and run \`${of("calibrate")}\` again.`,
  kept_ratings: ({ traces }) =>
    `${count(traces, "conversation is", "conversations are")} the same as in the baseline, so the judge's ratings from there were used.`,
  misquoted: ({ model, traces, judged }) =>
    `The judge ${model} gave evidence that is not in the conversation for ${traces} of ${count(judged, "conversation")}. Those scores were not used. Use a stronger model.`,
  traces_cut: ({ traces, setAside }) => {
    const aside = `, and ${count(setAside, "failing score")} did not count, because the evidence may have been cut`;
    return `The judge saw ${count(traces, "conversation")} cut to judge.max_trace_chars${setAside > 0 ? aside : ""}.`;
  },
  criteria_unsettled: ({ traces }) =>
    `The criteria of ${count(traces, "conversation")} were left unsettled, since the agent's own words were cut. Raise judge.max_trace_chars.`,
  criteria_not_judged: ({ cases }) =>
    `This run has no judge, so it did not check the criteria of ${count(cases, "case")}.`,
  criteria_passed_over: ({ traces, hasJudge }) => {
    const fix = hasJudge
      ? "If the rules passed them alone, raise `thresholds.coverage`. If verification passed what the judge left unsettled, use a stronger judge."
      : "Add a `judge`. The one under `verify` is asked only if nothing else has verified the conversation.";
    return `${count(traces, "conversation")} passed, though no judge found the criteria met. ${fix}`;
  },
  copies_not_judged: ({ copies }) =>
    `The judge gave no usable answer on ${count(copies, "planted fault")}, so it was tried on fewer. If a cap on its spend was reached, raise it and pin again.`,
  not_cached: ({ problem }) => `The judge's replies were not cached. ${problem}`,
  parameter_refused: ({ who, parameter, instead }) =>
    `${who} refused ${parameter}, so the run went on with ${instead}.`,
  no_token_counts: ({ who, replies }) =>
    `${who} gave no token counts with ${count(replies, "reply", "replies")}, so those are estimates.`,
  user_changed: ({ before, now }) => {
    const change =
      before === now
        ? "`user.body` or `user.max_turns` has changed since the pin"
        : `The user was played by ${before} at the pin, and is now played by ${now}`;
    return `${change}, so cases with a goal may do better or worse with the same agent. Pin again on a version of the agent that you trust, or undo the change.`;
  },
  goal_shown: ({ ids }) =>
    `The agent can see \`goal\`, and no model plays the user, in ${count(ids.length, "case")}: ${list(ids)}. For a simulated user, write \`turns: { opening: ..., goal: ... }\` in place of the input. If it is your own data, move it into \`metadata\`.`,
  over_cap: ({ key }) => `This is over ${key}, so the run would end in an error.`,
  stopped_by_cap: () =>
    "The run stopped before its verdict was firm, because the next trials would have gone over a spending cap. Raise the cap to let it go on.",
};

const WORDS: NoticeWords<NoticeData> = {
  ...COMPARE_WORDS,
  ...TRACE_WORDS,
  ...CHECK_WORDS,
  ...MODEL_WORDS,
  ...LABEL_WORDS,
  ...AGREE_WORDS,
  ...CALIBRATE_WORDS,
  ...PIN_WORDS,
  ...REPLAY_WORDS,
};

export function wordNotice({ code, data }: Notice, commands: Commands): string {
  return (WORDS[code] as (data: unknown, commands: Commands) => string)(data, commands);
}

/** Each sentence once. With a `level`, only the notices of that level. */
export function wordNotices(
  notices: readonly Notice[],
  commands: Commands,
  level?: Notice["level"],
): string[] {
  const wanted = notices.filter((notice) => level === undefined || notice.level === level);
  return [...new Set(wanted.map((notice) => wordNotice(notice, commands)))];
}
