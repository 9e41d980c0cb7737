import type { FalsePass, GateResult, GroupRisk, MeasuredRisk, Rate } from "../../domain/result.js";
import { fixed, percent, points } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type Block, paragraph, type Section } from "../outline.js";

const SOURCES: Record<MeasuredRisk["source"], string> = {
  audit: "this run's audit",
  calibration: "the calibration",
  baseline: "the baseline",
};

const NONE_LET_THROUGH = "no trace was let through without L3.";

const GROUPS = [
  { key: "passed", one: "early pass", many: "early passes" },
  { key: "deferred", one: "deferred trace", many: "deferred traces" },
] as const;

/** "about 4 of 100 early passes may be bad (at most 11)". A second group leaves out what the first has said. */
function badAmong(group: GroupRisk, rate: Rate, traces: string, isFirst: boolean): string {
  const likely = Math.round(rate.estimate * group.let_through);
  const most = fixed(Math.max(likely, group.bad_at_most ?? Math.ceil(rate.upper * group.let_through)));
  const verb = isFirst ? " may be bad" : "";
  if (likely === 0) return `up to ${most} of ${traces}${verb}`;
  return `about ${fixed(likely)} of ${traces}${verb} (at most ${most})`;
}

/** The other rate, the share of bad traces let through, is left to `riskDetail`: this line must read at a glance. */
function measured(risk: MeasuredRisk): string {
  const [known, unknown]: [string[], string[]] = [[], []];
  for (const { key, one, many } of GROUPS.filter((group) => risk[group.key].let_through > 0)) {
    const [traces, rate] = [count(risk[key].let_through, one, many), risk[key].bad_among_let_through];
    if (rate) known.push(badAmong(risk[key], rate, traces, known.length === 0));
    else unknown.push(`unknown for ${traces}`);
  }
  const whose =
    risk.source === "audit" ? "in this run's audit" : "of an earlier agent, if this one is no worse";
  const source = `from ${count(risk.verified_traces, "verified trace")} ${whose}`;
  const parts = [...(known.length > 0 ? [`${known.join(" and ")}, ${source}`] : []), ...unknown];
  return parts.length > 0 ? `${parts.join("; ")}.` : NONE_LET_THROUGH;
}

function letThrough(risk: FalsePass): string {
  switch (risk.state) {
    case "verified":
      return NONE_LET_THROUGH;
    case "unknown":
      if (risk.let_through === 0) return NONE_LET_THROUGH;
      return `unknown for the ${count(risk.let_through, "trace")} let through without L3.`;
    case "measured":
      return measured(risk);
    case "stale":
      return `stale, since ${list(risk.changed)} changed after it was measured.`;
  }
}

/** It is of the primary metric, which need not be the one that a block's headline names. */
export function missedDropSentence({ verdict, false_pass: { missed_drop, catches } }: GateResult): string {
  const allowing =
    catches && catches.share < 0.995
      ? `, given that this stage catches ${percent(catches.share)} of bad traces`
      : "";
  if (missed_drop === 1 && catches) return `A drop of any size could have been missed${allowing}.`;
  if (missed_drop === null) return "With no comparison, a drop of any size could be missed.";
  if (missed_drop <= 0) return "Overall, the interval rules out any drop.";
  if (verdict === "block") return `Overall, the drop could be as large as ${points(missed_drop)}${allowing}.`;
  return `A drop of up to ${points(missed_drop)} could have been missed${allowing}.`;
}

/** Both questions: how many of the traces let through are bad, and how large a drop could be hiding. */
export function riskLine(result: GateResult): string {
  return `False-pass risk: ${letThrough(result.false_pass)} ${missedDropSentence(result)}`;
}

function bounded(rate: Rate | null): string {
  if (!rate) return "unknown";
  return `${percent(rate.estimate)} (at most ${percent(rate.upper)}; ${count(rate.cases, "case")})`;
}

function evidence(risk: MeasuredRisk): Block[] {
  const rows = GROUPS.filter(({ key }) => risk[key].let_through > 0 || risk[key].bad_among_let_through).map(
    ({ key, many }) => [
      many,
      fixed(risk[key].let_through),
      bounded(risk[key].bad_among_let_through),
      bounded(risk[key].let_through_among_bad),
    ],
  );
  const head = ["let through", "this run", "bad among them", "share of all bad traces"];
  const caveat =
    risk.source === "audit"
      ? ""
      : " They were measured on an earlier agent: the worse this one is, the more of what gets through is bad.";
  const source = `${count(risk.verified_traces, "verified trace")} in ${SOURCES[risk.source]}`;
  return [
    { kind: "table", head, align: "lrrr", rows },
    paragraph(`The rates come from ${source}, with 95% upper bounds over cases.${caveat}`),
  ];
}

function riskBlocks({ false_pass: risk, patrol }: GateResult): Block[] {
  switch (risk.state) {
    case "verified":
      return [];
    case "unknown": {
      const how = patrol ? "`stages.patrol.audit`" : "`tiergate pin`";
      const gap = "No verified trace shows how often a bad one gets through.";
      return [paragraph(`${gap} ${how} measures it, given \`verify\` in the config.`)];
    }
    case "measured":
      return evidence(risk);
    case "stale":
      return [
        ...evidence(risk),
        paragraph("To renew these figures, run `tiergate pin` or `tiergate calibrate`."),
      ];
  }
}

export function riskDetail(result: GateResult): Section {
  return { title: "Behind the false-pass risk", folded: true, blocks: riskBlocks(result) };
}
