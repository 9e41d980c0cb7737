import type { HistoryPoint, RunRecord } from "../../domain/run.js";
import { percent } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { verbatim } from "../outline.js";
import { shortVersion } from "../wording/verdict.js";
import { aside, card, tableHtml } from "./blocks.js";
import { type Content, html, type Markup } from "./markup.js";
import { across, asTable, axisLabel, gridLine, PLOT, plot, up } from "./svg.js";

const MOST_RUNS = 60;
const LONGEST_VERSION = 40;
const SYMBOLS = { block: "✕", error: "!", inconclusive: "?" } as const;

function day({ time }: HistoryPoint): string {
  return time.slice(0, 10);
}

function version({ agent_version }: HistoryPoint): string {
  return cut(shortVersion(agent_version ?? "–"), LONGEST_VERSION);
}

/** Scores of different judges are never compared, so no line joins them. */
function link(before: HistoryPoint | undefined, run: HistoryPoint, x: number, step: number): Content {
  if (!before) return null;
  if (before.judge_fingerprint !== run.judge_fingerprint) return gridLine(x - step / 2, "threshold", 0, PLOT);
  if (before.pass_rate === null || run.pass_rate === null) return null;
  return html`<line class="series" x1="${across(x - step)}" y1="${up(before.pass_rate)}" x2="${across(x)}" y2="${up(run.pass_rate)}"/>`;
}

function point(run: HistoryPoint, x: number): Content {
  if (run.pass_rate === null) return null;
  const y = up(run.pass_rate);
  const title = html`<title>${day(run)}, ${version(run)}: ${percent(run.pass_rate)}, ${run.verdict}</title>`;
  if (run.verdict === "pass")
    return html`<circle class="run" cx="${across(x)}" cy="${y}" r="3.5">${title}</circle>`;
  return html`<text class="symbol ${run.verdict}" x="${across(x)}" y="${y + 5}" text-anchor="middle">${title}${SYMBOLS[run.verdict]}</text>`;
}

function figures(runs: HistoryPoint[], rate: string): Markup {
  const rows = runs.map((run) => [
    day(run),
    verbatim(version(run)),
    run.pass_rate === null ? "–" : percent(run.pass_rate),
    run.verdict,
  ]);
  return asTable(tableHtml({ kind: "table", head: ["day", "agent", rate, "verdict"], align: "llrl", rows }));
}

export function trend({ trend: history = [], result }: RunRecord): Markup {
  const title = `Share ${result.rate_of}, run by run`;
  const runs = history.slice(-MOST_RUNS);
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last || runs.length < 2) {
    return card(
      title,
      aside("No earlier run of this stage is in the history. Keep it between runs to see a trend."),
    );
  }
  const step = 1 / (runs.length - 1);
  const marks = [
    runs.map((run, at) => link(runs[at - 1], run, at * step, step)),
    runs.map((run, at) => point(run, at * step)),
    axisLabel(0, day(first)),
    axisLabel(1, "this run"),
  ];
  const broken = runs.some((run) => run.judge_fingerprint !== first.judge_fingerprint);
  const key = [
    "● passed, ✕ blocked, ? inconclusive, ! error.",
    broken ? " At a dashed line the rubric or the judge changed, so the two sides do not compare." : "",
    history.length > runs.length ? ` ${count(history.length - runs.length, "earlier run")} left out.` : "",
  ];
  return card(title, [
    plot(`${title}, from ${day(first)} to ${day(last)}`, ["0%", "25%", "50%", "75%", "100%"], marks),
    aside(key.join("")),
    figures(runs, result.rate_of),
  ]);
}
