// The words for what `doctor` finds. Each finding is a code and its data until it is shown.

import { FEWEST_FOR_STANDING } from "../../domain/agree.js";
import type { Checkup, CheckupData } from "../../domain/checkup.js";
import type { Advice } from "../../domain/planted.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Commands } from "../../text/commands.js";
import { fixed } from "../../text/numbers.js";
import { count, list, named, quoted } from "../../text/phrases.js";
import { wordNotice } from "./notices.js";
import { judgeTried, plantedClause } from "./planted.js";
import { describeSizes, powerNotes } from "./power.js";

type Words = { message: string } & (
  | { level: "ok" | "skipped" }
  | { level: "warning" | "error"; mend: string; advice?: Advice }
);

const ok = (message: string): Words => ({ level: "ok", message });
const skipped = (message: string): Words => ({ level: "skipped", message });
const warning = (message: string, mend: string): Words => ({ level: "warning", message, mend });
const error = (message: string, mend: string): Words => ({ level: "error", message, mend });

const HOW_TO_ANSWER =
  "It gets the case as JSON, and must give its answer or a trace. A command's logging goes to standard error.";
const judge = ({ tier, model }: CheckupData["judge_answers"]): string => `The ${tier} judge, ${model},`;
const pinFix = ({ pin }: Commands, ...flags: string[]): string =>
  `Run \`${pin(...flags)}\` on a version of the agent that you trust.`;
const nameFix = ({ guess }: { guess?: string }): string =>
  guess ? `Did you mean "${guess}"?` : "Fix the name, or define the tool under `tools`.";
const agreement = (kappa: number): string =>
  `The judge's agreement with people is ${fixed(kappa, 2)} (weighted kappa).`;

