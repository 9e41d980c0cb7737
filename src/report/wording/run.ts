import type { Cost, Spend } from "../../domain/cost.js";
import type { JudgeStanding, Provenance, RunResult } from "../../domain/run.js";
import { confirmingTrials } from "../../domain/run.js";
import type { Tier } from "../../domain/signal.js";
import { sum } from "../../stats/paired.js";
import { dollars, fixed } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type Block, bullets, joined, type Line, paragraph, type TableBlock, verbatim } from "../outline.js";
import { commandsIn, labelAdvice } from "./commands.js";

export const TIER_NAMES: Record<Tier, string> = { L1: "L1 rules", L2: "L2 judge", L3: "L3 verification" };

function standingWords(standing: JudgeStanding, source: Provenance): string {
  const commands = commandsIn(source);
  const kappa = "kappa" in standing ? `kappa ${fixed(standing.kappa, 2)}` : "";
  switch (standing.state) {
    case "trusted":
      return `is trusted: it agrees with people's labels (${kappa}).`;
    case "needs_work":
      return `agrees only in part with people's labels (${kappa}). Make the rubric clearer where \`${commands.of("agree")}\` shows disagreement.`;
    case "unusable":
      return `is unusable (${kappa} against people's labels), so it is only advisory.`;
    case "stale":
      return `or its rubric changed after it was checked against people. To check it again, ${labelAdvice("a new run", commands)}.`;
    case "never_checked":
      return `was never checked against people. To check it, ${labelAdvice("this run", commands)}, and commit the labels.`;
  }
}

export function standingBlocks({ judge_standing: standing, provenance: source }: RunResult): Block[] {
  const { judge_model } = source;
  if (standing === null) return [];
  const name = judge_model === null ? [] : [verbatim(judge_model), " "];
  return [paragraph("The judge ", ...name, standingWords(standing, source))];
}

export const TIERS_EXPLAINED =
  "Each conversation goes to the rules (L1), then the judge (L2), then verification (L3), until one of them passes or rejects it. Deferred means that a tier did neither.";

export function funnelTable({ funnel }: Pick<RunResult, "funnel">): TableBlock {
  return {
    kind: "table",
    head: ["tier", "conversations", "passed", "rejected", "deferred", "errors"],
    align: "lrrrrr",
    rows: funnel.map((row) => [
      TIER_NAMES[row.tier],
      ...[row.entered, row.pass, row.reject, row.defer, row.error].map((traces) => fixed(traces)),
    ]),
  };
}

/** Says why the tiers saw more traces than the verdict counts, where they did. */
export function confirming(result: RunResult): Block[] {
  return confirmingTrials(result) > 0 ? [paragraph("Confirming trials are counted here too.")] : [];
}

const SPENDERS = {
  agent: "The agent's model",
  user: "The simulated user",
  L2: "The judge",
  L3: "The verifying judge",
} as const;

function spendLine(tier: keyof typeof SPENDERS, spend: Spend): string {
  const retries = spend.retries > 0 ? ` (${count(spend.retries, "retry", "retries")})` : "";
  const tokens = `${fixed(spend.input_tokens)} tokens in and ${fixed(spend.output_tokens)} out`;
  const price = spend.usd === null ? "" : `, ${dollars(spend.usd)}`;
  const [who, kind] = [SPENDERS[tier], tier === "agent" || tier === "user" ? "replayed" : "cached"];
  const cached = count(spend.cached, `${kind} reply`, `${kind} replies`);
  return `${who}: ${count(spend.requests, "request")}${retries}, ${cached}, ${tokens}${price}.`;
}

function savingLines({ judgements, verifications, usd }: Cost["saving"]): string[] {
  const spared = [
    ...(judgements > 0 ? [count(judgements, "judgement")] : []),
    ...(verifications > 0 ? [count(verifications, "verification")] : []),
  ];
  if (spared.length === 0) return [];
  return [
    `Compared with a full evaluation, this run saved ${list(spared)}${usd ? `, about ${dollars(usd)}` : ""}.`,
  ];
}

type Spent = Pick<RunResult, "cost"> & Partial<Pick<RunResult, "metrics">>;

/** What the agent and the judges spent together: "$0.68", or tokens where there are no prices. Undefined if nothing. */
export function totalSpend({ cost, metrics = [] }: Spent): string | undefined {
  const parts = [cost.agent, cost.user, cost.L2, cost.L3].flatMap((spend) =>
    spend ? [{ usd: spend.usd, tokens: spend.input_tokens + spend.output_tokens }] : [],
  );
  // An agent whose calls are not recorded may still say in its traces what it used.
  const reported = (measure: string): number =>
    cost.agent
      ? 0
      : cost.agent_runs *
        (metrics.find(({ kind, name }) => kind === "measure" && name === measure)?.candidate ?? 0);
  parts.push({ usd: reported("cost") || null, tokens: reported("tokens") });
  const usd = sum(parts.map((part) => part.usd ?? 0));
  const unpriced = Math.round(sum(parts.map((part) => (part.usd === null ? part.tokens : 0))));
  const amounts = [
    ...(usd > 0 ? [dollars(usd)] : []),
    ...(unpriced > 0 ? [`${count(unpriced, "token")}${usd > 0 ? " with no price" : ""}`] : []),
  ];
  return amounts.length > 0 ? list(amounts) : undefined;
}

export function spending(result: Spent): Line[] {
  const [{ cost }, total] = [result, totalSpend(result)];
  const lines = [
    ...(cost.agent_runs > 0 ? [`The agent ran ${count(cost.agent_runs, "time")}.`] : []),
    ...(["agent", "user", "L2", "L3"] as const).flatMap((tier) =>
      cost[tier] ? [spendLine(tier, cost[tier])] : [],
    ),
    ...(total ? [`Spent in all: ${total}.`] : []),
    ...savingLines(cost.saving),
  ];
  return lines.map((line) => [line]);
}

function thresholdLine({ thresholds }: Provenance): Line {
  const parts = Object.entries(thresholds).map(
    ([name, value]) => `${name} ${value === null ? "none" : Number(value.toFixed(4))}`,
  );
  return [`Thresholds: ${parts.join(", ")}`];
}

function agentLines({ agent_version, agent_models }: Provenance): Line[] {
  const parts = [...(agent_version === null ? [] : [agent_version]), ...agent_models.slice(0, 5)];
  const named = parts.map((part) => [verbatim(part)]);
  return parts.length > 0 ? [["Agent: ", ...joined(named, ", ")]] : [];
}

function judgeLines({ judge_model, rubric }: Provenance): Line[] {
  if (judge_model === null || rubric === null) return [];
  const name = verbatim(`${rubric.name} ${rubric.version}`);
  return [["Judge: ", verbatim(judge_model), " with the rubric ", name, " (", verbatim(rubric.hash), ")"]];
}

/** `first` opens the list: Markdown would run two lists into one loose one. */
export function provenance({ provenance: source }: RunResult, first: Line[] = []): Block[] {
  const time = source.time.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC");
  return [
    ...bullets([
      ...first,
      ...agentLines(source),
      ...judgeLines(source),
      thresholdLine(source),
      [`Tiergate ${source.tiergate_version}, `, verbatim(source.config), `, seed ${source.seed}, ${time}`],
    ]),
    paragraph("To reproduce this run:"),
    { kind: "command", text: source.command },
  ];
}
