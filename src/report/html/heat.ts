import type { DecidedTrace } from "../../domain/decision.js";
import { meanOf } from "../../stats/paired.js";
import { groupBy } from "../../text/keys.js";
import { fixed } from "../../text/numbers.js";
import { count, LONGEST_NAME } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { spaced } from "../wording/figures.js";
import { aside, type Content, card, html, type Markup, scrolling } from "./markup.js";

const MOST_ROWS = 40;
const MOST_DIMENSIONS = 16;

/** Ratings under each of these get a deeper shade. A rating passes from 3. */
const SHADES = [4.5, 4, 3.5, 3, 2];

interface HeatRow {
  name: string;
  traces: number;
  /** The mean rating on each dimension. */
  means: Map<string, number>;
}

/** A trace counts in the row of each of its names. */
function rowsBy(judged: DecidedTrace[], names: (trace: DecidedTrace) => string[]): HeatRow[] {
  const entries = judged.flatMap((trace) => names(trace).map((name) => ({ name, trace })));
  return [...groupBy(entries, ({ name }) => name)].map(([name, group]) => {
    const ratings = group.flatMap(({ trace }) => Object.entries(trace.dimensions));
    const means = [...groupBy(ratings, ([dimension]) => dimension)].map(
      ([dimension, given]) => [dimension, meanOf(given, ([, rating]) => rating)] as const,
    );
    return { name, traces: group.length, means: new Map(means) };
  });
}

function lowestMean({ means }: HeatRow): number {
  return Math.min(...means.values());
}

function cell({ means }: HeatRow, dimension: string): Markup {
  const rating = means.get(dimension);
  if (rating === undefined) return html`<td>–</td>`;
  return html`<td class="shade-${SHADES.filter((bound) => rating < bound).length}">${fixed(rating, 1)}</td>`;
}

function heatMap(noun: string, all: HeatRow[]): Content {
  if (all.length === 0) return null;
  const dimensions = [...new Set(all.flatMap(({ means }) => [...means.keys()]))].slice(0, MOST_DIMENSIONS);
  const rows = all.sort((a, b) => lowestMean(a) - lowestMean(b)).slice(0, MOST_ROWS);
  const head = dimensions.map(
    (name) => html`<th scope="col"><span>${cut(spaced(name), LONGEST_NAME)}</span></th>`,
  );
  const body = rows.map(
    (row) =>
      html`<tr><th scope="row"><code>${cut(row.name, LONGEST_NAME)}</code></th>${dimensions.map((name) => cell(row, name))}<td class="aside">${fixed(row.traces)}</td></tr>`,
  );
  const title = `Mean rating by ${noun}`;
  const omitted =
    all.length > rows.length ? ` ${count(all.length - rows.length, `higher-rated ${noun}`)} left out.` : "";
  return card(title, [
    scrolling(
      title,
      html`<table class="heat"><thead><tr><th scope="col">${noun}</th>${head}<th scope="col"><span>rated</span></th></tr></thead><tbody>${body}</tbody></table>`,
    ),
    aside(`From 1 to 5, lowest first, over the conversations that the judge rated.${omitted}`),
  ]);
}

/** Each dimension by scenario, and by the tools that a trace called. Confirming trials would bias the means. */
export function heatMaps(decisions: DecidedTrace[]): Content {
  const judged = decisions.filter(
    ({ round, dimensions }) => round !== "confirming" && Object.keys(dimensions).length > 0,
  );
  const byScenario = rowsBy(judged, ({ scenario }) => [scenario ?? "no scenario"]);
  const byTool = rowsBy(judged, ({ tools }) => tools ?? []);
  return [heatMap("scenario", byScenario), heatMap("tool", byTool)];
}