const WORDS: { [Code in keyof CheckupData]: (data: CheckupData[Code], commands: Commands) => Words } = {
  bad_input: ({ place, problem, fix }) => error(place ? `${place}: ${problem}` : problem, fix),
  notice: ({ notice, page }, commands) => warning(wordNotice(notice, commands), `See docs/${page}.md.`),
  files_sound: ({ cases, tiers }) =>
    ok(`The config and its files are sound: ${count(cases, "case")}, ${tiers.join(" + ")}.`),

  agent_not_run: () => skipped("The agent was not run."),
  agent_answers: ({ id, calls }) => ok(`The agent answers case "${id}", with ${count(calls, "tool call")}.`),
  agent_crashes: ({ id, crash }) => error(`On case "${id}": ${crash}`, HOW_TO_ANSWER),
  agent_silent: ({ id }) => error(`The agent said and did nothing on case "${id}".`, HOW_TO_ANSWER),
  no_such_case: ({ id }) => error(`There is no case ${quoted(id)}.`, "Give --show the id of a case."),
  no_trace_to_show: ({ id, traced }) =>
    error(
      `There is no trace${id === undefined ? "" : ` of case ${quoted(id)}`} to show.`,
      traced.length > 0 ? `The traces are of ${named(traced)}.` : "Record one first.",
    ),
  all_traced: ({ traces, files }) =>
    ok(`Every case has a trace: ${count(traces, "trace")} in ${count(files, "file")}.`),
  not_traced: ({ ids }) =>
    error(
      `${count(ids.length, "case has", "cases have")} no trace: ${list(ids)}.`,
      "Record a trace whose case_id is that id, or remove the case.",
    ),
  calls_seen: ({ calls }) => ok(`${count(calls, "model call")} of the agent came through Tiergate.`),

  user_not_asked: ({ model }) => skipped(`The simulated user, ${model}, was not asked.`),
  user_speaks: ({ model }) => ok(`The simulated user, ${model}, begins a conversation.`),
  user_fails: ({ fault }) => error("The simulated user does not work.", fault),

  judge_not_asked: (who) => skipped(`${judge(who)} was not asked.`),
  judge_answers: (who) => ok(`${judge(who)} answers with valid scores.`),
  judge_fails: ({ cause, detail, ...who }) => error(`${judge(who)} gave no scores (${cause}).`, detail),
  judge_misquotes: (who) =>
    warning(
      `${judge(who)} answers, but quotes what is not in the trace, so its traces are deferred.`,
      "Use a stronger model.",
    ),
  verifier_not_tried: () => skipped("The verifier was not tried."),
  verifier_works: ({ id }) => ok(`L3 works on case "${id}".`),
  verifier_fails: ({ id, cause, detail }) => error(`L3 fails on case "${id}" (${cause}).`, detail),
  anchors_clear: ({ rubric }) => ok(`The anchors of ${rubric} have no vague words.`),
  anchors_vague: ({ dimension, words }) =>
    warning(
      `The anchors of ${dimension} are vague: ${list(
        words.map(({ word, score }) => `"${word}" at ${score}`),
        8,
      )}.`,
      'Say what can be seen or counted in a trace, such as "two or more calls repeat". Then give the rubric a new version.',
    ),
  calibration_current: () => ok("The calibration is current."),
  judge_trusted: ({ kappa }) => ok(agreement(kappa)),
  judge_needs_work: ({ kappa }, { of }) =>
    warning(agreement(kappa), `Fix the anchors where \`${of("agree")}\` lists disagreements.`),
  judge_unmeasured: ({ isStale, traces, cases }, { of }) =>
    warning(
      `The judge ${isStale ? "has changed since it was" : "was never"} checked against people.`,
      traces >= FEWEST_FOR_STANDING.items && cases >= FEWEST_FOR_STANDING.cases
        ? `Run \`${of("agree")}\`.`
        : `That takes blind labels on ${FEWEST_FOR_STANDING.items} traces of ${FEWEST_FOR_STANDING.cases} cases, and there are ${traces} of ${cases}. Label more with \`${of("review", "--blind")}\`.`,
    ),

  tools_known: ({ tools }) => ok(`Every expected call names one of ${count(tools, "known tool")}.`),
  tools_not_checked: () =>
    skipped("Some expected calls were not checked against the tools: define those under `tools`."),
  tool_not_defined: (call) =>
    error(`${call.place} expects a call to "${call.name}", which is not defined.`, nameFix(call)),
  tool_not_seen: (call) =>
    warning(
      `${call.place} expects a call to "${call.name}", which no trace defines or calls.`,
      nameFix(call),
    ),
  glob_names_no_tool: (glob) => warning(`"${glob.name}" in checks.${glob.key} names no tool.`, nameFix(glob)),

  not_planted: (_, { pin }) =>
    skipped(`No faults were planted, so what the checks catch is not known. \`${pin()}\` plants them.`),
  no_weak_case: ({ figures }) => ok(`No case is weak: ${plantedClause(figures, "rules")}.`),
  weak_cases: (found, { pin }) => ({
    level: "warning",
    message: `${count(found.ids.length, "case is", "cases are")} weak (${named(found.ids)}): ${plantedClause(found.figures, "rules")}.`,
    mend: [
      "Give each an `expect` that says what the agent must do.",
      found.hasJudge ? "Until then, only the judge guards them." : "Or add a judge.",
      ...(found.advice
        ? []
        : [`\`${pin()}\` gives one to paste. With \`recordings\` in the config, so does this command.`]),
    ].join(" "),
    advice: found.advice && { cases: found.advice, command: found.canRescore ? pin("--rescore") : pin() },
  }),
  judge_tried: ({ judge }) => ok(judgeTried(judge)),
  has_critical: () => ok("There are critical signals, which reject a trace outright."),
  no_critical_rule: ({ id }) =>
    warning(
      `No rule is critical on case "${id}", so not even a crash is sure to be rejected.`,
      "Remove the `checks.overrides` that turn checks off or make them not critical.",
    ),
  no_critical_dimension: () =>
    warning(
      "No dimension of the rubric is critical, so good style can make up for a wrong result.",
      "Set `critical: true` on what must never fail, such as faithfulness.",
    ),
  coverage_reached: () => ok("Coverage can be reached."),
  rules_unchecked: ({ id, rules }) =>
    warning(
      `${count(rules, "rule")} cannot be checked on the trace of case "${id}", which lowers its coverage.`,
      "Record tokens, cost and time with the traces, or remove those budgets.",
    ),
  coverage_short: ({ stage, reach, needed }) =>
    warning(
      `At ${stage}, coverage reaches ${fixed(reach, 2)} at most, under the ${needed} that a pass needs.`,
      `Lower \`thresholds.coverage\`, or raise \`stages.${stage}.max_tier\`.`,
    ),

  baseline_fits: () => ok("The baseline fits the config and the cases."),
  no_baseline: (_, commands) =>
    warning("There is no baseline yet, so a run has nothing to compare with.", pinFix(commands)),
  baseline_stale: ({ changes }, commands) =>
    error(`The baseline is stale: ${list(changes)}.`, pinFix(commands)),
  not_pinned: ({ ids, why }, commands) =>
    warning(
      `${count(ids.length, "case")} ${why} since the pin cannot be compared: ${list(ids)}.`,
      why === "added" ? pinFix(commands, "--new-cases") : pinFix(commands),
    ),
  other_model: ({ pinned, model }) =>
    warning(
      `The baseline is of ${list(pinned)} and the agent uses ${model}, so its false-pass risk is stale.`,
      "Once the new model has passed the gate, pin again.",
    ),
  enough_trials: ({ stage, power }, commands) => {
    const ways = power.needs ? describeSizes(power.needs, commands) : "";
    const said = `At ${stage}: ${powerNotes(power)[0]}`;
    if (ways) return ok(`${said} For firm verdicts, use ${ways}.`);
    if (power.inconclusive_rate < 0.01) return ok(said);
    return ok(`${said} For fewer inconclusive runs, add cases, or raise stages.${stage}.max_trials.`);
  },

  all_recorded: ({ trials }) => ok(`Each of ${count(trials, "pinned trial")} has its recording.`),
  pinned_without: ({ lacks }, commands) =>
    warning(
      `The baseline was pinned without ${lacks === "calls" ? "the agent's model calls" : lacks}.`,
      pinFix(commands),
    ),
  recordings_lost: ({ notice }, commands) =>
    warning(wordNotice(notice, commands), `Restore them from git. Or: ${pinFix(commands)}`),
  replies_not_stored: ({ trials }) =>
    warning(
      `In ${count(trials, "pinned trial")} a reply repeats a secret, so it was not stored and is never replayed.`,
      "Keep secrets out of the prompts and of the tools' results.",
    ),
};

export function wordCheckup({ check, code, data }: Checkup, commands: Commands): Diagnosis {
  return { check, ...(WORDS[code] as (data: unknown, commands: Commands) => Words)(data, commands) };
}
