import { existsSync } from "node:fs";
import type { Checkup } from "../../domain/checkup.js";
import type { CaseAdvice, PlantedFigures } from "../../domain/planted.js";
import type { Trace } from "../../domain/trace.js";
import type { TrialSet } from "../../domain/trial.js";
import { baselineFile, recordingsFolder } from "../../run/pinned.js";
import { plantedAt, uncheckedWarning } from "../../run/planted.js";
import { stagePolicy } from "../../run/policy.js";
import { RunResults } from "../../run/results.js";
import { traceFiles, tracesOfCases } from "../../run/sources.js";
import { readBaseline } from "../../store/baseline.js";
import { Recordings } from "../../store/recordings.js";
import { adviceFor } from "../pin/advice.js";
import { pinnedTraces, plantWithRules } from "../pin/planting.js";
import { type DoctorContext, found, fromNotices } from "./context.js";

/** What the rules catch of planted faults. Where there are conversations to plant in, it is of the cases as they are now. */
export async function checkPlanted(context: DoctorContext): Promise<Checkup[]> {
  const { setup, cases } = context;
  const file = baselineFile(setup, undefined);
  const baseline = existsSync(file) ? await readBaseline(file) : undefined;
  const { policy } = await stagePolicy(setup, { stage: "pr" });
  const figuresOf = (set: TrialSet | undefined, under = policy): PlantedFigures =>
    plantedAt(setup, RunResults.of(cases, set, under, setup.host).cases, under);
  const atPr = figuresOf(baseline);
  const judge = atPr.planted_detail?.judge;

  const traces = await conversations(context, baseline);
  const now = traces && (await plantWithRules(setup, cases, traces));
  const figures = figuresOf(now?.set ?? baseline, { ...policy, maxTier: "L1" });
  const advice = now && (await adviceFor(figures.planted?.weak_cases ?? [], now.planter, setup));
  return [
    aboutRules(context, figures, advice, baseline?.header.recorded !== undefined),
    ...fromNotices("planted", "planted-faults", uncheckedWarning(atPr)),
    ...(judge ? [found("planted", "judge_tried", { judge })] : []),
  ];
}

function aboutRules(
  { setup }: DoctorContext,
  figures: PlantedFigures,
  advice: CaseAdvice[] | undefined,
  canRescore: boolean,
): Checkup {
  const ids = figures.planted?.weak_cases;
  if (!ids) return found("planted", "not_planted", {});
  if (ids.length === 0) return found("planted", "no_weak_case", { figures });
  return found("planted", "weak_cases", {
    figures,
    ids,
    advice,
    canRescore,
    hasJudge: setup.instruments.judge !== null,
  });
}

/** The pinned conversations or, without recordings, the config's recorded traces. */
async function conversations(
  { setup, cases }: DoctorContext,
  baseline: TrialSet | undefined,
): Promise<AsyncIterable<Trace> | undefined> {
  const folder = recordingsFolder(setup, undefined);
  if (folder !== undefined && baseline?.header.recorded)
    return pinnedTraces(cases, baseline, new Recordings(folder));
  const files = await traceFiles(setup, undefined);
  return files && tracesOfCases(setup, files, new Set(cases.map(({ id }) => id)));
}
