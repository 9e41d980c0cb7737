import type { FalsePass, GroupRisk, MeasuredRisk, Sight } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { sum } from "../../stats/paired.js";
import { fixed, percent } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type Block, paragraph, type Section, table } from "../outline.js";
import { commandsIn, labelAdvice } from "./commands.js";
import { plantedBlocks, plantedClause } from "./planted.js";
import { sentence } from "./verdict.js";

export const RISK_SOURCES: Record<MeasuredRisk["source"], string> = {
  audit: "this run's audit",
  calibration: "the calibration",
  baseline: "the baseline",
  labels: "people's labels",
};

const NONE_LET_THROUGH = "no conversation got through unverified";

const GROUPS = [
  { key: "passed", name: "passed by the rules or the judge" },
  { key: "deferred", name: "neither passed nor rejected" },
] as const;

function unverified(traces: number): string {
  return `the ${count(traces, "conversation")} that got through unverified`;
}

/** How many of a group are bad. Where nothing was measured, any of them could be. */
function badIn({ let_through: size, bad_among_let_through: rate, bad_at_most }: GroupRisk): {
  likely?: number;
  most: number;
} {
  if (!rate) return { most: size };
  const likely = Math.round(rate.estimate * size);
  return { likely, most: Math.max(likely, bad_at_most ?? Math.ceil(rate.upper * size)) };
}

/** A bound from an earlier agent is a prediction, and holds only on its condition, so the two are never parted. */
function measured(risk: MeasuredRisk): string {
  const groups = GROUPS.map(({ key }) => risk[key]).filter(({ let_through }) => let_through > 0);
  if (groups.length === 0) return NONE_LET_THROUGH;
  const all = unverified(sum(groups.map(({ let_through }) => let_through)));
  const bad = groups.map(badIn);
  const known = bad.flatMap(({ likely }) => likely ?? []);
  if (known.length === 0) return `unknown for ${all}`;
  const most = fixed(sum(bad.map((each) => each.most)));
  const condition =
    risk.source === "audit" ? "by this run's audit" : "if this agent is no worse than the one measured";
  if (sum(known) === 0 || known.length < bad.length)
    return `up to ${most} of ${all} may be bad, ${condition}`;
  return `about ${fixed(sum(known))} of ${all} may be bad (at most ${most}, ${condition})`;
}

function letThrough(risk: FalsePass): string {
  switch (risk.state) {
    case "verified":
      return NONE_LET_THROUGH;
    case "unknown":
      return risk.let_through === 0 ? NONE_LET_THROUGH : `unknown for ${unverified(risk.let_through)}`;
    case "measured":
      return measured(risk);
    case "stale":
      return `out of date, since ${list(risk.changed)} changed after it was measured`;
  }
}

/** Measured false passes come first. Without them, the planted faults say what the checks can see. */
export function riskLine({ false_pass: risk, patrol, provenance }: RunResult): string {
  const planted = plantedClause(risk);
  const isUnknown = risk.state === "unknown" && risk.let_through > 0;
  if (isUnknown && planted) return `False-pass risk: ${planted}.`;
  const first = `False-pass risk: ${letThrough(risk)}.`;
  if (planted) return `${first} ${sentence(planted)}`;
  if (!isUnknown || patrol) return first;
  return `${first} To measure what the checks catch, run \`${commandsIn(provenance).pin()}\` on a version that you trust.`;
}

/** The table splits the first screen's own counts, and gives no second bound on them. */
function evidence(risk: MeasuredRisk): Block[] {
  const rows = GROUPS.filter(({ key }) => risk[key].let_through > 0).map(({ key, name }) => {
    const { let_through, let_through_among_bad: missed } = risk[key];
    const { likely, most } = badIn(risk[key]);
    const figures = [let_through, likely, most].map((each) => (each === undefined ? "unknown" : fixed(each)));
    return [name, ...figures, missed ? percent(missed.estimate) : "unknown"];
  });
  const head = ["not verified", "in this run", "likely bad", "at most", "of all bad ones, this lets through"];
  const caveat =
    risk.source === "audit"
      ? ""
      : " Those were an earlier agent's: the worse this one is, the more of what gets through is bad.";
  const source = `${count(risk.verified_traces, "verified conversation")} in ${RISK_SOURCES[risk.source]}`;
  return [
    ...(rows.length > 0 ? [table(head, "lrrrr", rows)] : []),
    paragraph(`The figures come from ${source}, and "at most" is a 95% bound.${caveat}`),
  ];
}

function riskBlocks(result: RunResult): Block[] {
  const { false_pass: risk, patrol, provenance } = result;
  switch (risk.state) {
    case "verified":
      return [];
    case "unknown": {
      const gap = "No verified conversation shows how often a bad one gets through.";
      const run = result.stage === "push" ? "a pull request's run" : "this run";
      const byPeople = `${labelAdvice(run, commandsIn(provenance))}, and commit the labels`;
      const byVerifier = patrol ? "set `stages.patrol.audit`" : `run \`${provenance.pin_command}\``;
      return [
        paragraph(`${gap} To measure it, ${byPeople}. Or add \`verify\` to the config, and ${byVerifier}.`),
      ];
    }
    case "measured":
      return evidence(risk);
    case "stale": {
      if (result.judge_standing?.state === "unusable") {
        const cause =
          "The judge is advisory, so conversations that it rates as bad get through, and these figures may be too low.";
        return [
          ...evidence(risk),
          paragraph(`${cause} Fix the judge, then ${labelAdvice("a new run", commandsIn(provenance))}.`),
        ];
      }
      const renew =
        risk.source === "calibration" ? commandsIn(provenance).of("calibrate") : provenance.pin_command;
      return [...evidence(risk), paragraph(`To renew these figures, run \`${renew}\`.`)];
    }
  }
}

export function riskDetail(result: RunResult): Section {
  const { false_pass: risk } = result;
  const blocks =
    risk.state === "unknown"
      ? [...plantedBlocks(risk), ...riskBlocks(result)]
      : [...riskBlocks(result), ...plantedBlocks(risk)];
  return { title: "Behind the false-pass risk", folded: true, blocks };
}

export const SEE_MORE =
  "Give the cases `expect.calls` or `expect.contains`, add a judge, or let this stage use verification.";

export function catchRate({ share, bad_cases }: Sight): string {
  return `caught ${percent(share)} of the bad conversations that verification found in ${count(bad_cases, "case")} of the baseline`;
}
