import type { ReplayNotices, ReplaySummary } from "../../domain/recording.js";
import { dollars, fixed } from "../../text/numbers.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { NO_CALLS_SEEN } from "../../text/unread.js";
import { bullets, type Line, paragraph, type Section, verbatim } from "../outline.js";
import type { NoticeWords } from "./commands.js";

/** A date, a time of day, a UUID, a long run of digits or hexadecimal letters, or letters mixed with digits. */
const STAMP = /\d{4}-\d\d-\d\d|\d\d:\d\d|[0-9a-f]{8}-[0-9a-f]{4}-|\d{9}|[0-9a-f]{16}|\d[a-z]+\d+[a-z]/i;

/** "Replay: 113 of 136 trials were identical to the baseline and 23 went live after a replayed start." */
export function replayLines({ replay }: { replay?: ReplaySummary }): Line[] {
  if (!replay) return [];
  const { identical, diverged, live, replayed_calls, live_calls, saved } = replay;
  const trials = [
    `${fixed(identical)} of ${count(identical + diverged + live, "trial")} ${identical === 1 ? "was" : "were"} identical to the baseline`,
    ...(diverged > 0
      ? [`${fixed(diverged)} ${live_calls > 0 ? "went live" : "differed"} after a replayed start`]
      : []),
    ...(live > 0
      ? [`${fixed(live)} ${live_calls > 0 ? "ran live from the start" : "matched no recording"}`]
      : []),
  ];
  const worth = saved.usd
    ? ` (${dollars(saved.usd)})`
    : saved.tokens > 0
      ? ` (${count(saved.tokens, "token")})`
      : "";
  const saving = replayed_calls > 0 ? `, and replay saved ${fixed(replayed_calls)}${worth}` : "";
  return [[`Replay: ${list(trials)}. ${count(live_calls, "model call")} went live${saving}.`]];
}

