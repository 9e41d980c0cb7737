import type {
  ChoiceWeights,
  HealthCheck,
  HealthFinding,
  HealthResult,
  LabelWeights,
  NoWeights,
  RatingSpread,
  SuggestedWeight,
} from "../domain/health.js";
import type { Commands } from "../text/commands.js";
import { fixed, percent } from "../text/numbers.js";
import { count, list } from "../text/phrases.js";
import { type Block, bullets, paragraph, type Section, table } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";

const SCALE = [1, 2, 3, 4, 5];
const AUC_WORTH_A_CHANGE = 0.02;
const AFTER_A_CHANGE = "To adopt them, edit the rubric and its version, then pin and calibrate again.";

/** Each check's title, and the kind of data that it needs. */
const CHECKS: Record<HealthCheck, { title: string; data: string }> = {
  bunched: { title: "Scores bunched on one value", data: "rated traces" },
  correlated: { title: "Dimensions that move together", data: "traces rated on two dimensions that vary" },
  confidently_wrong: {
    title: "A judge that is sure and wrong",
    data: "verified traces that the judge settled and was sure of",
  },
  votes_differ: { title: "Votes that differ", data: "traces that the judge voted on more than once" },
};

function whyNoWeights(found: NoWeights): string {
  switch (found.code) {
    case "one_dimension":
      return "There is only one dimension.";
    case "too_few":
      return `It takes ${found.needed} good and ${found.needed} bad verified traces, and there are ${found.good} and ${found.bad}.`;
    case "other_scale":
      return "It takes ratings from 1 to 5.";
    case "none_helps":
      return "No dimension rates good traces higher than bad ones, so no weights would help.";
  }
}

function needs({ check, fewest }: HealthResult["unchecked"][number]): string {
  return `${fewest} ${CHECKS[check].data}`;
}

function findingWords(found: HealthFinding, { of }: Commands): { message: string; mend: string } {
  const names = list(found.dimensions);
  switch (found.check) {
    case "bunched":
      return {
        message: `${names} is rated ${found.rating} on ${found.traces} of ${count(found.of, "trace")}, so it tells few of them apart.`,
        mend: `Rewrite the anchors at and next to ${found.rating} around what can be seen in a trace. If these traces really are alike, add harder cases.`,
      };
    case "correlated":
      return {
        message: `${names} move together (rank correlation ${fixed(found.value, 2)}), so one quality counts twice.`,
        mend: "Merge the two, or say in the anchors of each what it must ignore.",
      };
    case "confidently_wrong":
      return {
        message: `The judge was sure and wrong on ${found.traces} of ${count(found.of, "verified trace")}: it passed ${count(found.passed, "bad one")} and rejected ${count(found.traces - found.passed, "good one")}.`,
        mend: `Read ${list(found.cases, 3)}. Add an anchor or a rule for what the judge missed, then run \`${of("calibrate")}\`.`,
      };
    case "votes_differ":
      return {
        message: `Votes on ${names} are ${found.gap} or more points apart on ${found.traces} of ${count(found.of, "trace")}.`,
        mend: "Its anchors can be read in more than one way. Give each level one condition that a quote can show.",
      };
  }
}

/** The result as `--json` prints it. */
export function wordHealth(result: HealthResult, commands: Commands): HealthResult {
  const { findings, unchecked, weights } = result;
  const found = weights.from_labels;
  const from_labels = found?.state === "none" ? { ...found, why: whyNoWeights(found) } : found;
  return {
    ...result,
    findings: findings.map((each) => ({ ...each, ...findingWords(each, commands) })),
    unchecked: unchecked.map((each) => ({ ...each, needs: needs(each) })),
    weights: { ...weights, from_labels },
  };
}

function headline({ traces, findings, unchecked }: HealthResult): string {
  if (traces === 0) return "Weights from your choices; no ratings were examined";
  const checks = Object.keys(CHECKS).length;
  const found = findings.length === 0 ? "No finding" : count(findings.length, "finding");
  const made =
    unchecked.length > 0 ? ` (${checks - unchecked.length} of ${checks} checks had enough data)` : "";
  return `${found} in ${count(traces, "distinct rated trace")}${made}`;
}

function spreadTable(spreads: RatingSpread[]): Block {
  const isUsual = spreads.every(({ ratings }) => ratings.every(({ rating }) => SCALE.includes(rating)));
  const scale = isUsual ? SCALE : [];
  const rows = spreads.map(({ name, mean, items, ratings }) => [
    name,
    fixed(mean, 2),
    ...scale.map((step) => percent((ratings.find(({ rating }) => rating === step)?.items ?? 0) / items)),
  ]);
  return table(["dimension", "mean", ...scale.map(String)], "lrrrrrr", rows);
}

function weightTable(weights: SuggestedWeight[]): Block {
  const rows = weights.map(({ name, current, suggested }) => [
    name,
    current === null ? "–" : fixed(current, 2),
    fixed(suggested, 2),
  ]);
  return table(["dimension", "now", "suggested"], "lrr", rows);
}

function labelBlocks(found: LabelWeights): Block[] {
  if (found.state === "none") return [paragraph(whyNoWeights(found))];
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

export function renderHealth(result: HealthResult, style: Style, commands: Commands): string {
  const { traces, findings, unchecked, weights } = result;
  // Findings with the same fix are next to each other, so it is shown once, under the last of them.
  const items = findings
    .map((each) => findingWords(each, commands))
    .map(({ message, mend }, at, all) => ({
      line: [message],
      details: all[at + 1]?.mend === mend ? [] : [[mend]],
    }));
  const gaps = unchecked.map((each) => [`${CHECKS[each.check].title}: it takes ${needs(each)}.`]);
  const sections: Section[] = [
    { title: "Findings", blocks: items.length > 0 ? [{ kind: "list", items }] : [] },
    { title: "Ratings", blocks: traces > 0 ? [spreadTable(result.dimensions)] : [] },
    { title: "Not checked", blocks: traces > 0 ? bullets(gaps) : [] },
    { title: "Weights from labels", blocks: weights.from_labels ? labelBlocks(weights.from_labels) : [] },
    { title: "Weights from choices", blocks: weights.from_choices ? choiceBlocks(weights.from_choices) : [] },
  ];
  const isHealthy = findings.length === 0 && unchecked.length < Object.keys(CHECKS).length;
  const tone = traces === 0 || isHealthy ? "good" : "warn";
  return renderOutline({ tone, headline: headline(result), lead: [], sections }, style);
}
