import { existsSync } from "node:fs";
import type { SavedFile, SkipReason } from "../../domain/agree.js";
import { type Notice, warning } from "../../domain/notice.js";
import type { Host } from "../../io/host.js";
import { rescoredSince } from "../../run/pinned.js";
import { distributionOf } from "../../run/policy.js";
import {
  CALIBRATION_VERSION,
  type Calibration,
  readCalibration,
  writeCalibration,
} from "../../store/calibration.js";
import { InputError } from "../../text/errors.js";
import { ProjectFiles } from "../ratings/project-files.js";
import type { Targets } from "./fit.js";
import { type LabelWindow, readCalibrationInputs } from "./inputs.js";
import { type FitSummary, type OldThresholds, summarize } from "./summary.js";

const DEFAULT_TARGET = 0.05;

export interface CalibrateRequest {
  /** Run folders, baselines, tables and files of labels. With none, the config's baseline. */
  inputs?: string[];
  config?: string;
  /** The largest share of bad traces that may pass. */
  falsePass?: number;
  /** The largest share of good traces that may be rejected. The same, unless given. */
  falseReject?: number;
  window?: LabelWindow;
  out?: string;
  dryRun?: boolean;
  /** Replace a calibration even with one that has too few labels. */
  force?: boolean;
}

/** Fits thresholds, and writes them for `run` to use. Paths are relative to the host's working directory. */
export async function calibrate(
  request: CalibrateRequest,
  host: Host,
): Promise<FitSummary & { notices: Notice[]; saved: SavedFile<Notice> }> {
  const files = await ProjectFiles.open(request.config, host);
  const { project } = files;
  const file = files.output("calibration", request.out);
  const previous = await readPrevious(file, request.force === true);
  const targets = chooseTargets(request, previous);
  const { inputs = [], window } = request;
  const { samples, origin, notices } = await readCalibrationInputs(inputs, window, files, host.now());

  // A calibration that was made with another judge or other checks no longer applies.
  const current = previous && rescoredSince(previous.origin, origin).length === 0 ? previous : undefined;
  const band = project?.config.verify ? project.config.thresholds.band : 0;
  const old: OldThresholds | undefined = current
    ? { from: "calibration", accept: current.accept, reject: current.reject }
    : project && { from: "config", ...project.config.thresholds };
  const summary = summarize(samples, targets, band, old);

  const whyNot = whyNotSave(request, summary, current);
  const verified = samples.flatMap((sample) => sample.verified);
  const points = verified.map(({ trial, unflagged, detail, ...point }) => point);
  const saved = whyNot
    ? files.skipped(file, whyNot)
    : await files.save(file, writeCalibration, {
        version: CALIBRATION_VERSION,
        accept: summary.accept,
        reject: summary.reject,
        targets,
        time: host.now().toISOString(),
        origin,
        distribution: distributionOf(samples.flatMap(({ scored }) => scored)),
        points,
      });
  const isProposed = saved.state === "written" || summary.fit.accept.state !== "too_few";
  if (isProposed && summary.evidence.traces > 0 && project && !project.config.verify) {
    notices.push(warning("no_verification", { accept: summary.accept }));
  }
  return { ...summary, notices, saved };
}

async function readPrevious(file: string, force: boolean): Promise<Calibration | undefined> {
  if (!existsSync(file)) return undefined;
  try {
    return await readCalibration(file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (force) return undefined;
    const fix = "Choose another file with --out, or replace it with --force.";
    throw new InputError(error.problem, fix, error.place);
  }
}

/** Unless new targets are given, those of the last calibration apply. */
function chooseTargets({ falsePass, falseReject }: CalibrateRequest, previous?: Calibration): Targets {
  const targets = {
    false_pass: falsePass ?? previous?.targets.false_pass ?? DEFAULT_TARGET,
    false_reject: falseReject ?? falsePass ?? previous?.targets.false_reject ?? DEFAULT_TARGET,
  };
  if (Object.values(targets).every((target) => target > 0 && target < 1)) return targets;
  const fix = "No sample can prove a rate of 0, and a rate of 1 promises nothing. Give a share such as 0.05.";
  throw new InputError("A target must lie between 0 and 1.", fix);
}

/**
 * The current file stays if the new fit would lose one of its thresholds only because labels are too few. A
 * threshold that is lost because good and bad traces overlap is evidence against the old one, so that fit is saved.
 */
function whyNotSave(
  { dryRun, force }: CalibrateRequest,
  { evidence, fit }: FitSummary,
  current: Calibration | undefined,
): SkipReason | undefined {
  if (dryRun) return "dry_run";
  if (evidence.traces === 0) return "no_evidence";
  if (force || !current) return undefined;
  const states = (["accept", "reject"] as const)
    .filter((side) => current[side] !== null)
    .map((side) => fit[side].state);
  return states.includes("too_few") && !states.includes("overlap") ? "too_few" : undefined;
}
