// A trial is one run of one case. A baseline, a run and a shard are each a set of trials, which `collect` fills from a
// source as a plan asks.

import * as z from "zod";
import type { Round } from "./decision.js";
import { thresholdsSchema } from "./decision.js";
import { text, texts } from "./fields.js";
import type { PathFacts } from "./metric.js";
import type { PlantedCopies } from "./planted.js";
import type { TrialReplay } from "./recording.js";
import { judgeIdentitySchema, shardSchema } from "./run.js";
import type { Findings } from "./signal.js";
import { tierSchema } from "./signal.js";

/**
 * One run of one case: what the tiers found, or why they could not. Any policy that needs no other tier can decide it.
 * Its conversation is let go once the tiers have seen it, and `recording` names the stored one.
 */
export interface Trial {
  case_id: string;
  trial: number;
  round: Round;
  scenario?: string;
  findings: Findings;
  facts: PathFacts;
  paired_with?: number;
  /** For a pinned trial: the hash of its recording. */
  recording?: string;
  replay?: TrialReplay;
  trace_hash?: string;
  /** On one pinned trial of a case: what became of its copies with planted faults. */
  planted?: PlantedCopies;
  /** Of what the agent said and called. Only a case that may be unchecked has it, to tell whether that changed. */
  answer_hash?: string;
  /** The environment's own finding. No tier before L3 sees it. */
  outcome?: boolean;
  /** What people found. It is looked up for each run, and a baseline does not store it. */
  label?: { good: boolean; by: string };
}

/** Fingerprints of files at the time of a pin. */
export const pinnedFilesSchema = z.object({
  /** Of the agent's files: without the text that git did not track and, where there was any, with it. */
  agent: texts,
  /** Of the files of traces, where those were in a repository. */
  traces: text.optional(),
});
export type PinnedFiles = z.output<typeof pinnedFilesSchema>;

/** What made the signals. Two sets of signals are compared only where this agrees, for the tiers in use. */
export const instrumentsSchema = z.object({
  tiers: z.array(tierSchema).min(1),
  /** The fingerprint of the checks. */
  checks: text,
  judge: judgeIdentitySchema.nullable(),
  /** The fingerprint of L3's sources, and its judge if it has one. */
  verify: z.object({ fingerprint: text, judge: judgeIdentitySchema.nullable() }).nullable(),
});
export type Instruments = z.output<typeof instrumentsSchema>;

/** What measured a set's trials, and of which agent. It holds no time, so pinning the same traces again changes nothing. */
export const setHeaderSchema = instrumentsSchema.extend({
  /** The version of the rules that gave the signals. */
  rules: z.int().min(1),
  /** Set where it has only one share of the cases. */
  shard: shardSchema.optional(),
  /** Set on a shard of a pin: the fingerprint of the agent's files. */
  shard_source: text.optional(),
  agent_version: text.nullable(),
  agent_models: texts,
  /** Set where it was pinned from recorded traces. */
  files: pinnedFilesSchema.optional(),
  /** The model that played the user, if one did, and the fingerprint of its settings. */
  user: z.object({ model: text, settings: text }).optional(),
  /** Set where it was pinned with recordings. */
  recorded: z
    .object({
      /** The names of the key variables that the agent had. Absent where its model calls were not recorded. */
      keys: texts.optional(),
      /** The fingerprint of the config's `tools`. */
      tools: text.optional(),
    })
    .optional(),
  /** The fingerprint of the thresholds, the gate and the stages. Signals do not depend on them. */
  policy: text,
  thresholds: thresholdsSchema,
});
export type SetHeader = z.output<typeof setHeaderSchema>;

/**
 * What a trial was up to and including a pin: 1 if not rejected, 0 if rejected, null if it did not exist. Pins are
 * numbered from 1. Only changes are kept, oldest first, so a pin touches just the lines of trials that changed.
 */
export type EarlierResult = [pin: number, kept: 0 | 1 | null];

export interface CaseTrials {
  /** Of the case as it stood when it was run. */
  fingerprint: string;
  /** Of the case's own fields, which the agent sees. Absent where it has none, and null where they are not known. */
  fields?: string | null;
  /** By trial, for those that have changed from one pin to the next. */
  earlier?: Record<number, EarlierResult[]>;
  /** In the order of their numbers. */
  trials: Trial[];
  /** The checks that these trials were never put to. It is worked out for a run, and is not stored. */
  lacks?: readonly string[];
}

export interface TrialSet {
  header: SetHeader;
  /** By case id. */
  cases: Map<string, CaseTrials>;
}

/** One confirming trial of a case: replayed from the pinned trial with this number or, without one, live. */
export interface Rerun {
  id: string;
  from?: number;
}

/** Run each of these cases `trials` more times, as often as it is listed. A source that has a fixed set of trials gives those that it has. */
export interface Batch {
  round: Round;
  ids: string[];
  trials: number;
  reruns?: Rerun[];
}

/** What to run next, or nothing once the set is all that is wanted. */
export type Plan = (soFar: TrialSet) => Batch | undefined | Promise<Batch | undefined>;

/** The most trials that a case has. */
export function depthOf({ cases }: TrialSet): number {
  return [...cases.values()].reduce((most, { trials }) => Math.max(most, trials.length), 0);
}

export function trialsOf({ cases }: TrialSet): Trial[] {
  return [...cases.values()].flatMap(({ trials }) => trials);
}
