import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { openAgent } from "../../agent/agent.js";
import { readCases } from "../../cases/read.js";
import { caseFingerprint } from "../../cases/record.js";
import type { Project } from "../../config/load.js";
import { BASELINE_VERSION, type Baseline, type PinResult, pinnedTrials } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import { ids } from "../../gate/trials.js";
import type { Host } from "../../io/host.js";
import { withFolderLock } from "../../io/lock.js";
import { Collector, traceFiles } from "../../run/collector.js";
import type { RunRequest } from "../../run/context.js";
import { baselineFile, differences, editedInPlace, pinPolicy } from "../../run/pinned.js";
import { costOf } from "../../run/record.js";
import { nextTrial, RunResults } from "../../run/results.js";
import { agentVersion, type Setup, withSetup } from "../../run/setup.js";
import { openTiers, type Tiers } from "../../run/tiers.js";
import { readBaseline } from "../../store/baseline.js";
import { writeBaseline } from "../../store/baseline-write.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { maskResult } from "../../text/mask.js";
import { list } from "../../text/phrases.js";
import { refuseOtherAgent, refuseUnfit, repeatedRecordings } from "./refusals.js";
import { pinSummary } from "./summary.js";

const PIN_TRACES = ".tiergate/pin/traces.jsonl";

export interface PinRequest
  extends Pick<RunRequest, "traces" | "trials" | "resume" | "apiKey" | "agentVersion"> {
  baseline?: string;
  /** `trials` pools these trials with the pinned ones; `cases` pins only the cases that are new. */
  add?: "trials" | "cases";
}

/** Runs every configured tier and writes the baseline. Whatever goes wrong, the old baseline stays as it was. */
export function executePin(project: Project, request: PinRequest, host: Host): Promise<PinResult> {
  return withSetup(project, host, request.apiKey, async (setup) => {
    const { config, dir } = project;
    const file = baselineFile(setup, request.baseline);
    const cases = await readCases(config.cases, dir);
    const kept = await keptBaseline(setup, file, cases, request);
    const due = request.add === "cases" ? cases.filter(({ id }) => !kept?.cases.has(id)) : cases;
    const policy = pinPolicy({ tiers: setup.instruments.tiers, thresholds: config.thresholds });
    const results = new RunResults(due, undefined, policy, setup.host);
    const tiers = await openTiers(setup, policy, { apiKey: request.apiKey });
    const collector = await collect(setup, results, tiers, request, kept).finally(tiers.close);
    refuseUnfit(results, kept === undefined);
    const pooledWith = request.add === "trials" ? kept : undefined;
    if (pooledWith) refuseOtherAgent(results, pooledWith);

    const baseline = {
      header: kept?.header ?? (await headerOf(setup, request, collector)),
      cases: pooled(results, kept),
    };
    setup.host.signal.throwIfAborted();
    await writeBaseline(file, baseline, config.gate.limits?.seconds?.max_rise);
    const summary = await pinSummary(setup, cases, baseline);
    const spend = { L2: tiers.judges.L2?.spend(), L3: tiers.judges.L3?.spend() };
    const result: PinResult = {
      baseline: placeFrom(host.cwd, { file }).file,
      agent_version: baseline.header.agent_version,
      judge_model: baseline.header.judge?.model ?? null,
      tiers: baseline.header.tiers,
      cases: baseline.cases.size,
      trials: pinnedTrials(baseline),
      traces_added: results.decisions().length,
      ...summary,
      warnings: [
        ...collector.warnings(cases),
        ...(pooledWith && collector.agentRuns === 0 ? repeatedRecordings(results, pooledWith) : []),
        ...Object.values(tiers.judges).flatMap((judge) => judge.notes()),
        ...summary.warnings,
      ],
      cost: costOf({ agent_runs: collector.agentRuns, spend }, results.decisions(), policy.configured),
    };
    return maskResult(result, setup.host);
  });
}

/** The pinned trials that this pin adds to. A fresh pin keeps none, and may replace a damaged file. */
async function keptBaseline(
  setup: Setup,
  file: string,
  cases: Case[],
  request: PinRequest,
): Promise<Baseline | undefined> {
  const { instruments } = setup;
  if (!request.add) {
    const old = existsSync(file) ? await readBaseline(file).catch(() => undefined) : undefined;
    if (!old || !editedInPlace(old.header.judge, instruments.judge)) return undefined;
    const problem = `The rubric was edited since the last pin, and still has version ${old.header.judge?.rubric.version}.`;
    throw new InputError(problem, "Give it a new version and the reason for the change, then pin again.");
  }
  const whole = "Pin the whole set again with `tiergate pin`.";
  if (!existsSync(file))
    throw new InputError("There is no baseline to add to.", "Run `tiergate pin` first.", { file });
  const kept = await readBaseline(file);
  const found = differences(kept.header, instruments, [
    ...new Set([...instruments.tiers, ...kept.header.tiers]),
  ]);
  if (found.length > 0)
    throw new InputError(`The baseline cannot be added to: ${list(found)}.`, whole, { file });
  const edited = cases.find(
    (each) => (kept.cases.get(each.id)?.fingerprint ?? caseFingerprint(each)) !== caseFingerprint(each),
  );
  if (edited && request.add === "trials") {
    throw new InputError(`Case "${edited.id}" was edited after it was pinned.`, whole, edited.place);
  }
  return kept;
}

async function collect(
  setup: Setup,
  results: RunResults,
  tiers: Tiers,
  request: PinRequest,
  kept?: Baseline,
): Promise<Collector> {
  const { project, host } = setup;
  const collector = new Collector(setup, results, tiers);
  const files = await traceFiles(setup, request.traces);
  if (files) {
    await collector.examineAll(collector.recorded(files));
    return collector;
  }
  const saveTo = resolve(host.cwd, PIN_TRACES);
  const resume = request.resume ? results.cases.map(({ testCase }) => testCase) : undefined;
  const trials = request.trials ?? project.config.pin.trials;
  await withFolderLock(dirname(saveTo), async () => {
    const agent = await openAgent(project, host, { saveTo, resume });
    await collector
      .runBatch(agent, { round: "first", ids: ids(results.cases), trials }, undefined, kept)
      .finally(() => agent.close());
  });
  return collector;
}

async function headerOf(
  setup: Setup,
  request: PinRequest,
  collector: Collector,
): Promise<Baseline["header"]> {
  const { thresholds, gate, stages } = setup.project.config;
  return {
    version: BASELINE_VERSION,
    agent_version: await agentVersion(setup, request.agentVersion),
    agent_models: [...collector.models].sort(),
    ...setup.instruments,
    policy: fingerprint([thresholds, gate, stages]),
    thresholds,
  };
}

/** Added trials are numbered on from the pinned ones. */
function pooled(results: RunResults, kept: Baseline | undefined): Baseline["cases"] {
  const cases = new Map(kept?.cases);
  for (const { id, testCase, evidence } of results.cases) {
    const pinned = cases.get(id);
    const added = pinned
      ? evidence.map((each, at) => ({ ...each, trial: nextTrial(pinned.trials) + at }))
      : evidence;
    const trials = [...(pinned?.trials ?? []), ...added];
    if (trials.length > 0) cases.set(id, { fingerprint: caseFingerprint(testCase), trials });
  }
  return cases;
}
