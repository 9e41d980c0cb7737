import type { Project } from "../../config/load.js";
import { PLANTED_KINDS } from "../../domain/planted.js";
import type { Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { pinPolicy } from "../../run/pinned.js";
import { Planter } from "../../run/planter.js";
import { RunResults } from "../../run/results.js";
import { headerOf, withSetup } from "../../run/setup.js";
import { traceFiles, tracesOfCases } from "../../run/sources.js";
import { openTiers } from "../../run/tiers.js";
import { InputError } from "../../text/errors.js";
import { type Estimated, estimate, unansweredTraces } from "../run.js";
import { DEPTH_STEP } from "./depth.js";
import { Keeper } from "./keeper.js";
import { pinnedTraces, plantWithRules } from "./planting.js";
import { type Pinning, type PinRequest, preparePin } from "./scope.js";
import { fixedTrials } from "./sources.js";

/** What a pin would ask of the judges, planted copies included. It runs the rules, and neither the agent nor a judge. */
export async function estimatePin(project: Project, request: PinRequest, host: Host): Promise<Estimated> {
  if (request.merge)
    throw new InputError("--dry-run does not go with --merge.", "A merge asks no judge, so leave it out.");
  return withSetup(project, host, request.apiKey, async (setup) => {
    const pinning = await preparePin(setup, request);
    const results = RunResults.of(pinning.due, undefined, pinPolicy(headerOf(setup, null)), setup.host);
    const files = request.rescore ? undefined : await traceFiles(setup, request);
    const kept = request.rescore ? new Keeper(pinning).kept() : undefined;
    const recorded = (): AsyncIterable<Trace> | undefined =>
      kept
        ? pinnedTraces(pinning.due, kept.old, kept.recordings)
        : files && tracesOfCases(setup, files, results.byId);
    const copies = project.config.judge ? await copiesToJudge(pinning, recorded()) : [];
    const tiers = await openTiers(setup, results.policy, { apiKey: request.apiKey, dryRun: true });
    const work = { recorded: recorded(), trials: fixedTrials(pinning) ?? DEPTH_STEP, copies };
    return estimate({ setup, results, stage: "pin" }, tiers, work).finally(tiers.close);
  });
}

/** Before the agent has run, every kind of fault is taken to fit and to get past the rules. */
async function copiesToJudge(
  { setup, cases, due }: Pinning,
  recorded: AsyncIterable<Trace> | undefined,
): Promise<Trace[]> {
  const idsIn = (planter: Planter): string[] =>
    planter.judgedCases().flatMap((each) => (due.includes(each) ? each.id : []));
  if (!recorded) return [...unansweredTraces(idsIn(new Planter(setup, cases)), PLANTED_KINDS.length)];
  const { planter } = await plantWithRules(setup, cases, recorded);
  return idsIn(planter).flatMap((id) => planter.forJudge(id).map(([, copy]) => copy));
}
