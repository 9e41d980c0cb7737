import { isDeepStrictEqual } from "node:util";
import type { Case } from "../../domain/case.js";
import type { Restart } from "../../domain/gate.js";
import type { Trace } from "../../domain/trace.js";
import type { Day } from "../../gate/input.js";
import { prepareRun, type RunContext, type RunRequest } from "../../run/context.js";
import { gather } from "../../run/gather.js";
import { historyFile, historyLine } from "../../run/history.js";
import type { Conclusion } from "../../run/run.js";
import { conclude } from "../../run/run.js";
import type { Setup } from "../../run/setup.js";
import { sum } from "../../stats/paired.js";
import { type HistoryLine, readHistory } from "../../store/history.js";
import type { Gathered } from "../../store/shard.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { type ProductionSample, productionScenario, sampleProduction } from "./sample.js";

/** Production has no regression set, so each sampled trace stands as its own case, with nothing expected. */
function caseOf(trace: Trace, setup: Setup): Case {
  return {
    id: trace.case_id,
    input: trace.steps.find(({ role }) => role === "user")?.text ?? "",
    scenario: productionScenario(trace, setup) || undefined,
    must_pass: false,
    expect: {},
    metadata: {},
    place: trace.place ?? { file: setup.project.file },
  };
}

export async function preparePatrol(
  setup: Setup,
  request: RunRequest,
): Promise<{ context: RunContext; sample: ProductionSample }> {
  if (request.shard)
    throw new InputError("Patrol cannot be sharded.", "Its sample is small: leave --shard out.");
  const sample = await sampleProduction(setup, request.traces, request.seed ?? setup.project.config.seed);
  const cases = sample.traces.map((trace) => caseOf(trace, setup));
  // The regression set's baseline is of other tasks, so it is neither compared nor evidence of risk.
  return { context: await prepareRun(setup, { ...request, baseline: null }, cases), sample };
}

export async function runPatrol(setup: Setup, request: RunRequest): Promise<Conclusion> {
  const { context: prepared, sample } = await preparePatrol(setup, request);
  // Read first, so that a damaged history is found before any judge is paid.
  const history = await readHistory(historyFile(prepared));
  const { context, gathered } = await gather(prepared, sample.traces);
  return concludePatrol(
    context,
    { ...gathered, notices: [...sample.notices, ...gathered.notices] },
    sample,
    history,
  );
}

async function concludePatrol(
  context: RunContext,
  gathered: Gathered,
  sample: ProductionSample,
  lines: HistoryLine[],
): Promise<Conclusion> {
  const patrol = {
    sample: fingerprint(sample.traces.map(({ steps }) => fingerprint(steps)).sort()),
    population: sum([...sample.population.values()]),
    window: context.setup.project.config.patrol.window,
  };
  // This run's own line says how it was measured, and so which earlier lines are like it.
  const today = historyLine(
    await conclude(context, { ...gathered, transcripts: async () => [] }, { ...patrol, history: [] }),
  );
  return conclude(context, gathered, {
    ...patrol,
    history: daysLike(today, lines),
    restart: restartOf(today, lines),
  });
}

/** What two runs must share to be compared. A rate from another judge or bar is another quantity. */
const YARDSTICKS: Record<string, (line: HistoryLine) => unknown> = {
  "the config file": ({ config }) => config,
  "the tiers": ({ tiers }) => tiers,
  "the judge or its rubric": ({ judge_fingerprint }) => judge_fingerprint,
  "whether the judge is advisory": ({ judge_advisory }) => judge_advisory,
  "whether conversations have outcomes": ({ outcomes }) => outcomes,
  "the checks": ({ checks_fingerprint }) => checks_fingerprint,
  "the built-in rules": ({ rules }) => rules,
  "the thresholds": ({ thresholds }) => thresholds,
};

function changesBetween(a: HistoryLine, b: HistoryLine): string[] {
  return Object.entries(YARDSTICKS).flatMap(([name, of]) => (isDeepStrictEqual(of(a), of(b)) ? [] : name));
}

/** The patrol runs that were measured as `today` is. */
export function daysLike(today: HistoryLine, lines: HistoryLine[]): Day[] {
  return lines.flatMap((line) =>
    line.patrol && changesBetween(line, today).length === 0
      ? [{ ...line.patrol, verdict: line.verdict }]
      : [],
  );
}

/** Why the other patrol runs do not count: what changed since the latest. Another config's come last as a cause. */
function restartOf(today: HistoryLine, lines: HistoryLine[]): Restart | undefined {
  const unlike = lines.filter((line) => line.patrol && changesBetween(line, today).length > 0);
  const own = unlike.filter(({ config }) => config === today.config);
  const runs = own.length > 0 ? own : unlike;
  const last = runs.at(-1);
  return last && { runs: runs.length, changed: changesBetween(last, today) };
}
