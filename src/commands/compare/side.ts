// Reads one side of a comparison: a table, a run's folder, or the results of promptfoo or Inspect.

import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { DecidedTrace, Observation } from "../../domain/decision.js";
import type { Measures } from "../../domain/metric.js";
import type { ComparedSide } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { endingOf, isJsonFile, readTable, readTableRecords, recordsToTable } from "../../io/table.js";
import { snakeCase, type Table } from "../../io/table-cells.js";
import { RUN_FILES, readRunFolder } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";
import { asFields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { inspectResults, promptfooResults, type Scored } from "./harnesses.js";
import { casesOf, numericColumns, RESULTS_TABLE, type SideCase } from "./results.js";

export interface Side {
  path: string;
  /** The names that `--ignore` and `--lower-is-better` may give. */
  columns: string[];
  /** Those of them that hold scores. */
  scores: string[];
  /** Its cases, with these scores as their dimensions. */
  cases: (scores: string[]) => Map<string, SideCase>;
  /** What was tested. A plain table does not say. */
  agent?: Pick<ComparedSide, "models" | "version">;
  /** By case, the fingerprints of promptfoo's assertions. */
  assertions?: Map<string, string[] | undefined>;
  /** Only for a run's folder. */
  run?: RunResult;
}

export async function readSide(path: string): Promise<Side> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return readRun(path);
  if (endingOf(path) === "eval") {
    const fix = "Convert it with `inspect log convert --to json --output-dir DIR FILE`.";
    throw new InputError("This is Inspect's packed log.", fix, { file: path });
  }
  if (!isJsonFile(path)) return tableSide(await readTable(path, RESULTS_TABLE), path);
  const records = await readTableRecords(path);
  const first = asFields(records[0]?.value);
  const isOwn = basename(path) === RUN_FILES.result ? "provenance" in first : "hard_errors" in first;
  if (isOwn && [RUN_FILES.result, RUN_FILES.decisions].some((name) => name === basename(path)))
    return readRun(dirname(path));
  const scored = promptfooResults(records, path) ?? inspectResults(first, path);
  return scored ? scoredSide(scored, path) : tableSide(recordsToTable(records, path, RESULTS_TABLE), path);
}

function tableSide(table: Table, path: string): Side {
  if (table.rows.length === 0) {
    throw new InputError("The table has no rows.", "Write a row for each run of each case.", { file: path });
  }
  return {
    path,
    columns: table.columns,
    scores: numericColumns(table),
    cases: (scores) => casesOf(table, scores),
  };
}

function scoredSide({ trials, agent }: Scored, path: string): Side {
  const observed = trials.map(({ id, scenario, pass, scores, usage }) => {
    const trace: Observation = {
      trial: 0,
      round: "first",
      decision: pass === undefined ? "error" : pass ? "pass" : "reject",
      dimensions: Object.fromEntries(Object.entries(scores).map(([name, value]) => [snakeCase(name), value])),
      hard_errors: [],
      // The gate takes each measure that is there, and these tools do not count turns or calls.
      measures: usage as Measures,
    };
    if (pass === undefined) trace.error = "The run has an error, or no score.";
    return { id, scenario, trace };
  });
  const assertions = new Map(trials.map((trial) => [trial.id, trial.assertions]));
  return { ...observedSide(observed, path), agent, assertions };
}

interface Observed {
  id: string;
  scenario?: string;
  trace: Observation;
}

function observedSide(all: Observed[], path: string): Side {
  if (all.length === 0) throw new InputError("There are no results here.", "Run it again.", { file: path });
  const scores = [...new Set(all.flatMap(({ trace }) => Object.keys(trace.dimensions)))];
  const caseOf = (trials: Observed[], kept: string[]): SideCase => ({
    scenario: trials[0]?.scenario,
    must_pass: false,
    traces: trials.map(({ trace }, trial) => {
      const dimensions = Object.entries(trace.dimensions).filter(([name]) => kept.includes(name));
      return { ...trace, trial, dimensions: Object.fromEntries(dimensions) };
    }),
  });
  const byCase = [...groupBy(all, ({ id }) => id)];
  return {
    path,
    columns: scores,
    scores,
    cases: (kept) => new Map(byCase.map(([id, trials]) => [id, caseOf(trials, kept)])),
  };
}

async function readRun(dir: string): Promise<Side> {
  const { result, decisions } = await readRunFolder(dir);
  if (result.shard || result.patrol) {
    const [what, fix] = result.shard
      ? ["one shard of a run", "Merge the shards first, and name the folder of the merged run."]
      : [
          "a sample of production, which has no cases to pair",
          "Name the folder of a run of the regression set.",
        ];
    throw new InputError(`This is ${what}.`, fix, { file: dir });
  }
  // Confirming trials were run because of how the first ones went, and would bias the test.
  const observed = decisions
    .filter(({ round }) => round !== "confirming")
    .map((decided) => ({ id: decided.case_id, scenario: decided.scenario, trace: unpinned(decided) }));
  const { agent_models: models, agent_version: version } = result.provenance;
  return { ...observedSide(observed, dir), agent: { models, version }, run: result };
}

/** A trial without what tied it to its own run's baseline and rounds, which the other side does not share. */
function unpinned(decided: DecidedTrace): Observation {
  const {
    trial,
    decision,
    error,
    dimensions,
    unproven,
    doubt,
    hard_errors,
    measures,
    tools,
    handed_over,
    early,
    truth,
  } = decided;
  const found = {
    decision,
    error,
    dimensions,
    unproven,
    doubt,
    hard_errors,
    early,
    truth,
    signals: decided.signals,
  };
  return { trial, round: "first", ...found, measures, tools, handed_over };
}
