import { dirname } from "node:path";
import type { Project } from "../../config/load.js";
import type { FailingCase, PinResult } from "../../domain/baseline.js";
import { depthOf } from "../../domain/trial.js";
import { isKept, isRejected, tally } from "../../gate/trials.js";
import type { Host } from "../../io/host.js";
import { failsSinceRescore } from "../../report/pin.js";
import { causeOf } from "../../report/wording/warnings.js";
import { learningCounts, learningProblems, withLearning } from "../../run/learn.js";
import { fileFlags, partFlags } from "../../run/part.js";
import { baselineTraces, keptTrials } from "../../run/pinned.js";
import { addSpend, costOf, uncheckedCases } from "../../run/record.js";
import { replaySummary } from "../../run/replay.js";
import { wasEdited } from "../../run/results.js";
import { commandLine, withSetup } from "../../run/setup.js";
import { writeBaseline } from "../../store/baseline-write.js";
import { ignoreFiles } from "../../store/git-ignore.js";
import { markFinished } from "../../store/saved-traces.js";
import { placeFrom } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import { maskResult } from "../../text/mask.js";
import { unjudgedCriteria } from "../../tiers/judge/criteria.js";
import { stageOutlooks } from "./depth.js";
import { succeed } from "./earlier.js";
import { Keeper } from "./keeper.js";
import { refuseAllRejected, refuseOtherAgent, refuseUnevaluated, repeatedRecordings } from "./refusals.js";
import { addsToOld, type Pinning, type PinRequest, preparePin } from "./scope.js";
import { SHARD_FILES, shardPath, uniteShards } from "./shards.js";
import { collectPin, type PinnedSet } from "./sources.js";

/** Collects a set with every configured tier, and saves it. Whatever goes wrong, the old baseline stays as it was. */
export function executePin(project: Project, request: PinRequest, host: Host): Promise<PinResult> {
  return withSetup(project, host, request.apiKey, async (setup) => {
    const pinning = await preparePin(setup, request);
    const keeper = new Keeper(pinning, shardPath(pinning, "recordings"));
    const found = await (request.merge
      ? uniteShards(pinning, request.merge, keeper)
      : collectPin(pinning, keeper));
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
    return maskResult(
      await pinResult({ ...pinning, file }, { ...found, set: baseline }, keeper, weaker),
      setup.host,
    );
  });
}

/** Trials that were refused for how they went are not reused unasked, since the next pin is meant to go better. */
async function refuseUnfit(pinning: Pinning, { added, savedTo }: PinnedSet): Promise<void> {
  const { does, old } = pinning;
  refuseUnevaluated(added, savedTo !== undefined);
  if (savedTo !== undefined) await markFinished(savedTo);
  if (!addsToOld(pinning) && does !== "shard") refuseAllRejected(added);
  if (old && does === "trials") refuseOtherAgent(added, old);
}

async function pinResult(
  pinning: Pinning,
  found: PinnedSet,
  keeper: Keeper,
  weaker: string[],
): Promise<PinResult> {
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
  const outlook = request.shard ? [] : await stageOutlooks(setup, cases, baseline, request);
  const learning =
    config.checks.learn && !request.shard
      ? learningCounts(withLearning(baseline, cases, setup), cases)
      : undefined;
  const cost = costOf(found, added.decisions(), added.policy.configured);
  const addsRecordings = old && does === "trials" && found.savedTo === undefined;
  const allWeaker = [...weaker, ...lostByRescoring(pinning, found)];
  return {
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
    outlook,
    learning,
    weaker: allWeaker,
    warnings: [
      ...allWeaker,
      ...(learning ? learningProblems(learning, setup) : []),
      ...keeper.warnings(),
      ...found.warnings,
      ...(addsRecordings ? repeatedRecordings(added, old) : []),
      ...uncheckedCases(setup, cases),
      ...unjudgedCriteria(config, cases, setup.instruments.tiers, added.decisions()).warnings,
      ...new Set(outlook.flatMap(({ warnings }) => warnings)),
    ],
    cost,
  };
}

/** An edit that fails all of a case's old conversations, such as a tool's new name, is about another agent than theirs. */
function lostByRescoring({ setup, request, old }: Pinning, { added }: PinnedSet): string[] {
  if (!request.rescore || !old) return [];
  const before = keptTrials(old);
  const lost = added.cases
    .filter(
      ({ id, testCase, trials }) =>
        wasEdited(testCase, old) && before.get(id)?.includes(1) && !trials.some(isKept),
    )
    .map(({ id }) => id);
  return failsSinceRescore(
    lost,
    commandLine("pin", setup, [...fileFlags(request), ...partFlags({ cases: lost })]),
  );
}
