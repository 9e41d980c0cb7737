// What changed without deciding the verdict, and must not be folded away: gains, a new model, a costlier
// agent, and its answers and calls.

import { type ChangedMetric, type Metric, spansZero } from "../../domain/metric.js";
import type { ChangedCall, GateResult } from "../../domain/result.js";
import type { Provenance, RunResult } from "../../domain/run.js";
import { zAbove } from "../../stats/distributions.js";
import { percent, signed } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type Block, joined, type Line, type Phrase, paragraph, type Section, verbatim } from "../outline.js";
import { bothLevels, describeChange, rateVerb, spaced } from "./figures.js";
import { RESCORED } from "./replay.js";

/** Each end of a 95% interval. */
const TAIL = 0.025;
const MOST_NAMED = 3;

/** How many times larger or smaller a measure must be to get a line. Time also moves with the machine. */
const NOTABLE = { ratio: 1.25, timeRatio: 2, seconds: 1 };

function isChanged(metric: Metric): metric is ChangedMetric {
  return metric.comparison !== null;
}

/** Among many metrics, one reads "better" by chance. So a gain must hold with its interval widened for their number. */
function gains({ metrics }: GateResult): ChangedMetric[] {
  const tested = metrics.filter(isChanged).filter(({ comparison }) => comparison.reading !== "not tested");
  const widening = zAbove(TAIL / Math.max(1, tested.length)) / zAbove(TAIL);
  return tested.filter(({ kind, comparison: { reading, delta, interval } }) => {
    if (reading !== "better" || !interval) return false;
    const nearest = delta > 0 ? interval.low : interval.high;
    return kind === "primary" || Math.abs(delta) > widening * Math.abs(delta - nearest);
  });
}

export function improvements(result: GateResult): Line[] {
  const rate = rateVerb(result.metrics);
  // A pass gives the primary metric's gain as its reason.
  const found = gains(result).filter(({ kind }) => kind !== "primary" || result.verdict !== "pass");
  const said = found.map((metric) => describeChange(metric, rate));
  return said.length > 0 ? [[`Better: ${list(said, MOST_NAMED)}.`]] : [];
}

function models(names: string[]): Line {
  return joined(
    names.slice(0, MOST_NAMED).map((name) => [verbatim(name)]),
    ", ",
  );
}

function changedModel({ agent_models: now, baseline }: Provenance): Line[] {
  const before = baseline?.agent_models ?? [];
  if (before.length === 0 || now.every((name) => before.includes(name))) return [];
  return [["The agent's model changed from ", ...models(before), " to ", ...models(now), "."]];
}

function isNotable({ name, candidate, comparison: { baseline, delta, interval } }: ChangedMetric): boolean {
  if (baseline <= 0 || spansZero(interval)) return false;
  const ratio = Math.max(candidate / baseline, baseline / candidate);
  if (name === "seconds") return ratio >= NOTABLE.timeRatio && Math.abs(delta) >= NOTABLE.seconds;
  return ["tokens", "cost", "turns", "tool_calls"].includes(name) && ratio >= NOTABLE.ratio;
}

function changedMeasures({ metrics }: GateResult): Line[] {
  const said = metrics
    .filter(isChanged)
    .filter((metric) => metric.kind === "measure" && isNotable(metric))
    .map((metric) => {
      const { name, comparison } = metric;
      const { baseline, delta } = comparison;
      return `${spaced(name)} ${bothLevels(metric)} (${signed(percent(delta / baseline))})`;
    });
  return said.length > 0 ? [[`Per conversation: ${said.join(", ")}.`]] : [];
}

export function news(result: RunResult): Line[] {
  // It changes what the baseline's figures mean, so it stands beside them.
  const rescored = result.rescored ? [[RESCORED]] : [];
  return [
    ...rescored,
    ...improvements(result),
    ...changedModel(result.provenance),
    ...changedMeasures(result),
  ];
}

function callChange({ kind, name, change, cases }: ChangedCall): Line {
  const where = ` in ${count(cases, "case")}`;
  if (kind === "failure") return ["now gets an error from ", verbatim(name), where];
  if (kind === "write")
    return [`now writes ${change === "vanished" ? "less" : "more"} often to `, verbatim(name), where];
  const verb = change === "vanished" ? "no longer" : "now";
  const what = kind === "tool" ? "calls " : "makes the model call ";
  return [`${verb} ${what}`, verbatim(name), where];
}

/** Beside a main cause it is folded, since that shows the change which matters most. */
export function whatChanged({ what_changed }: RunResult, folded: boolean): Section {
  const { answers = [], calls = [] } = what_changed ?? {};
  const more =
    calls.length > MOST_NAMED ? ` ${count(calls.length - MOST_NAMED, "more call")} changed too.` : "";
  const said = (text: string): Phrase => (text === "" ? "nothing" : verbatim(text));
  const items = answers.map(({ case_id, before, now }) => ({
    line: [verbatim(case_id), " answered ", said(before)],
    details: [["Now: ", said(now)]],
  }));
  const blocks: Block[] = [];
  if (calls.length > 0)
    blocks.push(
      paragraph("The agent ", ...joined(calls.slice(0, MOST_NAMED).map(callChange), "; "), `.${more}`),
    );
  if (items.length > 0) blocks.push({ kind: "list", items });
  return { title: "What changed", folded, isApart: true, blocks };
}
