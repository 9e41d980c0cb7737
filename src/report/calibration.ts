import type { CalibrateResult, FittedThreshold, ThresholdEffect } from "../domain/calibrate.js";
import { fixed, percent } from "../text/numbers.js";
import { count, list } from "../text/phrases.js";
import { type Block, bullets, type Line, paragraph, type Section, table, warning } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";

const BAR = 18;
const FEWEST_TO_DRAW = 20;
const UNCAUGHT_SHOWN = 5;

const WORDS = {
  accept: { kind: "bad", verb: "pass", none: "the judge would pass nothing by itself" },
  reject: { kind: "good", verb: "are rejected", none: "the judge would reject only by a veto" },
} as const;

function sideLine(name: keyof typeof WORDS, side: FittedThreshold): Line {
  const { kind, verb, none } = WORDS[name];
  if (side.state === "found") {
    const [seen, bound] = [side.error, side.error_upper].map((rate) => fixed(rate * 100, 1));
    return [`${name} ${side.threshold}: ${seen}% of ${kind} traces ${verb} (at most ${bound}%).`];
  }
  const labels = side.more_labels === null ? "" : ` (about ${count(side.more_labels, "more label")})`;
  const more =
    side.more_cases === null ? undefined : `${count(side.more_cases, `more ${kind} case`)}${labels}`;
  const hope = more ? `It could take ${more} to find one.` : "More labels are unlikely to change that.";
  const tooFew = `The evidence is worth ${count(side.cases, `${kind} case`)}; a target of ${percent(side.target)} takes at least ${more}.`;
  const cause = side.state === "too_few" ? tooFew : hope;
  return [`${name}: none, so ${none}. ${cause}`];
}

function evidenceLine({ evidence }: CalibrateResult): Line {
  const { traces, cases, good, bad, inputs, weighted, critical } = evidence;
  const size = `${count(traces, "verified trace")} of ${count(cases, "case")}`;
  const vetoed = `${fixed(critical.good)} good and ${fixed(critical.bad)} bad`;
  return [
    `From ${size} (${fixed(good)} good, ${fixed(bad)} bad) in ${list(inputs, 3)}.`,
    weighted
      ? " Some were sampled: the tables are estimates for all traces, and the bounds go by the least reviewed kind of trace."
      : "",
    critical.good + critical.bad > 0 ? ` Not counted: ${vetoed} that a critical check rejected.` : "",
  ];
}

function effects(first: string, named: [string, ThresholdEffect][]): Block {
  const rows = named.map(([name, effect]) => [
    name,
    ...[effect.accept, effect.reject].map((threshold) => String(threshold ?? "none")),
    ...[effect.passed_among_bad, effect.passed_among_good, effect.rejected_among_good, effect.deferred].map(
      (share) => (share === null ? "–" : percent(share)),
    ),
  ]);
  const head = [first, "accept", "reject", "bad passed", "good passed", "good rejected", "deferred"];
  return table(head, "lrrrrrr", rows);
}

function changeSection({ change, fit, saved }: CalibrateResult): Section[] {
  const isProposed = fit.accept.state !== "too_few" || saved.state === "written";
  if (!change.old || !isProposed) return [];
  const rows: [string, ThresholdEffect][] = [
    [`old (${change.old.from})`, change.old],
    ["new", change.new],
  ];
  return [{ title: "The change, on these traces", blocks: [effects("thresholds", rows)] }];
}

/** With sampled traces a table holds estimates. Its title says so, or a reader would take them for counts of labels. */
function titled(title: string, { weighted }: CalibrateResult["evidence"]): string {
  return weighted ? `${title}, estimated for all traces` : title;
}

function confusionSection({ confusion, change, band, evidence }: CalibrateResult): Section {
  const rows = Object.entries(confusion).map(([name, { good, bad }]) => [name, fixed(good), fixed(bad)]);
  const among = change.new.bad_among_passed;
  const notes = [
    among !== null &&
      `Of the traces that pass, ${percent(among)} are bad. That share grows if the agent gets worse.`,
    band > 0 && `Traces within ${band} of a threshold are deferred.`,
  ].filter((note) => note !== false);
  const below = notes.length > 0 ? [paragraph(notes.join(" "))] : [];
  const blocks = [table(["decision", "good", "bad"], "lrr", rows), ...below];
  return { title: titled("Decisions against truth", evidence), blocks };
}

