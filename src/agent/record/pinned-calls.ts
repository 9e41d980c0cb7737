// What a run takes from the pinned trials' recordings.

import { isModels, type Recording, SERVICE } from "../../domain/recording.js";
import type { Trial } from "../../domain/trial.js";
import type { Recordings } from "../../store/recordings.js";
import { asFields } from "../../text/json.js";
import { textsIn } from "../../text/mask.js";
import { isSameDay } from "./clock.js";
import type { Replayable } from "./replies.js";
import { isGeneralRead, isPassingFailure, signsIn } from "./services.js";
import { changesProviderState } from "./state.js";
import type { Surroundings } from "./varying.js";

/** The pinned trials that a run replays. */
export interface ReplaySource {
  pinned: (caseId: string, trial: number) => Trial | undefined;
  /** Whether a saved trace was replayed from a recording that the case still has. */
  has: (caseId: string, from: { trial: number; recording: string }) => boolean;
  recordings: Recordings;
  /** The key variables that the agent had when it was pinned. */
  keys: readonly string[];
}

/** The pinned trials that a run is compared with, whether or not it replays them. */
export interface PinnedSource {
  trialsOf: (caseId: string) => readonly Trial[];
  /** Of every case, whether or not this run has it. */
  everyTrial: () => readonly Trial[];
  recordings: Recordings;
}

/** A pinned trial that a trial is replayed from. */
export interface ReplayedTrial {
  trial: number;
  /** Of its recording. */
  hash: string;
  recording: Recording;
}

/** What holds for all pinned trials of a case. */
interface CaseFacts {
  services: Replayable[];
  alwaysCallsModel: boolean;
  worksOutDates: boolean;
}

/** Trials of a case mostly run together, so the facts of the latest few are held. */
const CASES_HELD = 32;

export class PinnedCalls {
  /** The cases whose model calls are no longer replayed in this run. */
  readonly liveCases = new Set<string>();
  private shared: Promise<Replayable[]> | undefined;
  private readonly held = new Map<string, Promise<CaseFacts>>();

  constructor(
    private readonly replay: ReplaySource | undefined,
    private readonly all: PinnedSource | undefined,
  ) {}

  async twin(id: string, trial: number, { clock }: Surroundings): Promise<ReplayedTrial | undefined> {
    const pinned = this.liveCases.has(id) ? undefined : this.replay?.pinned(id, trial);
    const recording = pinned && (await this.replay?.recordings.read(pinned));
    if (!recording) return undefined;
    // The provider adds to what it keeps with each call, so equal bodies are not equal requests.
    if (recording.exchanges.some((each) => isModels(each) && changesProviderState(each))) return undefined;
    const then = recording.varies?.clock;
    // A model that worked "tomorrow" out from the clock would answer otherwise on another day.
    if (then && !isSameDay(then, clock()) && (await this.facts(id)).worksOutDates)
      recording.varies = { ...recording.varies, clock: undefined };
    return { trial: pinned.trial, hash: pinned.recording as string, recording };
  }

  async services(id: string): Promise<Replayable[]> {
    return this.replay ? (await this.facts(id)).services : [];
  }

  /** What a process that stays up asks for only once, such as a token. Any trial may be the one that asks. */
  async askedOnce(): Promise<Replayable[]> {
    if (!this.replay || !this.all) return [];
    this.shared ??= findAskedOnce(this.all);
    return this.shared;
  }

  async alwaysCallsModel(id: string): Promise<boolean> {
    return (await this.facts(id)).alwaysCallsModel;
  }

  private facts(id: string): Promise<CaseFacts> {
    const facts = this.held.get(id) ?? this.read(id);
    this.held.set(id, facts);
    if (this.held.size > CASES_HELD) this.held.delete(this.held.keys().next().value as string);
    return facts;
  }

  private async read(id: string): Promise<CaseFacts> {
    const trials = this.all?.trialsOf(id) ?? [];
    const facts: CaseFacts = { services: [], alwaysCallsModel: trials.length > 0, worksOutDates: false };
    for (const trial of trials) {
      const recording = await this.all?.recordings.read(trial);
      facts.alwaysCallsModel &&= recording?.exchanges.some(isModels) === true;
      if (!recording) continue;
      facts.worksOutDates ||= worksOutDates(recording);
      // A passing failure belongs to the trial that met it.
      const exchanges = recording.exchanges.filter(
        ({ via, status = 200 }) => via === SERVICE && !isPassingFailure(status),
      );
      facts.services.push({ exchanges, varies: recording.varies });
    }
    return facts;
  }
}

/** The reads with no id in them that one trial made and another did not, though both called the same tools. */
async function findAskedOnce({ everyTrial, recordings }: PinnedSource): Promise<Replayable[]> {
  const trials = everyTrial();
  const toolsOf = ({ facts }: Trial): string => facts.tools.join();
  const found = new Map<string, { first: Replayable; askers: Set<Trial> }>();
  for (const trial of trials) {
    const { exchanges = [], varies } = (await recordings.read(trial)) ?? {};
    for (const exchange of exchanges.filter(isGeneralRead)) {
      const key = `${exchange.host} ${exchange.path}`;
      const entry = found.get(key) ?? { first: { exchanges: [exchange], varies }, askers: new Set<Trial>() };
      found.set(key, entry);
      entry.askers.add(trial);
    }
  }
  const isSkippedAtTimes = (askers: Set<Trial>): boolean => {
    const tools = new Set([...askers].map(toolsOf));
    return trials.some((trial) => !askers.has(trial) && tools.has(toolsOf(trial)));
  };
  return [...found.values()].flatMap(({ first, askers }) =>
    first.exchanges.some(signsIn) || isSkippedAtTimes(askers) ? [first] : [],
  );
}

/** Whether a tool call has a date that the model was never told. */
function worksOutDates({ trace }: Recording): boolean {
  const messages = [trace.messages].flat().map(asFields);
  const told = textsIn(messages.filter(({ role }) => role !== "assistant")).join("\n");
  const dates =
    textsIn(messages.map(({ tool_calls }) => tool_calls))
      .join("\n")
      .match(/\d{4}-\d\d-\d\d/g) ?? [];
  return dates.some((date) => !told.includes(date));
}
