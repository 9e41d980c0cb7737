import { dirname } from "node:path";
import type { Project } from "../../config/load.js";
import type { FailingCase, PinResult } from "../../domain/baseline.js";
import type { Notice } from "../../domain/notice.js";
import { applying, warning } from "../../domain/notice.js";
import type { CaseAdvice } from "../../domain/planted.js";
import { depthOf } from "../../domain/trial.js";
import { isKept, isRejected, tally } from "../../gate/trials.js";
import type { Host } from "../../io/host.js";
import { baselineTraces, keptTrials } from "../../run/pinned.js";
import { plantedAt, uncheckedWarning } from "../../run/planted.js";
import { Planter } from "../../run/planter.js";
import { stagePolicy } from "../../run/policy.js";
import { addSpend, costOf } from "../../run/record.js";
import { replaySummary } from "../../run/replay.js";
import { RunResults, wasEdited } from "../../run/results.js";
import type { Setup } from "../../run/setup.js";
import { unusedTrials, withSetup } from "../../run/setup.js";
import { writeBaseline } from "../../store/baseline-write.js";
import { ignoreFiles } from "../../store/git-ignore.js";
import { markFinished } from "../../store/saved-traces.js";
import { placeFrom } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import { unjudgedCriteria } from "../../tiers/judge/criteria.js";
import { adviceFor } from "./advice.js";
import type { StageForecast } from "./depth.js";
import { stageForecasts } from "./depth.js";
import { succeed } from "./earlier.js";
import { Keeper } from "./keeper.js";
import {
  addedOnlyFailures,
  causeOf,
  refuseAllRejected,
  refuseOtherAgent,
  refuseUnevaluated,
  repeatedRecordings,
} from "./refusals.js";
import { addsToOld, type Pinning, type PinRequest, preparePin } from "./scope.js";
import { SHARD_FILES, shardPath, uniteShards } from "./shards.js";
import { collectPin, type PinnedSet } from "./sources.js";

/** What a pin wrote and found, as data. */
export interface PinOutcome {
  setup: Setup;
  figures: Omit<PinResult, "outlook" | "advice" | "weaker" | "warnings" | "notes">;
  forecasts: StageForecast[];
  advice: CaseAdvice[];
  /** The ways in which this baseline is weaker than those it replaces. */
  weaker: Notice[];
  notices: Notice[];
}

/** Collects a set with every configured tier, and saves it. Whatever goes wrong, the old baseline stays as it was. */
export function pinBaseline(project: Project, request: PinRequest, host: Host): Promise<PinOutcome> {
  return withSetup(project, host, request.apiKey, async (setup) => {
    const pinning = await preparePin(setup, request);
    const keeper = new Keeper(pinning, shardPath(pinning, "recordings"));
    const planter = new Planter(setup, pinning.cases);
    const found = await (request.merge
      ? uniteShards(pinning, request.merge, keeper)
      : collectPin(pinning, keeper, planter));
    await refuseUnfit(pinning, found);

    const { old, due } = pinning;
    const cases = new Map([...found.set.cases].filter(([, { trials }]) => trials.length > 0));
    const baseline = { header: { ...found.set.header, recorded: await keeper.recorded() }, cases };
    const weaker = old && !request.shard ? succeed(old, baseline, pinning, found.savedTo !== undefined) : [];
    const file = shardPath(pinning, "baseline") ?? pinning.file;
    setup.host.signal.throwIfAborted();
    if (due.length > 0 || request.shard)
      await keeper.write(baseline, () => writeBaseline(file, baseline, project.config.gate.limits?.seconds));
    if (request.shard) await ignoreFiles(dirname(file), Object.values(SHARD_FILES));
    return pinResult({ ...pinning, file }, { ...found, set: baseline }, { keeper, planter }, weaker);
  });
}

