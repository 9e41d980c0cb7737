import { basename } from "node:path";
import { gateSchema } from "../../config/gate.js";
import type { CaseResults, Looks, Observation } from "../../domain/decision.js";
import type { GateResult } from "../../domain/result.js";
import { gate } from "../../gate/gate.js";
import type { GateInput } from "../../gate/input.js";
import { ONE_LOOK } from "../../gate/looks.js";
import { untilStop } from "../../gate/schedule.js";
import { isError, wasRun } from "../../gate/trials.js";
import { readTable } from "../../io/table.js";
import { snakeCase, type Table } from "../../io/table-cells.js";
import { validate } from "../../io/validate.js";
import { wordAssessment } from "../../report/wording/assessment.js";
import { InputError } from "../../text/errors.js";
import { named, nearest, quoted } from "../../text/phrases.js";
import { type CaseRows, casesOf, numericColumns, RESULTS_TABLE } from "./results.js";

/** The first four are the config's `gate` keys, with the same defaults. */
export interface CompareOptions {
  alpha?: number;
  margin?: number;
  minDrop?: number;
  /** Rows whose `pass` may be empty. */
  maxErrors?: number;
  failOnInconclusive?: boolean;
  /** Replay the cases in a seeded order, and stop once a drop is certain. */
  earlyStop?: boolean;
  /** Stop early also once a drop is ruled out. */
  earlyPass?: boolean;
  seed?: number;
  /** Report the base's cases that the candidate lacks as removed. Otherwise they are an error. */
  allowMissing?: boolean;
  /** Numeric columns in which a rise is the change for the worse. */
  lowerIsBetter?: string[];
  /** Numeric columns that are not dimensions. */
  ignore?: string[];
}

/** Gates two tables of results from any harness: CSV, JSON or JSONL. */
export async function compareTables(
  baseFile: string,
  candidateFile: string,
  options: CompareOptions = {},
): Promise<GateResult> {
  const { alpha, margin, minDrop: min_drop, maxErrors: max_errors } = options;
  const policy = validate(gateSchema, { alpha, margin, min_drop, max_errors }, { file: "options" });
  const base = await readResults(baseFile);
  const candidate = await readResults(candidateFile);
  const columns = [...base.columns, ...candidate.columns];
  const ignored = known(options.ignore, columns);
  const numeric = [...new Set([base, candidate].flatMap(numericColumns))].filter(
    (name) => !ignored.includes(name),
  );
  const before = casesOf(base, numeric);
  const input: GateInput = {
    ...paired(before, casesOf(candidate, numeric), options),
    baseline: "compared",
    policy,
    onInconclusive: options.failOnInconclusive ? "fail" : "warn",
    canPass: true,
    looks: ONE_LOOK,
    seed: options.seed ?? 1,
    riskEvidence: [],
    reasons: [],
    columns: { lowerIsBetter: known(options.lowerIsBetter, columns) },
  };
  const stop = options.earlyPass ? "block_and_pass" : options.earlyStop && "block";
  // A stop must not hide a case that has no row.
  const result = wordAssessment(
    gate(stop && input.cases.every(wasRun) ? upToStop(input, stop) : input),
    "tables",
  );
  return { ...result, notes: [...result.notes, ...lopsided(numeric, result), ...blanks(baseFile, before)] };
}

async function readResults(file: string): Promise<Table> {
  const table = await readTable(file, RESULTS_TABLE);
  if (table.rows.length > 0) return table;
  throw new InputError("The table has no rows.", "Write a row for each run of each case.", { file });
}

function known(typed: string[] | undefined, columns: string[]): string[] {
  return (typed ?? []).map(snakeCase).map((name) => {
    if (columns.includes(name)) return name;
    const guess = nearest(name, columns);
    const fix = guess ? `Did you mean ${quoted(guess)}?` : "Name a column of the tables.";
    throw new InputError(`Neither table has a column ${quoted(name)}.`, fix);
  });
}

/** Takes the pairs out of `candidate`, which leaves the new cases. */
function paired(
  base: Map<string, CaseRows>,
  candidate: Map<string, CaseRows>,
  { allowMissing }: CompareOptions,
): Pick<GateInput, "cases" | "removed"> {
  const caseOf = (id: string, before?: CaseRows, now?: CaseRows): CaseResults => ({
    id,
    scenario: before?.scenario ?? now?.scenario,
    must_pass: Boolean(before?.must_pass || now?.must_pass),
    tools: [],
    baseline: evaluated(before?.traces ?? []),
    trials: now?.traces ?? [],
    confirming: [],
  });
  const cases: CaseResults[] = [];
  const removed: CaseResults[] = [];
  for (const [id, before] of base) {
    const now = candidate.get(id);
    candidate.delete(id);
    (now || !allowMissing || before.must_pass ? cases : removed).push(caseOf(id, before, now));
  }
  for (const [id, now] of candidate) cases.push(caseOf(id, undefined, now));
  return { cases, removed };
}

/** The run as it would have been, had it taken the cases one by one and stopped as soon as it could. */
function upToStop(whole: GateInput, early_stop: Looks["early_stop"]): GateInput {
  const input = { ...whole, looks: { ...whole.looks, early_stop } };
  const { seen } = untilStop(input, 1);
  return { ...input, cases: input.cases.map((each) => (seen.has(each) ? each : { ...each, trials: [] })) };
}

/** Most lists need no filtering, and a large table is spared the copies. */
function evaluated(rows: Observation[]): Observation[] {
  return rows.some(isError) ? rows.filter((row) => !isError(row)) : rows;
}

function lopsided(numeric: string[], { metrics, stopped_early }: GateResult): string[] {
  const compared = metrics.filter(({ kind, comparison }) => kind === "dimension" && comparison);
  const left = numeric.filter((column) => !compared.some(({ name }) => name === column));
  return left.length === 0 || stopped_early
    ? []
    : [`Not compared, since no case has it in both tables: ${named(left)}.`];
}

function blanks(file: string, base: Map<string, CaseRows>): string[] {
  const ids = [...base].filter(([, { traces }]) => traces.some(isError)).map(([id]) => id);
  return ids.length === 0
    ? []
    : [`Rows of ${basename(file)} with an empty "pass" were left out: ${named(ids)}.`];
}
