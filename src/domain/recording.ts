import * as z from "zod";
import { text, texts, whole } from "./fields.js";

/** One event of a stream, or a run of events that differ only in the piece of text that each carries. */
export interface StreamEvent {
  event?: string;
  /** Its JSON, or its text where that is not JSON. For a run, it has all the pieces joined. */
  data: unknown;
  /** For a run: the length of each piece. */
  pieces?: number[];
}

/** The body of a model's reply. */
export type ModelReply =
  | { json: unknown }
  | { events: StreamEvent[]; type?: string }
  | { text: string; type: string }
  | { base64: string; type: string };

/** The `via` of a call of the agent's model, of a tool's back end, and of the model that plays the user. */
export const [MODEL, SERVICE, USER] = ["model", "service", "user"];

export const isModels = ({ via }: Pick<Exchange, "via">): boolean => via !== SERVICE && via !== USER;

/** A request and its reply, with secrets masked. It has no credential. */
export interface Exchange {
  /** Whose call it is. In a recording of version 1, a model's has the name of its base URL's variable. */
  via: string;
  /** Without the port, for this machine. A recording of version 1 has none, and matches any. */
  host?: string;
  /** With its query. Any method but POST stands before it. */
  path: string;
  /** Those that are compared, some of them as hashes. */
  headers?: Record<string, string>;
  request: unknown;
  /** Where masking changed the request: what it is matched by, taken before masking. */
  hash?: string;
  /** Left out where its secrets could not be taken out. The model is then asked again. */
  reply?: ModelReply;
  gaps?: Gap[];
  /** Left out for 200. */
  status?: number;
  replyHeaders?: Record<string, string>;
}

/** When a trial ran, and when its process started if that was earlier. `zone` is the machine's, in minutes from UTC. */
const clockSchema = z.object({ spans: z.array(z.tuple([text, text])), zone: z.number() });
export type Clock = z.output<typeof clockSchema>;

/** What is another in each run of a trial, though nothing has changed. Each is left out where the trial does not show it. */
export const variesSchema = z.object({
  clock: clockSchema.optional(),
  folder: text.optional(),
  values: z.array(text).optional(),
});
export type Varies = z.output<typeof variesSchema>;

/** What stands in a kept reply in place of a secret. */
export interface Gap {
  mark: string;
  /** Where the secret can be found again. Without it the model made the value up, and the mark is replayed. */
  from?: string;
}

/** What `pin` keeps of one trial. */
export interface Recording {
  /** The trace as a record of chat messages, masked, without its case, its number and its time. */
  trace: Record<string, unknown>;
  /** The fingerprint of what the agent was asked. */
  asked: string;
  /** Masking changed the trace: only its tools' results, or more. */
  masked?: "results" | true;
  exchanges: Exchange[];
  varies?: Varies;
}

/** Where a request first differs from the most similar one that was recorded. The texts are masked and short. */
export const requestDifferenceSchema = z.object({
  /** Which of the trial's requests it is, from 1. */
  request: whole,
  /** Such as `messages[0].content`. */
  at: text,
  pinned: text,
  now: text,
});
export type RequestDifference = z.output<typeof requestDifferenceSchema>;

/** How a trial that had a recording went. */
export const trialReplaySchema = z.object({
  /** The number of the pinned trial, and the hash of its recording. */
  trial: whole,
  recording: text,
  /** Its model calls that were answered from the recording. With none, it is not paired. */
  replayed: whole,
  /** Whether it was paired, and its conversation is the pinned one. */
  identical: z.boolean(),
  /** What the replayed calls had cost. */
  tokens: z.number(),
  usd: z.number().nullable(),
  difference: requestDifferenceSchema.optional(),
  /** The kinds of model call that only this trial made, and that only the pinned one made. */
  model_calls: z.object({ appeared: texts, vanished: texts }).optional(),
  /** Where it called the same tools: the writes to services that it made more often, and less often. */
  writes: z.object({ appeared: texts, vanished: texts }).optional(),
  /** Where it is not identical: how many of its first steps are the pinned ones, but for what varies by itself. */
  same_steps: whole.optional(),
  /** Only calls beside its main conversation were replayed, so it is not paired. */
  side_only: z.literal(true).optional(),
  /** It could not go on from its replayed start, and began again wholly live. */
  restarted: z.literal(true).optional(),
});
export type TrialReplay = z.output<typeof trialReplaySchema>;

/** How much of a run was replayed. The first three figures add up to its trials. */
export const replaySummarySchema = z.object({
  identical: whole,
  /** Trials that took some recorded replies, and did not end as the pinned ones did. */
  diverged: whole,
  /** Trials that took no recorded reply. */
  live: whole,
  /** Those of `live` that had a recording, and whose first request was not in it. */
  unmatched: whole,
  replayed_calls: whole,
  live_calls: whole,
  saved: z.object({ tokens: z.number(), usd: z.number().nullable() }),
  /** Of the first trial that did not match at all or, without one, of the first that differs later. */
  difference: requestDifferenceSchema.extend({ case_id: text, trial: whole }).optional(),
});
export type ReplaySummary = z.output<typeof replaySummarySchema>;

/** The notices about recording and replay, by their codes. */
export interface ReplayNotices {
  /** Said before a command starts the agent. `isReplayed`: the services are answered from the recordings. */
  tools_will_run: { services?: string[]; isReplayed?: boolean };
  /** `cause` is that of the first. */
  lost_recordings: { ids: string[]; cause: string; wentOn: boolean };
  nothing_to_replay: Record<never, never>;
  no_longer_recorded: Record<never, never>;
  no_calls_seen: Record<never, never>;
  other_hosts: { hosts: string[] };
  unseen_services: { hosts: string[] };
  live_services: { hosts: string[] };
  down_services: { hosts: string[] };
  unread_hosts: { hosts: string[] };
  alias_moved: { name: string; before: string; now: string };
  alias_unchecked: { name: string };
  /** `at` is where the first of them differed. */
  not_replayable: { ids: string[]; at: string };
  recordings_left: Record<never, never>;
  later_runs_pay: { differing: number; trials: number };
  tokens_estimated: { replies: number };
  rescored: Record<never, never>;
  rescore_edited: { cases: number };
  not_rescored: { ids: string[] };
  masked_kept_findings: { traces: number };
}
