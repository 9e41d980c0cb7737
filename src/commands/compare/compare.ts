import { basename } from "node:path";
import { gateSchema } from "../../config/gate.js";
import type { CaseResults, Observation } from "../../domain/decision.js";
import type { Assessment, GateReason } from "../../domain/gate.js";
import type { MeasureName } from "../../domain/metric.js";
import { applying, type Notice, note } from "../../domain/notice.js";
import type { ComparedSide, CompareResult, ScoreGap } from "../../domain/result.js";
import type { RunResult } from "../../domain/run.js";
import { gate } from "../../gate/gate.js";
import type { GateInput } from "../../gate/input.js";
import { ONE_LOOK } from "../../gate/looks.js";
import { Planner } from "../../gate/plan.js";
import { countWhere, isCompared, isError, shareWhere, wasRun } from "../../gate/trials.js";
import { snakeCase } from "../../io/table-cells.js";
import { validate } from "../../io/validate.js";
import { collect, type TrialSource } from "../../run/collect.js";
import { InputError } from "../../text/errors.js";
import { nearest, quoted } from "../../text/phrases.js";
import { changedAssertions, correctedBetween, refuseUnlike, runNotices } from "./measuring.js";
import type { SideCase } from "./results.js";
import { readSide, type Side } from "./side.js";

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
  seed?: number;
  /** Report the base's cases that the candidate lacks as removed. Otherwise they are an error. */
  allowMissing?: boolean;
  /** Numeric columns in which a rise is the change for the worse. */
  lowerIsBetter?: string[];
  /** Numeric columns that are not dimensions. */
  ignore?: string[];
}

/** Gates two tables, two of Tiergate's run folders, or two results of promptfoo or Inspect. */
export async function compareSides(
  basePath: string,
  candidatePath: string,
  options: CompareOptions = {},
): Promise<Pick<CompareResult, "sides"> & { assessment: Assessment; notices: Notice[] }> {
  if ("earlyPass" in options)
    throw new InputError(
      "--early-pass (earlyPass) was removed: a run passes only once every case has run.",
      "Use --early-stop (earlyStop), which stops once a drop is certain.",
    );
  const { alpha, margin, minDrop: min_drop, maxErrors: max_errors } = options;
  const policy = validate(gateSchema, { alpha, margin, min_drop, max_errors }, { file: "options" });
  const base = await readSide(basePath);
  const candidate = await readSide(candidatePath);
  const areRuns = base.run !== undefined && candidate.run !== undefined;
  if (base.run && candidate.run) refuseUnlike(base.run, candidate.run);
  const columns = [...base.columns, ...candidate.columns];
  const ignored = known(options.ignore, columns);
  const lowerIsBetter = known(options.lowerIsBetter, columns);
  const scores = [...new Set([...base.scores, ...candidate.scores])].filter(
    (name) => !ignored.includes(name),
  );
  const before = base.cases(scores);
  const { cases, removed } = paired(before, candidate.cases(scores), options);
  if (candidate.run) applyMarks(cases, candidate.run);
  // A run has no ratings for a trace that the rules rejected, and that is no loss of evidence.
  const gaps = areRuns ? [] : scores.flatMap((name) => gapIn(name, cases) ?? []);
  const added = candidate.scores.filter((name) => !base.scores.includes(name));
  const changed = changedAssertions(base, candidate, options.allowMissing);
  const input: GateInput = {
    cases,
    removed,
    baseline: "compared",
    policy,
    onInconclusive: options.failOnInconclusive ? "fail" : "warn",
    canPass: [base, candidate].every(({ run }) => run?.rate_of !== "not rejected"),
    advisoryJudge: candidate.run?.judge_standing?.state === "unusable",
    looks: ONE_LOOK,
    seed: options.seed ?? 1,
    riskEvidence: [],
    corrected: correctedBetween(base, candidate),
    reasons: [
      ...changed.reasons,
      ...gaps.filter(({ isMost }) => isMost).map((gap) => missingScore(gap, added)),
    ],
    columns: areRuns && lowerIsBetter.length === 0 ? undefined : { lowerIsBetter },
  };
  // A stop must not hide a case that has no row.
  const mayStop = options.earlyStop && cases.every(wasRun);
  const assessment = gate(mayStop ? await upToStop(input) : input);
  const unscored = [...before].filter(([, { traces }]) => traces.some(isError)).map(([id]) => id);
  const notices = [
    ...runNotices(base, candidate, assessment.verdict),
    ...changed.notices,
    ...scoreNotices(scores, gaps, assessment),
    ...applying(unscored.length > 0 && note("unscored_rows", { file: basename(basePath), ids: unscored })),
  ];
  if (!base.agent && !candidate.agent) return { assessment, notices };
  const compared = cases.filter(isCompared);
  const sides = {
    base: describeSide(
      base,
      compared.map(({ baseline }) => baseline),
    ),
    candidate: describeSide(
      candidate,
      compared.map(({ trials }) => trials),
    ),
  };
  return { assessment, notices, sides };
}

