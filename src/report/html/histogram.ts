import type { DecidedTrace, Thresholds } from "../../domain/decision.js";
import type { RunRecord } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { table } from "../outline.js";
import { aside, type Content, card, html, type Markup, tableHtml } from "./markup.js";
import { across, asTable, axisLabel, type Fill, gridLine, legend, PLOT, plot, up } from "./svg.js";

const BINS = 20;

interface Series {
  fill: Fill;
  label: string;
  bins: number[];
}

/** The thresholds act on the confidence that a trace had before L3, so that is the one drawn. */
function earlyConfidence({ early, confidence }: DecidedTrace): number | null {
  return early ? early.confidence : confidence;
}

/** Splits the traces by what L3 found, which shows whether confidence tells good from bad. Without L3, by decision. */
function binned(traces: DecidedTrace[]): Series[] {
  const verified = traces.some(({ tiers }) => tiers.includes("L3"));
  const series = (fill: Fill, label: string): Series => ({ fill, label, bins: new Array(BINS).fill(0) });
  const bad = series("hatched", verified ? "found bad" : "rejected");
  const open = series("hollow", verified ? "not verified" : "deferred");
  const good = series("solid", verified ? "found good" : "passed");
  for (const trace of traces) {
    const isGood = verified ? trace.truth?.good : { pass: true, reject: false }[trace.decision as string];
    const { bins } = isGood === undefined ? open : isGood ? good : bad;
    const bin = Math.min(BINS - 1, Math.floor((earlyConfidence(trace) ?? 0) * BINS + 1e-9));
    bins[bin] = (bins[bin] ?? 0) + 1;
  }
  return [bad, open, good].filter(({ bins }) => bins.some(Boolean));
}

function heightAt(series: Series[], bin: number): number {
  return series.reduce((sum, { bins }) => sum + (bins[bin] ?? 0), 0);
}

/** The next even, round number, so that the middle tick is whole too. */
function axisTop(tallest: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(tallest / 2)));
  return Math.ceil(tallest / step) * step;
}

function binName(bin: number): string {
  return `${fixed(bin / BINS, 2)} to ${fixed((bin + 1) / BINS, 2)}`;
}

function bars(series: Series[], top: number): Content {
  return series.map(({ fill, label, bins }, at) =>
    bins.map((traces, bin) => {
      if (traces === 0) return null;
      const y = up(heightAt(series.slice(0, at + 1), bin) / top);
      const box = html`x="${across((bin + 0.08) / BINS)}" width="${across(0.84 / BINS)}" y="${y}" height="${((traces / top) * PLOT).toFixed(1)}"`;
      return html`<rect class="${fill}" ${box}><title>${binName(bin)}: ${traces} ${label}</title></rect>`;
    }),
  );
}

function thresholdMarks({ accept, reject }: Thresholds): Content {
  const mark = (name: string, at: number | null, y: number): Content =>
    at !== null && [gridLine(at, "threshold", y + 4, PLOT), axisLabel(at, `${name} ${fixed(at, 2)}`, y)];
  const crowded = accept !== null && reject !== null && accept - reject < 0.3;
  return [mark("reject", reject, crowded ? -20 : -8), mark("accept", accept, -8)];
}

export function histogram({ decisions, result }: RunRecord): Markup {
  const sample = decisions.filter(({ round }) => round !== "confirming");
  const judged = sample.filter(({ tiers }) => tiers.includes("L2"));
  const traces = (judged.length > 0 ? judged : sample).filter((trace) => earlyConfidence(trace) !== null);
  const title = `Scores after the ${judged.length > 0 ? "judge" : "rules"}`;
  if (traces.length === 0) return card(title, aside("No conversation has a score."));
  const series = binned(traces);
  const bins = [...Array(BINS).keys()].filter((bin) => heightAt(series, bin) > 0);
  const top = axisTop(Math.max(...bins.map((bin) => heightAt(series, bin))));
  const { thresholds } = result.provenance;
  const axis = [0, 0.25, 0.5, 0.75, 1].map((at) => axisLabel(at, String(at)));
  const rows = bins.map((bin) => [binName(bin), ...series.map((one) => fixed(one.bins[bin] ?? 0))]);
  const head = ["score", ...series.map(({ label }) => label)];
  const unjudged = judged.length === 0 ? " No judge rated these, so the score tells little here." : "";
  const unsafe =
    thresholds.accept === null ? " No threshold is safe to accept at, so the judge passes nothing." : "";
  return card(title, [
    plot(
      `${title}, as a histogram`,
      ["0", fixed(top / 2), fixed(top)],
      [bars(series, top), thresholdMarks(thresholds), axis],
    ),
    legend(series),
    aside(
      `${count(traces.length, "conversation")}. A score is how good the checks found one, from 0 to 1. A failed critical check rejects at any score.${unjudged}${unsafe}`,
    ),
    asTable(tableHtml(table(head, "lrrr", rows))),
  ]);
}
