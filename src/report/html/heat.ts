import type { DecidedTrace } from "../../domain/decision.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { spaced } from "../wording/figures.js";
import { aside, card, scrolling } from "./blocks.js";
import { type Content, html, type Markup } from "./markup.js";

const MOST_ROWS = 40;
const MOST_DIMENSIONS = 16;
const LONGEST_NAME = 80;

/** Ratings under each of these get a deeper shade. A rating passes from 3. */
const SHADES = [4.5, 4, 3.5, 3, 2];

interface Row {
  name: string;
  traces: number;
  ratings: Map<string, { sum: number; traces: number }>;
}

function rowsBy(judged: DecidedTrace[], namesOf: (trace: DecidedTrace) => string[]): Row[] {
  const rows = new Map<string, Row>();
  for (const trace of judged) {
    for (const name of namesOf(trace)) {
      const row = rows.get(name) ?? { name, traces: 0, ratings: new Map() };
      rows.set(name, row);
      row.traces += 1;
      for (const [dimension, rating] of Object.entries(trace.dimensions)) {
        const { sum, traces } = row.ratings.get(dimension) ?? { sum: 0, traces: 0 };
        row.ratings.set(dimension, { sum: sum + rating, traces: traces + 1 });
      }
    }
  }
  return [...rows.values()];
}

function lowestMean({ ratings }: Row): number {
  return Math.min(...[...ratings.values()].map(({ sum, traces }) => sum / traces));
}

function cell({ ratings }: Row, dimension: string): Markup {
  const rated = ratings.get(dimension);
  if (!rated) return html`<td>–</td>`;
  const mean = rated.sum / rated.traces;
  return html`<td class="shade-${SHADES.filter((bound) => mean < bound).length}">${fixed(mean, 1)}</td>`;
}

function heatMap(noun: string, all: Row[]): Content {
  if (all.length === 0) return null;
  const dimensions = [...new Set(all.flatMap(({ ratings }) => [...ratings.keys()]))].slice(
    0,
    MOST_DIMENSIONS,
  );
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
      html`<table class="heat"><thead><tr><th scope="col">${noun}</th>${head}<th scope="col"><span>traces</span></th></tr></thead><tbody>${body}</tbody></table>`,
    ),
    aside(`From 1 to 5, lowest first, over the traces that the judge rated.${omitted}`),
  ]);
}

/** Each dimension by scenario, and by the tools that a trace called. Confirming trials are a biased sample. */
export function heatMaps(decisions: DecidedTrace[]): Content {
  const judged = decisions.filter(
    ({ round, dimensions }) => round !== "confirming" && Object.keys(dimensions).length > 0,
  );
  return [
    heatMap(
      "scenario",
      rowsBy(judged, ({ scenario }) => [scenario ?? "no scenario"]),
    ),
    heatMap(
      "tool",
      rowsBy(judged, ({ tools }) => tools ?? []),
    ),
  ];
}
