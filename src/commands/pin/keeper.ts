import { recordingOf } from "../../agent/kept.js";
import type { Recorder } from "../../agent/record/recorder.js";
import type { Notice } from "../../domain/notice.js";
import { warning } from "../../domain/notice.js";
import type { Trace } from "../../domain/trace.js";
import type { SetHeader, Trial, TrialSet } from "../../domain/trial.js";
import { baselineFile, recordingsFolder } from "../../run/pinned.js";
import { toolsHash } from "../../run/rescore.js";
import type { RunCase } from "../../run/results.js";
import { linesOfRecording, Recordings } from "../../store/recordings.js";
import { NewRecordings } from "../../store/recordings-write.js";
import type { Fix } from "../../text/errors.js";
import { InputError } from "../../text/errors.js";
import { count, named } from "../../text/phrases.js";
import { addsToOld, type Pinning } from "./scope.js";

/** A pin's dealings with the recordings: keeping new ones, and lending the old ones to `--replay` and `--rescore`. */
export class Keeper {
  /** Where this pin keeps its recordings, if it keeps any. */
  readonly folder: string | undefined;
  readonly earlier: Recordings | undefined;
  /** Set once the agent is running with `agent.record`. */
  recorder: Recorder | undefined;
  private readonly fresh: NewRecordings | undefined;
  /** The key variables that each shard's agent had. */
  private readonly keysOfShards: (string[] | undefined)[] = [];
  private readonly said: Notice[] = [];

  /** `elsewhere` takes the new recordings in place of the project's folder. */
  constructor(
    private readonly pinning: Pinning,
    elsewhere?: string,
  ) {
    const { setup, request, file } = pinning;
    const folder = recordingsFolder(setup, request.recordings);
    const isAnothers = request.recordings === undefined && file !== baselineFile(setup, undefined);
    if (folder !== undefined && isAnothers) this.said.push(warning("recordings_left", {}));
    if (folder !== undefined && !isAnothers) {
      this.folder = elsewhere ?? folder;
      this.earlier = new Recordings(folder);
      this.fresh = new NewRecordings(this.folder, setup.host.signal);
    }
    if (request.replay || request.rescore) this.kept();
  }

  /** The old baseline and its recordings. It throws unless the project has what `--replay` or `--rescore` needs. */
  kept(): { old: TrialSet; recordings: Recordings } {
    const { setup, request, old } = this.pinning;
    const [flag, place] = [request.rescore ? "--rescore" : "--replay", { file: setup.project.file }];
    if (!this.earlier) {
      const fix: Fix = ({ pin }) =>
        `Set \`recordings\` to a folder, and run \`${pin()}\`. With --baseline, name the folder with --recordings.`;
      throw new InputError(`${flag} needs recordings.`, fix, place);
    }
    if (request.replay && !setup.project.config.agent.record)
      throw new InputError(
        "--replay needs the agent's model calls.",
        ({ pin }) => `Set agent.record, and run \`${pin()}\`.`,
        place,
      );
    if (!old?.header.recorded || (request.replay && !old.header.recorded.keys)) {
      const needs = request.replay ? "recordings and agent.record" : "recordings";
      throw new InputError(
        `${flag} needs a baseline that was pinned with ${needs}.`,
        ({ pin }) => `Run \`${pin()}\` first.`,
      );
    }
    return { old, recordings: this.earlier };
  }

  keep(trial: Trial, trace: Trace, { testCase, pinned }: RunCase): void {
    if (!this.fresh) return;
    const recording = trace.recording ?? recordingOf(trace, testCase, this.pinning.setup.host);
    trial.recording = this.fresh.add(linesOfRecording(recording));
    // A replayed trial has no time of its own. One that went just as before keeps the time that it took then.
    const seconds = trace.replay?.identical ? pinned[trace.trial]?.facts.measures.seconds : undefined;
    if (seconds !== undefined) trial.facts.measures.seconds = seconds;
  }

  /** Keeps the recordings of a shard's trials as this pin's own. */
  async takeOver(trials: Trial[], recordings: Recordings, { recorded }: SetHeader): Promise<void> {
    if (!this.fresh) return;
    this.keysOfShards.push(recorded?.keys);
    for (const trial of trials) {
      const lines = await recordings.lines(trial);
      if (lines) this.fresh.add(lines);
    }
    this.refuseLost(recordings, "Give the merge each shard's whole folder.");
  }

  /** Going on would drop pinned trials that nothing but new runs of the agent could bring back. */
  refuseLost(
    recordings = this.earlier,
    fix: Fix = ({ pin }) => `Restore them from git, or run \`${pin()}\`.`,
  ): void {
    const lost = [...(recordings?.lost ?? [])].sort();
    const [[, cause] = []] = lost;
    if (cause === undefined) return;
    const which = `${count(lost.length, "case")} cannot be used: ${named(lost.map(([id]) => id))}`;
    throw new InputError(`The recordings of ${which}. ${cause} The baseline was not written.`, fix);
  }

  /** What the baseline's first line says of the recordings. */
  async recorded(): Promise<SetHeader["recorded"]> {
    const { setup, request, old } = this.pinning;
    const isAdding = addsToOld(this.pinning);
    const before = isAdding || request.replay || request.rescore ? old?.header.recorded : undefined;
    if (!this.fresh) return before;
    const lists = [before?.keys, this.recorder && [...this.recorder.keys.had], ...this.keysOfShards].filter(
      (keys) => keys !== undefined,
    );
    const keys = lists.length > 0 ? [...new Set(lists.flat())].sort() : undefined;
    return { keys, tools: isAdding && before ? before.tools : await toolsHash(setup.project) };
  }

  write(baseline: TrialSet, writeBaseline: () => Promise<void>): Promise<void> {
    if (!this.fresh || !this.earlier) return writeBaseline();
    return this.fresh.write(
      baseline,
      this.earlier,
      [...(this.pinning.old?.cases.keys() ?? [])],
      writeBaseline,
    );
  }

  notices(): Notice[] {
    return [...this.said, ...(this.earlier?.notices(false) ?? [])];
  }
}
