import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadProject, type Project } from "../../config/load.js";
import { type Dimension, loadRubric } from "../../config/rubric.js";
import { configSchema } from "../../config/schema.js";
import type { SavedFile, SkipReason } from "../../domain/agree.js";
import { type Notice, warning } from "../../domain/notice.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { labelFiles } from "../../run/labels.js";
import { commandsOf } from "../../run/setup.js";
import { type Label, readLabels } from "../../store/labels.js";
import { REVIEWED_FOLDER } from "../../store/reviewed.js";
import { CONFIG_FILE, type Commands, commandsFor } from "../../text/commands.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { judgeIdentity } from "../../tiers/judge/settings.js";
import { byKind, readSources, type Source } from "./sources.js";

/** Where `agree`, `calibrate` and `health` read and write, with a project or without one. */
export class ProjectFiles {
  private constructor(
    readonly project: Project | undefined,
    readonly cwd: string,
    readonly commands: Commands,
  ) {}

  /** These commands also work on bare tables, so a config is needed only if one was named. */
  static async open(config: string | undefined, host: Host): Promise<ProjectFiles> {
    const { cwd } = host;
    const hasConfig = config !== undefined || existsSync(resolve(cwd, CONFIG_FILE));
    const project = hasConfig ? await loadProject(config, cwd) : undefined;
    return new ProjectFiles(
      project,
      cwd,
      project ? commandsOf({ project, host }) : commandsFor(host.invocation),
    );
  }

  async judge(): Promise<JudgeIdentity | null> {
    return this.project ? judgeIdentity(this.project) : null;
  }

  async dimensions(): Promise<Dimension[]> {
    return this.project ? (await loadRubric(this.project)).dimensions : [];
  }

  /** The project's labels, and any among the sources. */
  async labels(sources: readonly Source[] = []): Promise<Label[]> {
    return [...(await readLabels(await labelFiles(this.project, this.cwd))), ...byKind(sources).labels];
  }

  /** The whole path of something in the project's folder, if it is there. */
  existing(path: string | undefined): string | undefined {
    const found = this.project && path && resolve(this.project.dir, path);
    return found && existsSync(found) ? found : undefined;
  }

  /** The named inputs, or else the baseline or the reviewed runs. `fix` is the advice to give if there are none. */
  async inputs(paths: string[], fix: string): Promise<Source[]> {
    if (paths.length > 0) return readSources(paths, this.cwd);
    const found = this.existing(this.project?.config.baseline) ?? this.existing(REVIEWED_FOLDER);
    if (found) return readSources([found], this.cwd);
    throw new InputError("No input was named, and there is no baseline to use instead.", fix);
  }

  /** `out`, or else the file that the config names under `key`, or else the default name in the working directory. */
  output(key: "agreement" | "calibration", out?: string): string {
    if (out !== undefined) return resolve(this.cwd, out);
    return resolve(this.project?.dir ?? this.cwd, configSchema.shape[key].parse(this.project?.config[key]));
  }

  skipped(file: string, why: SkipReason): SavedFile<Notice> {
    return { state: "skipped", ...placeFrom(this.cwd, { file }), why: warning("file_skipped", { why }) };
  }

  /** Returns a failure to write and does not throw it, so that the user still sees the command's result. */
  async save<T>(
    file: string,
    write: (file: string, value: T) => Promise<void>,
    value: T,
  ): Promise<SavedFile<Notice>> {
    const shown = placeFrom(this.cwd, { file });
    try {
      await write(file, value);
      return { state: "written", ...shown };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return {
        state: "failed",
        ...shown,
        why: warning("file_not_written", { problem: error.problem, fix: error.mend }),
      };
    }
  }
}
