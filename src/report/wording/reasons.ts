// The gate's reasons in words: what happened, and what to do about it.

import type { BrokenCases, Floor, GateReason, Sizes } from "../../domain/gate.js";
import { type ChangedMetric, type Metric, type MetricSpec, spansZero, TINY } from "../../domain/metric.js";
import type { GateResult, Reason, Sight } from "../../domain/result.js";
import type { HardError } from "../../domain/signal.js";
import type { Commands } from "../../text/commands.js";
import { amount, apart, percent, points } from "../../text/numbers.js";
import { count, list, named, nearest, quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { caseFlags } from "./commands.js";
import { describeChange, describeLevels } from "./figures.js";
import { OUTSIDE_WORDING } from "./outside-reasons.js";
import { describeSizes } from "./power.js";
import { catchRate, SEE_MORE } from "./risk.js";
import { behaviourWords, isBehaviour } from "./usual.js";

/** Advice must fit what was compared. A table has no config and no `pin`, and production has no cases. */
export interface Voice {
  source: "run" | "tables" | "patrol";
  /** The pull request changed the gate's settings, and may have pinned this version already. */
  awaitsApproval: boolean;
  /** What the pass rate counts. */
  rateOf: GateResult["rate_of"];
  /** What the conversations that the primary metric counts have done. */
  rate: string;
  commands: Commands;
  /** The cases that are rejected now, and never were in the baseline. */
  broken: string[];
  /** What only a run knows. */
  run?: {
    /** The user's own checks. */
    scores: string[];
    hasJudge: boolean;
    /** The main cause is something that the cases expect, so an intended change starts with editing them. */
    failsExpectation: boolean;
  };
}

/** `message` is lower case with no full stop, and `next` is a sentence. */
type Words = [message: string, next: string];
type Wording = { [Code in GateReason["code"]]: (found: GateReason & { code: Code }, voice: Voice) => Words };

const NOTHING = "Nothing to do.";
const LONGEST_CAUSE = 400;
const MISQUOTED =
  "The judge quoted what is not in the conversation, twice, so its scores prove nothing. Use a stronger judge, or add `verify`.";
const NOT_SET_UP =
  "The agent failed on every case, and the check has_output says how. If it could not start, check that its packages are installed and its keys are set here.";
const HARD_ERROR_WORDS: Record<HardError, string> = {
  has_output: "crashed, was cut short or gave no output",
  known_tools: "called an unknown tool",
  valid_arguments: "called a tool with invalid arguments",
  forbidden_tools: "called a forbidden tool",
  forbidden_text: "wrote forbidden text",
};

/** How to make this version the baseline. */
export function pinAdvice({ source, awaitsApproval, commands }: Voice, ...flags: string[]): string {
  if (source === "tables") return "make the candidate the base";
  return awaitsApproval
    ? "have this pull request approved, so that its own baseline counts"
    : `run \`${commands.pinThisVersion(...flags)}\``;
}

function firstPin({ commands }: Voice): string {
  return `Run \`${commands.pinThisVersion()}\` on a version that you trust, and commit the baseline.`;
}

/** The average may have held while a few cases broke, so then the cases are the news. */
function brokenCases({ kind, name }: ChangedMetric, { ids, pinned, now }: BrokenCases): string {
  const [which, they] =
    ids.length === 1 ? [`the case ${named(ids)}`, "it"] : [`${ids.length} cases (${named(ids)})`, "they"];
  const check = kind === "check" ? ` the check ${quoted(name)} in` : "";
  return `${which} broke: ${they} failed${check} ${now.failed} of ${count(now.trials, "trial")}, and ${pinned.failed} of ${pinned.trials} in the baseline`;
}

export function rejectedClause(cases: number): string {
  return `${count(cases, "case")} that could not be compared ${cases === 1 ? "is" : "are"} rejected`;
}

/** A pass says that the rate rose or fell only where that is significant. */
function steadyRate(metric: ChangedMetric, isSignificantDrop: boolean): string {
  const { delta, reading } = metric.comparison;
  if (isSignificantDrop) return `${describeChange(metric)}, which min_drop allows`;
  if (reading === "better" || Math.abs(delta) < TINY) return describeChange(metric);
  return `${describeLevels(metric)}, which is no significant change`;
}

/** It gives no count: the list of worse cases has the one that readers see. */
function dropAdvice({ kind, name }: Metric, better: MetricSpec["better"], { source, run }: Voice): string {
  if (source === "patrol") {
    const failed = `${kind === "passed" ? "not passed" : "rejected"}${kind === "scenario" ? " in that scenario" : ""}`;
    return `Read the conversations that were ${failed}, and look for what changed in production: a release, a model, a tool or the requests.`;
  }
  const cases = "the cases that got worse";
  if (kind === "answered")
    return `Find why the agent ends with no answer, with one such as "None", or on a call with no result, in ${cases}.`;
  if (kind === "handover") return `Find why the agent gives up in ${cases}.`;
  if (kind === "passed") return `Read why the judge no longer passes ${cases}.`;
  if (kind === "scenario") return `Look at what changed for ${quoted(name)}, starting with ${cases} there.`;
  if (kind === "check") return `Read what the check ${quoted(name)} found in ${cases}.`;
  if (kind !== "dimension") return `Read what failed in ${cases}.`;
  if (run?.scores.includes(name)) return `Find why the check ${quoted(name)} gives lower scores in ${cases}.`;
  if (source === "run") return `Read the judge's quotes on ${quoted(name)} in ${cases}.`;
  return `Look at ${quoted(name)} in ${cases}${better === "lower" ? "" : ", or name it in --lower-is-better"}.`;
}

/** The size of a regression set is its owner's business, and `pin` and `doctor` give the one figure for it. */
function settleAdvice(sizes: Sizes | undefined, { source, commands }: Voice): string {
  if (!sizes) return "Watch the next run. If this happens often, raise patrol.sample or gate.margin.";
  if (source === "run")
    return `The test set is too small for a firm verdict. \`${commands.of("doctor", "--offline")}\` tells its owner how to change that.`;
  const ways = describeSizes(sizes, undefined);
  return ways
    ? `To settle it, use ${ways}; or widen --margin.`
    : "No practical number of trials settles it: widen --margin.";
}

function givenSight(sight: Sight): string {
  return sight.by_comparison
    ? ", because this stage sees most bad conversations only by comparing them with the baseline"
    : `, given that this stage ${catchRate(sight)}`;
}

function floorSubject({ of, name }: Floor, { rateOf }: Voice): string {
  if (of === "dimension") return name as string;
  const rate = rateOf === "passed" ? "the pass rate" : "the share not rejected";
  return name === undefined ? rate : `${rate} in scenario ${quoted(name)}`;
}

const floorValue = ({ of, least }: Floor): string => (of === "dimension" ? String(least) : percent(least));

const WORDING: Wording = {
  ...OUTSIDE_WORDING,
  never: ({ check, cases }) => [
    `the check ${quoted(check)}, which must never fail, failed in ${count(cases.length, "case")} (${named(cases)})`,
    `Read what the check ${quoted(check)} found, and fix the agent. If one failure should not block, take it out of gate.never.`,
  ],
  unsettled: ({ metric, cases }, { rate }) => [
    metric
      ? `the run ended before it could tell a drop from chance: ${describeLevels(metric, rate)}`
      : `the run ended before the confirming trials of ${named(cases)}`,
    "Raise the cap that ended it, or the stage's max_extra_runs, and run again.",
  ],
  cannot_see: ({ sight }) => [`this stage cannot rule out a drop, because it ${catchRate(sight)}`, SEE_MORE],
  too_few_compared: ({ lost, pinned, margin }, voice) => [
    `${lost} of ${count(pinned, "pinned case")} were edited or removed, so a drop of ${points(margin)} cannot be ruled out`,
    `To compare the cases as they are now, ${pinAdvice(voice)}.`,
  ],
  unpinned_failures: ({ cases, isAnyEdited }, voice) => [
    `${count(cases.length, `${isAnyEdited ? "new or edited" : "new"} case`)} (${named(cases)}) failed, with no pinned trials to compare with`,
    `Read what failed. If you accept those failures for now, ${pinAdvice(voice, ...(isAnyEdited ? [] : ["--new-cases"]))}.`,
  ],
  significant_drop: ({ metric, better, isMeanWorse, broken, cases }, voice) =>
    isBehaviour(metric)
      ? behaviourWords(
          { metric, isMeanWorse, broken, cases, rejected: voice.broken },
          pinAdvice(voice, ...caseFlags(cases)),
        )
      : [
          [isMeanWorse && describeChange(metric, voice.rate), broken && brokenCases(metric, broken)]
            .filter(Boolean)
            .join(", and "),
          dropAdvice(metric, better, voice),
        ],
  drop_not_ruled_out: ({ metric, margin, sizes, sight, failsCheck }, voice) => {
    const cases = count(metric.cases, voice.source === "patrol" ? "conversation" : "case");
    const levels = describeLevels(metric, voice.rate);
    if (!failsCheck) {
      const read =
        voice.source === "run"
          ? "Read any case that failed, and check that your change is not the cause. "
          : "";
      const seesLittle = sight && (sight.by_comparison || sight.share < 0.5);
      return [
        `${levels}, but ${cases} cannot rule out a drop of ${points(margin)}${sight ? givenSight(sight) : ""}`,
        read + (seesLittle ? SEE_MORE : settleAdvice(sizes, voice)),
      ];
    }
    return [
      `${levels}: too large a drop to let through, though ${cases} cannot prove it`,
      `Read what failed in the cases that got worse, and fix it. ${settleAdvice(sizes, voice)}`,
    ];
  },
  no_drop: ({ metric, significant, rejected, rulesOnly }) => {
    const change = (rulesOnly ? "with the rules alone, " : "") + steadyRate(metric, significant);
    return rejected > 0
      ? [`${change}, but ${rejectedClause(rejected)}`, "Read what failed in the new and edited cases."]
      : [change, NOTHING];
  },
  must_pass: ({ cases }) => [
    `must_pass ${cases.length === 1 ? `case ${named(cases)} was` : `cases ${named(cases)} were`} rejected`,
    "Read what failed, and fix the agent. If the case is at fault, correct or quarantine it.",
  ],
  hard_error: ({ check, items, cases, everyCaseCrashed }, voice) => [
    `the agent ${HARD_ERROR_WORDS[check]}${items ? `, ${list(items, 3)},` : ""} in ${count(cases.length, "case")} (${named(cases)}), which the baseline never did`,
    everyCaseCrashed
      ? NOT_SET_UP
      : `Read what the check ${quoted(check)} found, and fix the agent. If this is intended, ${pinAdvice(voice)}.`,
  ],
  corrected_checks: ({ checks }, { source, commands }) => [
    `${list(checks.map(quoted))} ${checks.length === 1 ? "fails" : "fail"} more often, but Tiergate has corrected ${checks.length === 1 ? "that check" : "those checks"} since the ${source === "tables" ? "base was run" : "baseline was pinned"}, so the agent may not be the cause`,
    source === "tables"
      ? "Run both sides with this release."
      : `Pin again: run \`${commands.pinThisVersion()}\` on a version that you trust, and commit the baseline.`,
  ],
  no_cases: ({ quarantined }) =>
    quarantined
      ? ["every case is quarantined", "End a quarantine, or add cases."]
      : ["there are no cases", "Add cases to the set."],
  missing_trace: ({ cases, total, place }, { source }) => {
    const where = place ? ` (${cases.length > 1 ? "the first " : ""}at ${place})` : "";
    const lack = `${cases.length === 1 ? "has" : "have"} no ${source === "tables" ? "row in the candidate" : "recorded conversation"}`;
    return [
      `${cases.length} of ${count(total, "case")} ${lack}: ${named(cases)}${where}`,
      source === "tables"
        ? "Add the rows, or pass --allow-missing to compare only the cases that both tables have."
        : "Record a conversation for every case, with the case's id as its case_id, or take the case out of the set.",
    ];
  },
  errors: ({ errors, traces, unproven, example, causes }, { run }) => {
    const cause = example.error ?? (example.doubt ? MISQUOTED : "No cause was recorded.");
    const others = causes > 1 ? ` (and ${count(causes - 1, "other cause")})` : "";
    const which = unproven.length > 0 ? `, among them must_pass ${named(unproven)}` : "";
    return [
      `${traces - errors} of ${traces} ${run?.hasJudge === false ? "evaluated" : "judged"}, and ${count(errors, "conversation")} could not be${which}: ${cut(cause, LONGEST_CAUSE).replace(/\.$/, "")}${others}`,
      "Fix that and run again. An error says nothing about the agent.",
    ];
  },
  no_baseline: ({ path }, voice) =>
    path === undefined
      ? ["there is no baseline", `${firstPin(voice)} Or set gate.floors.`]
      : [
          `there is no baseline at ${path}`,
          `Check the path, or write it with \`${voice.commands.pinThisVersion()}\`.`,
        ],
  incomparable_baseline: ({ differences, canRescore, needsVersion }, voice) => {
    if (!differences) return ["the baseline cannot be compared", firstPin(voice)];
    const pin = canRescore
      ? `\`${voice.commands.pin("--rescore")}\`, which evaluates the pinned conversations again`
      : `\`${voice.commands.pinThisVersion()}\` on a version of the agent that you trust`;
    return [
      `the baseline cannot be compared with this run: ${list(differences)}`,
      needsVersion ? `Give the rubric a new version, then run ${pin}.` : `Run ${pin}, or undo the change.`,
    ];
  },
  nothing_compared: ({ compared, total }, voice) =>
    voice.source === "patrol"
      ? [
          `only ${compared} of ${count(total, "conversation")} are in scenarios that the history has`,
          "Check that patrol.scenario_field names a field with a few values that stay the same from day to day.",
        ]
      : [
          "no case can be compared: each is new or has changed",
          voice.source === "tables" ? "Give both tables the same case ids." : firstPin(voice),
        ],
  baseline_all_rejected: (_, voice) =>
    voice.source === "patrol"
      ? [
          "every conversation of the history is rejected, so no drop could show",
          "Check that the checks fit production's conversations.",
        ]
      : [
          "every conversation of the baseline is rejected, so no drop could show",
          voice.source === "tables"
            ? "Check the base's pass column."
            : `Check the cases and the checks. ${firstPin(voice)}`,
        ],
  short_history: ({ found, needed, restart }) => {
    const message = `the history has ${found} of the ${count(needed, "earlier run")} that a comparison needs`;
    if (!restart) return [message, "Keep the history file between runs."];
    return [
      `${message}: ${list(restart.changed)} changed, which rules out ${count(restart.runs, "older run")}`,
      "Until there are enough, no drop can block. Set gate.floors to cover that time. If the change was yours and no upgrade, you can also undo it.",
    ];
  },
  floor_met: ({ floor, low }, voice) => [
    `${floorSubject(floor, voice)} is ${floor.of === "dimension" ? amount(low) : percent(low)}, which meets its floor of ${floorValue(floor)}`,
    NOTHING,
  ],
  floor_unchecked: ({ floor, low, high }, voice) => [
    `${floorSubject(floor, voice)} is between ${percent(low)} and ${percent(high)}, around its floor of ${floorValue(floor)}`,
    "Run again, so that every case is evaluated.",
  ],
  floor: ({ floor, low, high }, voice) => [
    `${floorSubject(floor, voice)} is ${high > low ? "at most " : ""}${apart(high, floor.least, floor.of !== "dimension")}, under its floor of ${floorValue(floor)}`,
    `Fix the cases that fall short, or lower gate.floors.${floor.name === undefined ? "pass_rate" : `${floor.of}s.${floor.name}`}.`,
  ],
  unknown_floor: ({ floor: { of, name }, known }) => {
    const guess = nearest(name, known);
    return [
      `there is a floor for ${quoted(name)}, and no such ${of}`,
      guess ? `Did you mean ${quoted(guess)}?` : `Remove it from gate.floors.${of}s.`,
    ];
  },
  limit: ({ name, key, most, level, metric }) => [
    key === "max"
      ? `the mean of ${name} is ${apart(level, most, false)} per conversation, over its limit of ${most}`
      : `${describeChange(metric as ChangedMetric)}, by more than its limit of ${percent(most)}`,
    `Look for needless steps in the most costly conversations, or raise gate.limits.${name}.${key}.`,
  ],
  p95_limit: ({ name, most, level, pinned }) => [
    pinned === undefined
      ? `the 95th percentile of ${name} is ${apart(level, most, false)}, over its limit of ${most}`
      : `the 95th percentile of ${name} rose from ${amount(pinned)} to ${amount(level)}, by more than its limit of ${percent(most)}`,
    `Look for needless steps in the cases with the most ${name}, or raise gate.limits.${name}.max_p95${pinned === undefined ? "" : "_rise"}.`,
  ],
  limit_unchecked: ({ name, lacking }, voice) =>
    lacking === "run"
      ? [
          `there is a limit on ${name}, which the agent does not report in most cases`,
          `Have the agent report it, or remove gate.limits.${name}.`,
        ]
      : [
          `there is a limit on the rise in ${name}, and the baseline has no ${name} to compare with`,
          `To add it to the baseline, ${pinAdvice(voice)}. Or remove gate.limits.${name}.max_rise.`,
        ],
  false_pass_unknown: ({ stale }, voice) => [
    `the false-pass risk has a limit, and is ${stale.length > 0 ? `out of date, since ${list(stale)} changed` : "unknown"}`,
    `Configure \`verify\`, then set the stage's \`audit\`${voice.source === "run" ? ` or ${pinAdvice(voice)}` : ""}.`,
  ],
  false_pass_limit: ({ rate: { upper, estimate }, most }, { commands }) => [
    `over many runs, the false-pass rate may be as high as ${apart(upper, most, true)}, which is over its limit of ${percent(most)}`,
    estimate > most
      ? `Run \`${commands.of("calibrate")}\` for a stricter threshold, or add a check for the failures that get through.`
      : "Verify more cases to narrow the bound: raise the stage's `audit`, or add cases and pin again.",
  ],
  shard: ({ shard }, { commands }) => [
    `shard ${shard.index} of ${shard.count} was evaluated, and has no verdict of its own`,
    `Once the folders of all the shards are side by side, run \`${commands.of("merge", commands.shards)}\`.`,
  ],
};

/** Under this p-value, a drop is beyond doubt even after allowing for every metric and every look. */
const BEYOND_DOUBT = 1e-5;

/** How sure a block is. */
function certaintyOf(found: GateReason, { source }: Voice): string | undefined {
  if (found.code === "must_pass" || found.code === "never" || found.code === "hard_error")
    return "This rule does not allow for chance: one such case is enough to block.";
  if (found.code === "floor") return "A floor does not allow for chance: any figure under it blocks.";
  if (found.code === "slow_fall") return "This is unlikely to be chance.";
  if (found.code !== "significant_drop") return undefined;
  const { p, interval } = found.metric.comparison;
  const sure = (p ?? 1) < BEYOND_DOUBT ? "This is almost surely not chance" : "This is unlikely to be chance";
  // The exact test can prove a drop whose interval in the table reaches zero, and the two must not seem to disagree.
  const how =
    found.isMeanWorse && spansZero(interval)
      ? `, as comparing each ${source === "patrol" ? "scenario" : "case"} with itself shows`
      : "";
  return `${sure}${how}: an unchanged agent is blocked in at most ${percent(found.alpha)} of runs.`;
}

export function wordReason(found: GateReason, voice: Voice): Reason {
  const [message, next] = (WORDING[found.code] as (found: GateReason, voice: Voice) => Words)(found, voice);
  return {
    verdict: found.verdict,
    code: found.code,
    message,
    certainty: certaintyOf(found, voice),
    next,
    cases: found.cases,
  };
}
