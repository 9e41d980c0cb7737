import type { HealthCheck, Spread } from "../commands/health/findings.js";
import type { ChoiceWeights } from "../commands/health/from-choices.js";
import type { LabelWeights } from "../commands/health/from-labels.js";
import type { HealthResult } from "../commands/health/health.js";
import type { Weight } from "../commands/health/weights.js";
import { fixed, percent } from "../text/numbers.js";
import { count } from "../text/phrases.js";
import type { Style } from "./columns.js";
import { type Block, bullets, paragraph, type Section } from "./outline.js";
import { renderOutline } from "./terminal.js";

const SCALE = [1, 2, 3, 4, 5];
const AUC_WORTH_A_CHANGE = 0.02;
const AFTER_A_CHANGE = "To adopt them, edit the rubric and its version, then pin and calibrate again.";

const CHECKS: Record<HealthCheck, string> = {
  bunched: "Scores bunched on one value",
  correlated: "Dimensions that move together",
  confidently_wrong: "A judge that is sure and wrong",
  votes_differ: "Votes that differ",
};

function headline({ traces, findings, unchecked }: HealthResult): string {
  if (traces === 0) return "Weights from your choices; no ratings were examined";
  const checks = Object.keys(CHECKS).length;
  const found = findings.length === 0 ? "No finding" : count(findings.length, "finding");
  const made =
    unchecked.length > 0 ? ` (${checks - unchecked.length} of ${checks} checks had enough data)` : "";
  return `${found} in ${count(traces, "distinct rated trace")}${made}`;
}

function spreadTable(spreads: Spread[]): Block {
  const scale = spreads.every(({ ratings }) => ratings.every(({ rating }) => SCALE.includes(rating)))
    ? SCALE
    : [];
  const rows = spreads.map(({ name, mean, items, ratings }) => [
    name,
    fixed(mean, 2),
    ...scale.map((step) => percent((ratings.find(({ rating }) => rating === step)?.items ?? 0) / items)),
  ]);
  return { kind: "table", head: ["dimension", "mean", ...scale.map(String)], align: "lrrrrrr", rows };
}

function weightTable(weights: Weight[]): Block {
  const rows = weights.map(({ name, current, suggested }) => [
    name,
    current === null ? "–" : fixed(current, 2),
    fixed(suggested, 2),
  ]);
  return { kind: "table", head: ["dimension", "now", "suggested"], align: "lrr", rows };
}

function labelBlocks(found: LabelWeights): Block[] {
  if (found.state === "none") return [paragraph(found.why)];
  const { weights, good, bad, auc } = found;
  const before = weights.some(({ current }) => current === null) ? "with equal weights" : "now";
  const advice =
    auc.suggested - auc.current >= AUC_WORTH_A_CHANGE ? AFTER_A_CHANGE : "That is no gain worth a change.";
  const gain = `Of ${fixed(good)} good and ${fixed(bad)} bad traces, a good one outscores a bad one ${percent(auc.current)} of the time ${before}, and ${percent(auc.suggested)} with these (on held-out cases).`;
  return [weightTable(weights), paragraph(`${gain} ${advice}`)];
}

function choiceBlocks({ weights, contradicted }: ChoiceWeights): Block[] {
  const lines = contradicted.map(({ more, less }) => [`Your other choices contradict ${more} over ${less}.`]);
  return [weightTable(weights), ...bullets(lines), paragraph(AFTER_A_CHANGE)];
}

export function renderHealth(result: HealthResult, style: Style): string {
  const { traces, findings, unchecked, weights } = result;
  // Findings that share a mend stand together, and the last of them gives it.
  const items = findings.map(({ message, mend }, at) => ({
    line: [message],
    details: findings[at + 1]?.mend === mend ? [] : [[mend]],
  }));
  const gaps = unchecked.map(({ check, needs }) => [`${CHECKS[check]}: it takes ${needs}.`]);
  const sections: Section[] = [
    { title: "Findings", blocks: items.length > 0 ? [{ kind: "list", items }] : [] },
    { title: "Ratings", blocks: traces > 0 ? [spreadTable(result.dimensions)] : [] },
    { title: "Not checked", blocks: traces > 0 ? bullets(gaps) : [] },
    { title: "Weights from labels", blocks: weights.from_labels ? labelBlocks(weights.from_labels) : [] },
    { title: "Weights from choices", blocks: weights.from_choices ? choiceBlocks(weights.from_choices) : [] },
  ];
  const tone =
    traces === 0 || (findings.length === 0 && unchecked.length < Object.keys(CHECKS).length)
      ? "good"
      : "warn";
  const shown = sections.filter(({ blocks }) => blocks.length > 0);
  return renderOutline({ tone, headline: headline(result), lead: [], sections: shown }, style);
}
