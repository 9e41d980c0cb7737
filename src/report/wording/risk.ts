import type { FalsePass, GateResult, GroupRisk, MeasuredRisk, Rate } from "../../gate/result.js";
import { count, list } from "../../text/phrases.js";
import { type Block, paragraph, type Section } from "../outline.js";
import { fixed, percent, points } from "./figures.js";

const SOURCES: Record<MeasuredRisk["source"], string> = {
  audit: "this run's audit",
  calibration: "the calibration",
  baseline: "the baseline",
};

const GROUPS = [
  { key: "passed", one: "early pass", many: "early passes" },
  { key: "deferred", one: "deferred trace", many: "deferred traces" },
] as const;

function badAmong(group: GroupRisk, one: string, many: string): string {
  const traces = count(group.let_through, one, many);
  const rate = group.bad_among_let_through;
  if (!rate) return `unknown for ${traces}`;
  const most = Math.min(group.let_through, Math.ceil(rate.upper * group.let_through));
  return `about ${fixed(rate.estimate * group.let_through)} of ${traces} may be bad (at most ${fixed(most)})`;
}

function measured(risk: MeasuredRisk): string {
  const groups = GROUPS.filter(({ key }) => risk[key].let_through > 0);
  if (groups.length === 0) return "no trace was let through without L3.";
  const bad = groups.map(({ key, one, many }) => badAmong(risk[key], one, many));
  const missed = groups.flatMap(({ key }) => {
    const rate = risk[key].let_through_among_bad;
    return rate ? [`${percent(rate.estimate)} were ${key}`] : [];
  });
  const otherRate = missed.length > 0 ? [`of bad traces, ${missed.join(" and ")}`] : [];
  const source = risk.source === "audit" ? " in this run's audit" : ", measured on an earlier agent";
  return `${[...bad, ...otherRate].join("; ")} (${count(risk.verified_traces, "verified trace")}${source}).`;
}

function letThrough(risk: FalsePass): string {
  switch (risk.state) {
    case "verified":
      return "no trace was let through without L3.";
    case "unknown":
      return `unknown for the ${count(risk.let_through, "trace")} let through without L3.`;
    case "measured":
      return measured(risk);
    case "stale":
      return `stale, since ${list(risk.changed)} changed. Before that, ${measured(risk)}`;
  }
}

function missedDrop({ verdict, false_pass: { missed_drop } }: GateResult): string {
  if (missed_drop === null) return "With no comparison, a drop of any size could be missed.";
  if (missed_drop <= 0) return "The interval rules out any drop.";
  if (verdict === "block") return `The drop could be as large as ${points(missed_drop)}.`;
  return `A drop of up to ${points(missed_drop)} could have been missed.`;
}

/** Both questions: how many of the traces let through are bad, and how large a drop could be hiding. */
export function riskLine(result: GateResult): string {
  return `False-pass risk: ${letThrough(result.false_pass)} ${missedDrop(result)}`;
}

function bounded(rate: Rate | null): string {
  if (!rate) return "unknown";
  return `${percent(rate.estimate)} (at most ${percent(rate.upper)}; ${count(rate.cases, "case")})`;
}

function evidence(risk: MeasuredRisk): Block[] {
  const rows = GROUPS.map(({ key, many }) => [
    many,
    fixed(risk[key].let_through),
    bounded(risk[key].bad_among_let_through),
    bounded(risk[key].let_through_among_bad),
  ]);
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

function riskBlocks(risk: FalsePass): Block[] {
  switch (risk.state) {
    case "verified":
      return [];
    case "unknown":
      return [
        paragraph(
          "No verified trace shows how often a bad one gets through. `tiergate pin` measures it, given `verify` in the config.",
        ),
      ];
    case "measured":
      return evidence(risk);
    case "stale":
      return [
        ...evidence(risk),
        paragraph("To renew these figures, run `tiergate pin` or `tiergate calibrate`."),
      ];
  }
}

export function riskDetail({ false_pass }: GateResult): Section {
  return { title: "Behind the false-pass risk", folded: true, blocks: riskBlocks(false_pass) };
}
