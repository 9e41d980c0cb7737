import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { configSchema } from "../../config/schema.js";
import type { Origin } from "../../domain/baseline.js";
import type { Host } from "../../io/host.js";
import { distributionOf } from "../../run/calibration.js";
import { originOf, rescoredSince } from "../../run/instruments.js";
import { CALIBRATION_VERSION, type Calibration, writeCalibration } from "../../store/calibration.js";
import { InputError } from "../../text/errors.js";
import { maskDeep } from "../../text/mask.js";
import { judgeIdentity } from "../../tiers/judge/identity.js";
import { type Saving, save, skipped } from "../ratings/saving.js";
import { inputsOrBaseline, labelsFor, projectIfAny, readSources, type Source } from "../ratings/sources.js";
import { assess, type InForce } from "./assess.js";
import type { Targets } from "./fit.js";
import { type CalibrationInputs, gatherSamples } from "./gather.js";
import { previousCalibration, wouldLose } from "./previous.js";
import type { CalibrateResult } from "./result.js";
import { openingOf, type Window } from "./window.js";

const DEFAULT_TARGET = 0.05;

export interface CalibrateRequest {
  /** Run folders, baselines, tables and files of labels. With none, the config's baseline. */
  inputs?: string[];
  config?: string;
  /** The largest share of bad traces that may pass. */
  falsePass?: number;
  /** The largest share of good traces that may be rejected. The same, unless given. */
  falseReject?: number;
  window?: Window;
  out?: string;
  dryRun?: boolean;
  /** Replace a calibration even with one that has too few labels. */
  force?: boolean;
}

/** Fits thresholds, and writes them for `run` to use. Paths are relative to the host's working directory. */
export async function calibrate(request: CalibrateRequest, host: Host): Promise<CalibrateResult> {
  const { cwd } = host;
  const project = await projectIfAny(request.config, cwd);
  const file = fileOf(request, project, cwd);
  const previous = await previousCalibration(file, request.force === true);
  const targets = targetsOf(request, previous);
  const sources = await sourcesOf(request, project, cwd);
  const labels = await labelsFor(sources, project, cwd);
  const found = await gatherSamples(sources, labels, openingOf(request.window, labels, host.now()));
  const gathered = { ...found, origin: found.origin ?? (await tableOrigin(project)) };

  const band = project?.config.verify ? project.config.thresholds.band : 0;
  const assessed = assess(gathered, targets, band, inForce(previous, gathered, project));
  const next = calibrationOf(assessed, gathered, targets, host);
  const saving = async (): Promise<Saving> => {
    if (request.dryRun) return skipped(file, cwd, "This was a dry run.");
    if (assessed.evidence.traces === 0) return skipped(file, cwd, "There is nothing to fit.");
    if (request.force || !wouldLose(previous, next, assessed.fit))
      return save(file, cwd, (to) => writeCalibration(to, next));
    return skipped(
      file,
      cwd,
      "It holds a threshold that these few labels cannot replace. Use --force to replace it.",
    );
  };
  const saved = await saving();
  const isProposed = saved.state === "written" || assessed.fit.accept.state !== "too_few";
  const effects = isProposed && project && !project.config.verify ? withoutL3(assessed) : [];
  return { ...assessed, warnings: [...assessed.warnings, ...effects], saved };
}

/** A table does not say who scored it. It is taken as the configured judge's, so that a new judge makes it stale. */
async function tableOrigin(project: Project | undefined): Promise<Origin | null> {
  const judge = project && (await judgeIdentity(project));
  return judge ? originOf({ judge, checks: null }) : null;
}

/** Nothing settles what such a project's judge defers, which changes what the thresholds mean. */
function withoutL3({ accept, evidence }: Pick<CalibrateResult, "accept" | "evidence">): string[] {
  if (evidence.traces === 0) return [];
  const effect =
    accept === null
      ? "with no `accept`, nothing can pass a trace, and runs are gated on the share not rejected"
      : "what these thresholds defer is rejected, good traces too";
  return [`The config has no \`verify\`, so ${effect}.`];
}

function fileOf({ out }: CalibrateRequest, project: Project | undefined, cwd: string): string {
  if (out !== undefined) return resolve(cwd, out);
  return resolve(project?.dir ?? cwd, configSchema.shape.calibration.parse(project?.config.calibration));
}

/** A recalibration keeps the targets that the team chose before. */
function targetsOf({ falsePass, falseReject }: CalibrateRequest, previous: Calibration | undefined): Targets {
  const targets = {
    false_pass: falsePass ?? previous?.targets.false_pass ?? DEFAULT_TARGET,
    false_reject: falseReject ?? falsePass ?? previous?.targets.false_reject ?? DEFAULT_TARGET,
  };
  if (Object.values(targets).every((target) => target > 0 && target < 1)) return targets;
  const mend =
    "No sample can prove a rate of 0, and a rate of 1 promises nothing. Give a share such as 0.05.";
  throw new InputError("A target must lie between 0 and 1.", mend);
}

async function sourcesOf(
  { inputs = [] }: CalibrateRequest,
  project: Project | undefined,
  cwd: string,
): Promise<Source[]> {
  const mend = "Name run folders, a baseline, or a table of case_id, confidence and pass.";
  const sources = await readSources(inputsOrBaseline(inputs, project, mend), cwd);
  if (sources.some(({ kind }) => kind !== "labels")) return sources;
  const join = "Also name the runs whose traces were labelled, which `review` keeps in .tiergate/reviewed.";
  throw new InputError("Labels alone hold no confidence to fit thresholds to.", join);
}

function inForce(
  previous: Calibration | undefined,
  { origin }: CalibrationInputs,
  project: Project | undefined,
): InForce | undefined {
  const applies = previous && rescoredSince(previous.origin, origin).length === 0;
  if (applies) return { from: "calibration", accept: previous.accept, reject: previous.reject };
  return project && { from: "config", ...project.config.thresholds };
}

function calibrationOf(
  { accept, reject }: Pick<CalibrateResult, "accept" | "reject">,
  { samples, origin }: CalibrationInputs,
  targets: Targets,
  host: Host,
): Calibration {
  const points = samples
    .flatMap(({ verified }) => verified)
    .map(({ case_id, confidence, good, probability, held }) => ({
      case_id,
      confidence,
      good,
      probability,
      held,
    }));
  return {
    version: CALIBRATION_VERSION,
    accept,
    reject,
    targets,
    time: host.now().toISOString(),
    origin,
    distribution: distributionOf(samples.flatMap(({ scored }) => scored)),
    points: maskDeep(points, host.mask),
  };
}