function histogramSection({ histogram, accept, reject, evidence }: CalibrateResult, width: number): Section {
  const room = Math.max(1, Math.min(BAR, Math.floor((width - 48) / 2)));
  const most = Math.max(...histogram.flatMap(({ good, bad }) => [good, bad]));
  const bar = (traces: number): string => "█".repeat(Math.ceil((room * traces) / most));
  const bins = histogram.toReversed().map(({ from, to, good, bad }) => {
    const holds = (value: number | null): boolean =>
      value !== null && value >= from && (value < to || to === 1);
    const marks = [holds(accept) && "accept", holds(reject) && "reject"].filter(Boolean).join(", ");
    return { from, to, good, bad, marks, isEmpty: good + bad === 0 && marks === "" };
  });
  const ends = [bins.findIndex(({ isEmpty }) => !isEmpty), bins.findLastIndex(({ isEmpty }) => !isEmpty) + 1];
  const rows = bins
    .slice(...ends)
    .map(
      ({ from, to, good, bad, marks }): Line => [
        `${fixed(from, 1)} to ${fixed(to, 1)}`,
        fixed(good),
        { tone: "good", text: bar(good) },
        fixed(bad),
        { tone: "bad", text: bar(bad) },
        marks && `← ${marks}`,
      ],
    );
  const blocks = [table(["confidence", "good", "", "bad", "", ""], "lrlrll", rows)];
  return { title: titled("Confidence of good and bad traces", evidence), blocks };
}

function tradeSection({ trade, fit }: CalibrateResult): Section[] {
  if (trade.every(({ accept }) => accept === null)) return [];
  const name = (target: number): string =>
    `${percent(target)}${target === fit.accept.target ? " (yours)" : ""}`;
  const rows = trade.map((row): [string, ThresholdEffect] => [name(row.false_pass), row]);
  const blocks = [effects("--false-pass", rows)];
  return [{ title: "False passes against cost: what is deferred goes to L3", blocks }];
}

function adviceSection({ accept, overlap, uncaught }: CalibrateResult): Section[] {
  if (!overlap && (accept !== null || uncaught.count === 0)) return [];
  const alike = overlap ? "Good and bad traces score too much alike for thresholds to do much. " : "";
  const advice = `${alike}Add a check that sees what the judge misses: a rule, an expectation, or a dimension of the rubric.`;
  const lines = uncaught.traces
    .slice(0, UNCAUGHT_SHOWN)
    .map(
      ({ case_id, trial, confidence, detail }): Line => [
        { verbatim: case_id },
        `${trial === undefined ? "" : `, trial ${trial}`}: confidence ${fixed(confidence, 2)}${detail ? `. ${detail}` : ""}`,
      ],
    );
  const start = lines.length > 0 ? ` It missed ${count(uncaught.count, "failure")}. Start with:` : "";
  return [{ title: "Add a check", blocks: [paragraph(advice + start), ...bullets(lines)] }];
}

function savedLine({ saved, accept, reject, change: { old } }: CalibrateResult): string {
  if (saved.state !== "written") return `Did not write ${saved.file}. ${saved.why}`;
  const effect =
    accept === null
      ? "While it is there, runs let the judge pass nothing. Delete it to go back to the config's thresholds, which have no guarantee."
      : "Review the change and commit it: runs use its thresholds.";
  const restart =
    old && (old.accept !== accept || old.reject !== reject)
      ? " The thresholds changed, so patrol's history restarts: it can block on no fall until it has three new runs. `gate.floors` hold meanwhile."
      : "";
  return `Wrote ${saved.file}. ${effect}${restart}`;
}

export function renderCalibration(result: CalibrateResult, style: Style): string {
  const { fit, evidence, warnings } = result;
  const lines = evidence.traces > 0 ? [sideLine("accept", fit.accept), sideLine("reject", fit.reject)] : [];
  const details = (): Section[] => [
    ...changeSection(result),
    ...(result.accept === null && result.reject === null ? [] : [confusionSection(result)]),
    ...(evidence.traces < FEWEST_TO_DRAW ? [] : [histogramSection(result, style.width)]),
    ...tradeSection(result),
    ...adviceSection(result),
  ];
  const sections = [
    { blocks: [...bullets(lines), ...warnings.map(warning)] },
    ...(evidence.traces > 0 ? details() : []),
    { blocks: [paragraph(savedLine(result))] },
  ];
  const tone = fit.accept.state === "found" ? "good" : "warn";
  const lead = evidence.traces > 0 ? [evidenceLine(result)] : [];
  return renderOutline({ tone, headline: result.message, lead, sections }, style);
}
