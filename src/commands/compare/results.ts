import type { Observation } from "../../domain/decision.js";
import {
  cellBoolean,
  cellNumber,
  cellText,
  type Row,
  type Table,
  type TableOptions,
} from "../../io/table-cells.js";
import { InputError } from "../../text/errors.js";
import { firstSpellings } from "../../text/keys.js";
import { quoted } from "../../text/phrases.js";

/** One case's trials on one side. */
export interface SideCase {
  scenario?: string;
  must_pass: boolean;
  traces: Observation[];
}

interface CaseRows extends SideCase {
  first: Row;
  /** Once it has a second row: all of them, by their `trial`. */
  byTrial?: Map<unknown, Row>;
}

export const RESULTS_TABLE: TableOptions = {
  required: ["case_id", "pass"],
  aliases: new Map([
    ["id", "case_id"],
    ["case", "case_id"],
    ["passed", "pass"],
    ["success", "pass"],
  ]),
};

/** `unnamed_0` is the row number that pandas writes. */
const NOT_DIMENSIONS = ["case_id", "pass", "trial", "scenario", "must_pass", "unnamed_0"];
const CELLS_SAMPLED = 50;
const NO_HARD_ERRORS: Observation["hard_errors"] = [];

/** The further columns that are mostly numbers. A stray word in one is then an error, and hides no column. */
export function numericColumns({ columns, rows }: Table): string[] {
  return columns.filter((column) => {
    if (NOT_DIMENSIONS.includes(column)) return false;
    let [numbers, others] = [0, 0];
    for (const row of rows) {
      const kind = kindOf(row, column);
      if (kind === "number") numbers++;
      if (kind === "other") others++;
      if (numbers + others === CELLS_SAMPLED) break;
    }
    return numbers > others;
  });
}

function kindOf(row: Row, column: string): "number" | "blank" | "other" {
  try {
    return cellNumber(row, column) === undefined ? "blank" : "number";
  } catch {
    // "1,250" is refused as ambiguous, and is still a number that the user must hear about.
    return /^[+-]?\d+,\d+$/.test(String(row.values[column]).trim()) ? "number" : "other";
  }
}

export function casesOf({ rows }: Table, dimensions: string[]): Map<string, SideCase> {
  const cases = new Map<string, CaseRows>();
  const spelled = firstSpellings();
  for (const row of rows) {
    const id = cellText(row, "case_id");
    if (id === undefined) throw new InputError('"case_id" is empty.', "Give every row a case id.", row.place);
    const typed = cellText(row, "scenario");
    const scenario = typed && spelled(typed);
    const known = cases.get(id);
    const must_pass = cellBoolean(row, "must_pass") ?? false;
    const trace = traceOf(row, known?.traces.length ?? 0, dimensions);
    if (!known) {
      // A list that is pushed to reserves room for many, which 100,000 cases of one row would waste.
      cases.set(id, { scenario, must_pass, first: row, traces: [trace] });
      continue;
    }
    checkRepeat(id, row, known);
    if (scenario !== undefined && known.scenario !== undefined && scenario !== known.scenario) {
      const problem = `Case ${quoted(id)} is in scenario ${quoted(scenario)} here, and in ${quoted(known.scenario)} above.`;
      throw new InputError(problem, "Give a case one scenario, and each case its own id.", row.place);
    }
    known.scenario ??= scenario;
    known.must_pass ||= must_pass;
    known.traces.push(trace);
  }
  return cases;
}

/** A row that was pasted twice would pose as a second trial, and make the verdict surer than it is. */
function checkRepeat(id: string, row: Row, known: CaseRows): void {
  known.byTrial ??= new Map([[trialKey(known.first), known.first]]);
  const earlier = known.byTrial.get(trialKey(row));
  if (earlier) {
    const trial = cellText(row, "trial");
    const which = trial === undefined ? "Case" : `Trial ${quoted(trial)} of case`;
    const where = earlier.place.line === undefined ? "" : `, after line ${earlier.place.line}`;
    const fix = 'Remove the repeat, or number the runs of a case in a "trial" column.';
    throw new InputError(`${which} ${quoted(id)} appears again${where}.`, fix, row.place);
  }
  known.byTrial.set(trialKey(row), row);
}

function trialKey(row: Row): number | string | undefined {
  if (typeof row.values.trial === "number") return row.values.trial;
  const text = cellText(row, "trial");
  return String(Number(text)) === text ? Number(text) : text;
}

function traceOf(row: Row, trial: number, columns: string[]): Observation {
  const dimensions: Observation["dimensions"] = {};
  for (const column of columns) {
    const value = cellNumber(row, column);
    if (value !== undefined) dimensions[column] = value;
  }
  const pass = cellBoolean(row, "pass");
  const decision = pass === undefined ? "error" : pass ? "pass" : "reject";
  const trace: Observation = { trial, round: "first", decision, dimensions, hard_errors: NO_HARD_ERRORS };
  if (pass === undefined) trace.error = '"pass" is empty';
  return trace;
}
