// What a run says of the traces that it read, left out or reused.

import type { TraceNotices } from "../../domain/notice.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { UNREAD_WORDS } from "../../text/unread.js";
import type { NoticeWords } from "./commands.js";

export const TRACE_WORDS: NoticeWords<TraceNotices> = {
  unread: ({ kind, traces, names, case_id, place }, { of }) => {
    const [has, fix] = UNREAD_WORDS[kind];
    const which = names.length > 0 ? ` (${named(names)})` : "";
    const where = `case ${quoted(case_id)}${place ? ` at ${place}` : ""}`;
    return `${count(traces, "trace has", "traces have")} ${has}${which}, such as ${where}. ${fix} \`${of("doctor", `--show=${case_id}`)}\` shows that trace as it was read.`;
  },
  copied_files: ({ copies, file, of }) =>
    `${count(copies, "file of traces is a copy", "files of traces are copies")} of another, and did not count again: ${file} holds the same as ${of}. If they are separate runs of the agent, give each run's traces their own "trial".`,
  cut_line: ({ place }) =>
    `${place} is left out: the file ends in the middle of that line, as a log being written may.`,
  no_scenario_field: ({ field, fields }) =>
    `No production trace has a name in "${field}", which is patrol.scenario_field, so all count as one scenario.${fields.length > 0 ? ` Their fields are ${list(fields, 10)}.` : ""}`,
  stray_traces: ({ ids }) =>
    `The conversations of ${count(ids.length, "case")} that the regression set does not have were left out: ${list(ids)}. Add those cases, or check agent.case_id.`,
  trials_not_used: () =>
    "--trials has no effect on recorded traces: every trace in the files counts as one trial. For more trials, record more traces of each case.",
  later_trials: ({ trials }) =>
    `${count(trials, "confirming or further trial")} of a saved run would bias the test, and so did not count. To judge a run again with them, use --resume.`,
  masked_traces: ({ traces }) =>
    `${count(traces, "saved conversation")} had a secret masked, so the checks saw \`***\` in place of what the agent said. Set the variables of the run that saved them, or run the agent again.`,
  reused_trials: ({ trials, by }) => {
    if (by === "shell")
      return `${count(trials, "trial was", "trials were")} reused from an earlier run of the same code and settings.`;
    return by === "files"
      ? `${count(trials, "conversation")} came from an earlier run on the same files. If the agent changed in another way, such as in its variables or on a server, run it again without --resume.`
      : `${count(trials, "trial")} came from a pin of the same files that did not finish. If the agent has changed in another way since, pin again with --no-resume.`;
  },
  said: ({ sentence }) => sentence,
  not_resumed: ({ why }) =>
    `${why === "changed" ? "The agent's files or its model have changed since" : "Nothing says which files the agent had when"} the earlier trials were saved, so they were run again.`,
};