/** Whether the words that differ look like a time or a random id on both sides. A model's name can hold a date too. */
function isStamp({ at, pinned, now }: NonNullable<ReplaySummary["difference"]>): boolean {
  const words = (text: string): string[] => text.split(/[\s"',;]+/);
  const hasOwnStamp = (text: string, other: string): boolean =>
    words(text).some((word) => STAMP.test(word) && !words(other).includes(word));
  return at !== "model" && hasOwnStamp(pinned, now) && hasOwnStamp(now, pinned);
}

/** It is in view where a time stamp may be all that keeps every trial from matching, which costs every call. */
export function firstDifference({ replay }: { replay?: ReplaySummary }): Section[] {
  if (!replay?.difference) return [];
  const { case_id, request, at, pinned, now } = replay.difference;
  const matchedNone = replay.identical + replay.diverged === 0;
  const side = (name: string, text: string): Line => [`${name}: `, text === "" ? "nothing" : verbatim(text)];
  const hint =
    "If that is only the clock or a random id, pin again in the time zone that this run has: `pin` finds those by itself. Otherwise give a pattern for it under `agent.record.ignore`.";
  const looksLikeStamp = isStamp(replay.difference);
  return [
    {
      title: matchedNone ? "No request was the same as in the baseline" : "Where a request first differed",
      folded: !looksLikeStamp || replay.identical > 0,
      blocks: [
        paragraph(`Request ${request} of `, verbatim(case_id), " differs in ", verbatim(at), "."),
        ...bullets([side("baseline", pinned), side("now", now)]),
        ...(looksLikeStamp ? [paragraph(hint)] : []),
      ],
    },
  ];
}

export function recordingsChanged(ids: string[]): string {
  const names = ids.map((id) => `\`${id}\``);
  return `The recordings of ${count(ids.length, "pinned case")} are edited or removed: ${list(names)}.`;
}

export function stricterChecks(trials: number): string {
  return `The stricter checks reject ${count(trials, "more pinned trial")}. A trial that fails in the baseline cannot show a drop.`;
}

export const REPLAYED_PAIRS =
  "A replayed trial is compared only with the pinned trial that it was replayed from.";

export const RESCORED =
  "The rules have changed since the pin, so today's were applied to the pinned conversations too.";

export const REPLAY_WORDS: NoticeWords<ReplayNotices> = {
  tools_will_run: ({ services = [], isReplayed }) => {
    const calls = isReplayed
      ? `, except for their recorded calls to ${list(services)}`
      : `, and will call ${list(services)}`;
    return `The agent's tools will really run${services.length > 0 ? calls : ""}. Use test accounts and test data.`;
  },
  lost_recordings: ({ ids, cause, wentOn }) => {
    const whose = ids.length === 1 ? "" : `Of ${quoted(ids[0] as string)}: `;
    const next = wentOn ? " This run went on without them. Restore them from git, or pin again." : "";
    return `The recordings of ${count(ids.length, "case")} cannot be used: ${named(ids)}. ${whose}${cause}${next}`;
  },
  nothing_to_replay: () =>
    "The baseline was pinned without the agent's model calls, so nothing was replayed. Pin again to record them.",
  no_longer_recorded: () =>
    "The baseline was pinned with agent.record, and this run has it off. If the agent prints only its answer, its tool calls are now unseen: turn it on again before you pin.",
  no_calls_seen: () => NO_CALLS_SEEN,
  other_hosts: ({ hosts }) =>
    `The agent wrote to ${list(hosts)}, and every run will do so for real. To replay a tool's back end, list it in agent.record.services and pin again.`,
  unseen_services: ({ hosts }) =>
    `No call to ${list(hosts)} came through Tiergate, though agent.record.services lists that. If its client ignores HTTPS_PROXY, every run will call it for real: name its base URL's variable in agent.record.variables.`,
  live_services: ({ hosts }) =>
    `The agent sent ${list(hosts)} a request that no pinned trial had made, so this run wrote there for real.`,
  down_services: ({ hosts }) =>
    `Some calls to ${list(hosts)} got no connection, a rate limit, or a status of 500 or more. If that was an outage, the failures are not the agent's: run the same command again once it is over.`,
  unread_hosts: ({ hosts }) =>
    `The calls to ${list(hosts)} were passed on unread, since the agent checks that certificate in its own way. A trial started again to find that out: put the host in NO_PROXY to avoid that.`,
  alias_moved: ({ name, before, now }, { pin }) =>
    `${quoted(name)} was ${before} at the pin and is ${now} now, so its calls were not replayed. Once the new model has passed, run \`${pin()}\`.`,
  alias_unchecked: ({ name }) =>
    `The one live call to ${quoted(name)} failed, so it is not known whether that name still means the pinned model. Its recorded replies were used.`,
  not_replayable: ({ ids, at }) =>
    `${count(ids.length, "case")} asked something else when replayed at once, and so will call the model in each run: ${named(ids)}. The first differs in ${at}. Make that the same in every run, reset it with agent.reset, or leave it out with agent.record.ignore.`,
  recordings_left: () =>
    "The recordings belong to the config's baseline, so this pin wrote none. To write them, name another folder with --recordings.",
  later_runs_pay: ({ differing, trials }, { pin }) =>
    `${fixed(differing)} of ${count(trials, "trial")} sent requests that were not recorded. Once this is merged, every later run pays for those too, until someone runs \`${pin("--replay")}\` and commits the result.`,
  tokens_estimated: ({ replies }) =>
    `The agent's model gave no token counts with ${count(replies, "reply", "replies")}, so its spend is an estimate, and those conversations have no tokens or cost. A chat stream has counts only with \`stream_options: {include_usage: true}\`.`,
  rescored: (_, { pin }) => `${RESCORED} \`${pin("--rescore")}\` writes that into the baseline.`,
  rescore_edited: ({ cases }, { pin }) =>
    `${count(cases, "case was", "cases were")} edited since the pin. Where only \`expect\` changed, \`${pin("--rescore")}\` takes that in without running the agent.`,
  not_rescored: ({ ids }, { pin }) =>
    `The baseline leaves out ${count(ids.length, "case")} with no recorded conversation: ${named(ids)}. Add ${ids.length === 1 ? "it" : "them"} with \`${pin("--new-cases")}\`.`,
  masked_kept_findings: ({ traces }) =>
    `Masking changed ${count(traces, "pinned conversation")}, so the new rules were not applied there.`,
};
