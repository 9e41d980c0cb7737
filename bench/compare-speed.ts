/**
 * `compare` on 100,000 rows a side, with 4 dimensions and 20 scenarios, against reading the two tables.
 *
 *     npx tsx bench/compare-speed.ts
 *
 * Times are the process's CPU time, the least of several turns, so other work on the machine counts for little.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { RESULTS_TABLE } from "../src/commands/compare/results.js";
import { readTable } from "../src/io/table.js";
import { compareResults } from "../src/shell/compare.js";
import { below, type Random, seeded } from "../src/stats/random.js";
import { scratchFolder } from "./data.js";
import { holds } from "./targets.js";

const [ROWS, SCENARIOS, TURNS, TARGET] = [100_000, 20, 3, 5];

type Row = Record<string, string | number | boolean>;

interface Format {
  ending: string;
  write: (rows: Row[]) => string[];
  /** With a parser alone: no line numbers, no names of columns and no checks. */
  parse: (text: string) => unknown[];
}

const FORMATS: Format[] = [
  {
    ending: "csv",
    write: (rows) => [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((cells) => cells.join()),
    parse: (text) => parseCsv(text, { columns: true }),
  },
  {
    ending: "jsonl",
    write: (rows) => rows.map((row) => JSON.stringify(row)),
    parse: (text) => text.split("\n").map((line) => JSON.parse(line)),
  },
];

function rowsOf(trials: number, random: Random): Row[] {
  return Array.from({ length: ROWS }, (_, at) => {
    const id = Math.floor(at / trials);
    return {
      case_id: `case-${id}`,
      trial: at % trials,
      scenario: `scenario-${id % SCENARIOS}`,
      pass: random() < 0.7,
      need: 1 + below(5, random),
      path: 1 + below(5, random),
      facts: 1 + below(5, random),
      similarity: Number(random().toFixed(3)),
    };
  });
}

async function seconds(work: () => unknown): Promise<number> {
  const turns: number[] = [];
  while (turns.length < TURNS) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    turns.push((user + system) / 1e6);
  }
  return Math.min(...turns);
}

const folder = scratchFolder();
for (const { ending, write, parse } of FORMATS) {
  for (const trials of [1, 4]) {
    const files = [1, 2].map((seed) => {
      const file = join(folder, `${seed}.${ending}`);
      writeFileSync(file, write(rowsOf(trials, seeded(seed))).join("\n"));
      return file;
    }) as [string, string];
    const parsing = await seconds(() => files.map((file) => parse(readFileSync(file, "utf8"))));
    const reading = await seconds(() => Promise.all(files.map((file) => readTable(file, RESULTS_TABLE))));
    const comparing = await seconds(() => compareResults(...files));
    const against = (time: number): string => `${(comparing / time).toFixed(1)} times ${time.toFixed(2)} s`;
    holds(
      `${ending}, ${ROWS / trials} cases × ${trials}: ${comparing.toFixed(2)} s, ${against(parsing)} of bare parsing (at most ${TARGET}), ${against(reading)} of our own reader`,
      comparing <= TARGET * parsing,
    );
  }
}
