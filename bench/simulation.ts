/**
 * The gate's error rates and costs, on simulated agents.
 *
 *     npx tsx bench/simulation.ts [--runs 2000] [--habits] [NAME...]
 *
 * A name is a row of simulation-rows.ts, or its start, such as `cost` or `shapes/even`. `forecast`, `falsePasses` and
 * `decay` check other claims. Each has its own seed, so it gives the same figures alone as with the others.
 * `--habits` gives every row the two checks that need no expectations.
 */
import { parseArgs } from "node:util";
import { seeded } from "../src/stats/random.js";
import { decay, falsePasses, forecast } from "./simulation-claims.js";
import { type Figures, measure, ROWS } from "./simulation-rows.js";
import { holds, percent } from "./targets.js";

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "2000" }, habits: { type: "boolean" } },
  allowPositionals: true,
});
const RUNS = Number(values.runs);
const CLAIMS = { falsePasses, decay, forecast };

const isIn = (name: string, asked: string): boolean => `${name}/`.startsWith(`${asked}/`);
const isAsked = (name: string): boolean =>
  positionals.length === 0 || positionals.some((asked) => isIn(name, asked));
const names = [...Object.keys(ROWS), ...Object.keys(CLAIMS)];
if (!(RUNS >= 1) || positionals.some((asked) => !names.some((name) => isIn(name, asked))))
  throw new Error(`Give --runs a number, and names among: ${names.join(", ")}.`);

const shown = ([figure, value]: [string, number]): string =>
  `${figure} ${figure === "runs" || figure === "median" ? value.toFixed(1) : percent(value)}`;

for (const [name, { least = {}, most = {} }] of Object.entries(ROWS).filter(([name]) => isAsked(name))) {
  const found = measure(name, RUNS, { habits: values.habits ? "mixed" : undefined, ...ROWS[name] });
  const of = (figure: string): number => found[figure as keyof Figures];
  const missed = [
    ...Object.entries(least).filter(([figure, target]) => of(figure) < target),
    ...Object.entries(most).filter(([figure, target]) => of(figure) > target),
  ];
  const targets = missed.length > 0 ? ` (target: ${missed.map(shown).join(", ")})` : "";
  holds(`${name.padEnd(28)} ${Object.entries(found).map(shown).join(", ")}${targets}`, missed.length === 0);
}
for (const [seed, [name, check]] of Object.entries(CLAIMS).entries())
  if (isAsked(name)) check(seeded(seed + 1), RUNS);