function known(typed: string[] | undefined, columns: string[]): string[] {
  return (typed ?? []).map((name) => {
    const found = columns.find((column) => snakeCase(column) === snakeCase(name));
    if (found !== undefined) return found;
    const guess = nearest(snakeCase(name), columns);
    const fix = guess ? `Did you mean ${quoted(guess)}?` : "Name a column of the tables.";
    throw new InputError(`Neither table has a column ${quoted(snakeCase(name))}.`, fix);
  });
}

/** A run's folder does not hold its cases. Its result names those in quarantine, and the must_pass ones that failed. */
function applyMarks(cases: CaseResults[], { changes, grounds }: RunResult): void {
  const mustPass = new Set(grounds.flatMap((reason) => (reason.code === "must_pass" ? reason.cases : [])));
  const quarantines = new Map(changes.map(({ id, quarantine }) => [id, quarantine]));
  for (const each of cases) {
    each.quarantine = quarantines.get(each.id);
    each.must_pass ||= mustPass.has(each.id);
  }
}

/** `added` are the candidate's new scores, one of which may be the same under another name. */
function missingScore(gap: ScoreGap, added: string[]): GateReason {
  const guess = nearest(gap.name, added) ?? (added.length === 1 ? added[0] : undefined);
  return { verdict: "error", code: "missing_score", gap, guess, cases: [] };
}

/** How much of a score of the base the candidate lacks, if any. Rows that could not be evaluated count as errors already. */
function gapIn(name: string, cases: CaseResults[]): ScoreGap | undefined {
  const has = ({ dimensions }: Observation): boolean => Object.hasOwn(dimensions, name);
  const gap = { name, rows: 0, empty: 0, expected: 0 };
  for (const { baseline, trials } of cases) {
    if (!baseline.some(has)) continue;
    const rows = evaluated(trials);
    gap.rows += rows.length;
    gap.empty += rows.length - countWhere(rows, has);
    gap.expected += rows.length * shareWhere(baseline, has);
  }
  const filled = gap.rows - gap.empty;
  if (filled > gap.expected - 0.5) return undefined;
  return { name, rows: gap.rows, empty: gap.empty, isMost: filled <= gap.expected / 2 };
}

/** Each case weighs the same, as it does in the gate's metrics. */
function describeSide({ path, agent }: Side, cases: Observation[][]): ComparedSide {
  const meanOf = (values: (number | null | undefined)[]): number | null => {
    const given = values.filter((value) => typeof value === "number");
    return given.length === 0 ? null : given.reduce((sum, value) => sum + value, 0) / given.length;
  };
  const mean = (name: MeasureName): number | null =>
    meanOf(cases.map((trials) => meanOf(trials.map(({ measures }) => measures?.[name]))));
  const { models = [], version = null } = agent ?? {};
  return {
    name: basename(path),
    models,
    version,
    cost: mean("cost"),
    tokens: mean("tokens"),
    seconds: mean("seconds"),
  };
}

/** Takes the pairs out of `candidate`, which leaves the new cases. */
function paired(
  base: Map<string, SideCase>,
  candidate: Map<string, SideCase>,
  { allowMissing }: CompareOptions,
): Pick<GateInput, "cases" | "removed"> {
  const caseOf = (id: string, before?: SideCase, now?: SideCase): CaseResults => ({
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

/** The run as it would have been, had the plan asked for the candidate's rows and stopped as soon as it could. */
async function upToStop(whole: GateInput): Promise<GateInput> {
  const rows = new Map(whole.cases.map(({ id, trials }) => [id, trials]));
  const table: TrialSource<CaseResults, undefined> = {
    cases: new Map(whole.cases.map((each) => [each.id, { ...each, trials: [] }])),
    header: () => undefined,
    draw: async ({ ids }, _, add) => {
      for (const case_id of ids) for (const row of rows.get(case_id) ?? []) add({ ...row, case_id });
    },
  };
  const looks = { ...ONE_LOOK, early_stop: true };
  const inputOf = (cases: Map<string, CaseResults>): GateInput => ({
    ...whole,
    looks,
    cases: [...cases.values()],
  });
  const planner = new Planner({ trials: 1 });
  return inputOf((await collect(table, ({ cases }) => planner.next(inputOf(cases)))).cases);
}

/** Most lists need no filtering, and a large table is spared the copies. */
function evaluated(rows: Observation[]): Observation[] {
  return rows.some(isError) ? rows.filter((row) => !isError(row)) : rows;
}

function scoreNotices(scores: string[], gaps: ScoreGap[], { metrics, stopped_early }: Assessment): Notice[] {
  const compared = metrics.filter(({ kind, comparison }) => kind === "dimension" && comparison);
  const names = scores.filter((score) => ![...compared, ...gaps].some(({ name }) => name === score));
  return [
    ...applying(!stopped_early && names.length > 0 && note("one_sided_scores", { names })),
    ...gaps.filter(({ isMost }) => !isMost).map((gap) => note("score_gap", gap)),
  ];
}
