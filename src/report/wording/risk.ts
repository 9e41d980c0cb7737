import type { FalsePass, GateResult, MeasuredRisk, Rate, Sight } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { sum } from "../../stats/paired.js";
import { fixed, percent, points } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type Block, paragraph, type Section } from "../outline.js";
import { commandsIn, labelAdvice } from "./commands.js";
import { plantedBlocks, plantedClause } from "./planted.js";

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

/** A bound from an earlier agent is a prediction, and holds only on its condition, so the two are never parted. */
function measured(risk: MeasuredRisk): string {
  const groups = GROUPS.map(({ key }) => risk[key]).filter(({ let_through }) => let_through > 0);
  const known = groups.flatMap(({ let_through: size, bad_among_let_through: rate, bad_at_most }) =>
    rate ? [{ size, likely: rate.estimate * size, most: bad_at_most ?? Math.ceil(rate.upper * size) }] : [],
  );
  const total = (key: keyof (typeof known)[number]): number => sum(known.map((group) => group[key]));
  const all = sum(groups.map(({ let_through }) => let_through));
  if (all === 0) return NONE_LET_THROUGH;
  if (known.length === 0) return `unknown for ${unverified(all)}`;
  const likely = Math.round(total("likely"));
  // Any of those that nothing was measured on could be bad.
  const unmeasured = all - total("size");
  const most = fixed(Math.max(likely, total("most")) + unmeasured);
  const condition =
    risk.source === "audit" ? "by this run's audit" : "if this agent is no worse than the one measured";
  if (likely === 0 || unmeasured > 0) return `up to ${most} of ${unverified(all)} may be bad, ${condition}`;
  return `about ${fixed(likely)} of ${unverified(all)} may be bad (at most ${most}, ${condition})`;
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

/** It is of the primary metric, which need not be the one that a block's headline names. */
export function missedDropSentence({ verdict, false_pass: { missed_drop, catches } }: GateResult): string {
  const allowing =
    catches && catches.share < 0.995
      ? `, given that this stage catches ${percent(catches.share)} of bad conversations`
      : "";
  if (missed_drop === 1 && catches) return `A drop of any size could have been missed${allowing}.`;
  if (missed_drop === null) return "With no comparison, a drop of any size could be missed.";
  if (missed_drop <= 0) return "Overall, any drop is ruled out.";
  if (verdict === "block") return `Overall, the drop could be as large as ${points(missed_drop)}${allowing}.`;
  return `A drop of up to ${points(missed_drop)} could have been missed${allowing}.`;
}

/** Measured false passes come first. Without them, the planted faults say what the checks can see. */
export function riskLine({ verdict, false_pass: risk, patrol, provenance }: RunResult): string {
  const { missed_drop: drop } = risk;
  const size = drop === null || drop === 1 ? "any size" : `up to ${points(drop)}`;
  const canHide = verdict !== "block" && (drop === null || drop > 0);
  const share = risk.catches?.share ?? 1;
  const why = share < 0.9 ? `, since this stage catches ${percent(share)} of bad ones` : "";
  const hidden = `drop of ${size} could have been missed${why}`;
  const planted = plantedClause(risk);
  const isUnknown = risk.state === "unknown" && risk.let_through > 0;
  if (isUnknown && planted) return `False-pass risk: ${planted}.${canHide ? ` A ${hidden}.` : ""}`;
  const first = `False-pass risk: ${letThrough(risk)}${canHide ? `, and a ${hidden}` : ""}.`;
  if (planted) return `${first} ${planted.replace(/^the/, "The")}.`;
  if (!isUnknown || patrol) return first;
  return `${first} To measure what the checks catch, run \`${commandsIn(provenance).pin()}\` on a version that you trust.`;
}

function bounded(rate: Rate | null): string {
  if (!rate) return "unknown";
  return `${percent(rate.estimate)} (at most ${percent(rate.upper)}; ${count(rate.cases, "case")})`;
}

function evidence(risk: MeasuredRisk): Block[] {
  const rows = GROUPS.filter(({ key }) => risk[key].let_through > 0 || risk[key].bad_among_let_through).map(
    ({ key, name }) => [
      name,
      fixed(risk[key].let_through),
      bounded(risk[key].bad_among_let_through),
      bounded(risk[key].let_through_among_bad),
    ],
  );
  const head = ["not verified", "this run", "bad among them", "share of all bad ones"];
  const caveat =
    risk.source === "audit"
      ? ""
      : " They were measured on an earlier agent: the worse this one is, the more of what gets through is bad.";
  const source = `${count(risk.verified_traces, "verified conversation")} in ${RISK_SOURCES[risk.source]}`;
  return [
    { kind: "table", head, align: "lrrr", rows },
    paragraph(`The rates come from ${source}, with 95% upper bounds over cases.${caveat}`),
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
          "The judge is advisory, so what it fails gets through, and these figures may be too low.";
        return [
          ...evidence(risk),
          paragraph(`${cause} Mend the judge, then ${labelAdvice("a new run", commandsIn(provenance))}.`),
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
  return {
    title: "Behind the false-pass risk",
    folded: true,
    blocks: [...blocks, paragraph(missedDropSentence(result))],
  };
}

export const SEE_MORE =
  "Give the cases `expect.calls` or `expect.contains`, add a judge, or let this stage use verification.";

export function catchRate({ share, bad_cases }: Sight): string {
  return `caught ${percent(share)} of the bad conversations that verification found in ${count(bad_cases, "case")} of the baseline`;
}