/** Trials that were refused for how they went are not reused unasked, since the next pin is meant to go better. */
async function refuseUnfit(pinning: Pinning, { added, savedTo, notices }: PinnedSet): Promise<void> {
  const { does, old } = pinning;
  refuseUnevaluated(added, savedTo !== undefined);
  if (savedTo !== undefined) await markFinished(savedTo);
  if (!addsToOld(pinning) && does !== "shard") refuseAllRejected(added, notices);
  if (old && does === "trials") refuseOtherAgent(added, old);
}

async function pinResult(
  pinning: Pinning,
  found: PinnedSet,
  { keeper, planter }: { keeper: Keeper; planter: Planter },
  weaker: Notice[],
): Promise<PinOutcome> {
  const { setup, request, does, cases, old } = pinning;
  const { set: baseline, added } = found;
  const { config } = setup.project;
  const traces = baselineTraces(baseline);
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  for (const { decision } of traces) counts[decision]++;
  const imperfect = [...groupBy(traces, ({ case_id }) => case_id)].flatMap(([id, trials]): FailingCase[] => {
    const rejected = trials.find(isRejected);
    return rejected ? [{ id, ...tally(trials), detail: causeOf(rejected) }] : [];
  });
  // A shard has too few of the cases to tell what the set can do.
  const forecasts = request.shard ? [] : await stageForecasts(setup, cases, baseline);
  const { policy: atPr } = await stagePolicy(setup, { stage: "pr" });
  const pinned = RunResults.of(cases, baseline, atPr, setup.host).cases;
  const planted = plantedAt(setup, pinned, { ...atPr, maxTier: "L3", mode: "full" });
  const cost = costOf(found, added.decisions(), added.policy.configured);
  const addsRecordings = old && does === "trials" && found.savedTo === undefined;
  const figures = {
    did: does,
    cases_pinned: added.cases.filter(({ ran }) => ran.length > 0).length,
    shard: request.shard,
    baseline: placeFrom(setup.host.cwd, { file: pinning.file }).file,
    recordings: keeper.folder && placeFrom(setup.host.cwd, { file: keeper.folder }).file,
    replay: replaySummary(added, cost.agent && addSpend([cost.agent, cost.user])),
    agent_version: baseline.header.agent_version,
    judge_model: baseline.header.judge?.model ?? null,
    tiers: baseline.header.tiers,
    cases: baseline.cases.size,
    trials: depthOf(baseline),
    traces_added: added.decisions().length,
    counts,
    flaky: imperfect.filter((each) => each.kept > 0),
    failing: imperfect.filter((each) => each.kept === 0),
    ...planted,
    cost,
  };
  const notices = [
    ...unusedTrials(pinning.setup, pinning.request),
    ...keeper.notices(),
    ...found.notices,
    ...(addsRecordings ? repeatedRecordings(added, old) : []),
    ...(request.shard ? [] : uncheckedWarning(plantedAt(setup, pinned, atPr))),
    ...unjudgedCriteria(config, cases, setup.instruments.tiers, added.decisions()),
    ...forecasts.flatMap((each) => each.notices),
  ];
  const advice = await adviceFor(planted.planted?.weak_cases ?? [], planter, setup);
  return {
    setup,
    figures,
    forecasts,
    advice,
    weaker: [
      ...weaker,
      ...lostByRescoring(pinning, found),
      ...(old && does === "trials" ? addedOnlyFailures(added, old) : []),
    ],
    notices,
  };
}

/** An edit that fails all of a case's old conversations, such as a tool's new name, is about another agent than theirs. */
function lostByRescoring({ request, old }: Pinning, { added }: PinnedSet): Notice[] {
  if (!request.rescore || !old) return [];
  const before = keptTrials(old);
  const lost = added.cases
    .filter(
      ({ id, testCase, trials }) =>
        wasEdited(testCase, old) && before.get(id)?.includes(1) && !trials.some(isKept),
    )
    .map(({ id }) => id);
  return applying(lost.length > 0 && warning("lost_by_rescoring", { ids: lost }));
}
