// Where `agree`, `calibrate` and `health` read and write when the user names no file.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CONFIG_FILE, loadProject, type Project } from "../../config/load.js";
import { configSchema } from "../../config/schema.js";
import type { SavedFile } from "../../domain/agree.js";
import { labelFiles } from "../../run/labels.js";
import { type Label, readLabels } from "../../store/labels.js";
import { KEPT_FOLDER } from "../../store/reviewed.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { byKind, type Source } from "./sources.js";

/** These commands also work on bare tables, so a config is needed only if one was named. */
export async function projectIfAny(config: string | undefined, cwd: string): Promise<Project | undefined> {
  return config !== undefined || existsSync(resolve(cwd, CONFIG_FILE)) ? loadProject(config, cwd) : undefined;
}

/** The project's labels, and any among the sources. */
export async function allLabels(
  sources: readonly Source[],
  project: Project | undefined,
  cwd: string,
): Promise<Label[]> {
  return [...(await readLabels(await labelFiles(project, cwd))), ...byKind(sources).labels];
}

/** Where `review` has kept the project's runs, if it has. */
export function reviewedFolder(project: Project | undefined): string | undefined {
  const folder = project && resolve(project.dir, KEPT_FOLDER);
  return folder && existsSync(folder) ? folder : undefined;
}

/** The project's baseline, or else its reviewed runs. `fix` is the advice to give if it has neither. */
export function defaultInput(project: Project | undefined, fix: string): string {
  const baseline = project && resolve(project.dir, project.config.baseline);
  const found = [baseline, reviewedFolder(project)].find((path) => path && existsSync(path));
  if (found) return found;
  throw new InputError("No input was named, and there is no baseline to use instead.", fix);
}

/** The file that the config names under `key`. With no config, the default name in the working directory. */
export function defaultOutput(
  key: "agreement" | "calibration",
  project: Project | undefined,
  cwd: string,
): string {
  return resolve(project?.dir ?? cwd, configSchema.shape[key].parse(project?.config[key]));
}

export function skipped(file: string, cwd: string, why: string): SavedFile {
  return { state: "skipped", ...placeFrom(cwd, { file }), why };
}

/** Returns a failure to write and does not throw it, so that the user still sees the command's result. */
export async function save(file: string, cwd: string, write: () => Promise<void>): Promise<SavedFile> {
  const shown = placeFrom(cwd, { file });
  try {
    await write();
    return { state: "written", ...shown };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { state: "failed", ...shown, why: `${error.problem} ${error.mend} Or name another with --out.` };
  }
}
