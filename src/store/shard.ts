// One shard of a run: a header, and then its trials.

import * as z from "zod";
import type { Place } from "../domain/case.js";
import { spendSchema } from "../domain/cost.js";
import type { Looks } from "../domain/decision.js";
import { text, texts, whole } from "../domain/fields.js";
import type { Notice } from "../domain/notice.js";
import { NOTICE_LEVELS, note, warning } from "../domain/notice.js";
import { changedAnswerSchema } from "../domain/result.js";
import { queueItemSchema } from "../domain/review.js";
import { STAGES } from "../domain/run.js";
import { type Transcript, transcriptSchema } from "../domain/transcript.js";
import type { Trial, TrialSet } from "../domain/trial.js";
import { setHeaderSchema } from "../domain/trial.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { asFields, asList, type Fields } from "../text/json.js";
import { type Format, readCounted } from "./stored-file.js";
import { addLine, lineOf, linesOf, type TrialLine, trialLineSchema } from "./trial-lines.js";

const FORMAT: Format = {
  name: "shard",
  version: 2,
  fix: "Run that shard again.",
  migrate: (value) => migratedLine(migratedHeader(value)),
};

const noticeShape = z.object({ code: text, level: z.enum(NOTICE_LEVELS), data: z.looseObject({}) });

/** What collecting a run's trials left behind, beside the trials themselves. */
const gathered = z.object({
  looks: z.object({ confirming: z.boolean(), early_stop: z.literal(false) }),
  transcripts: z.array(transcriptSchema),
  answers: z.array(changedAnswerSchema).optional(),
  /** Candidates for the review queue. Absent at a push on the rules alone. */
  review: z.array(queueItemSchema).optional(),
  agent_runs: whole,
  spend: z.object({ agent: spendSchema, user: spendSchema, L2: spendSchema, L3: spendSchema }).partial(),
  /** Why these trials cannot give a pass. */
  reasons: z.array(
    z.object({ verdict: z.literal("error"), code: z.literal("old_traces"), files: texts, cases: texts }),
  ),
  // Only the release that wrote a notice knows its data, and only that release merges it.
  notices: z.array(z.custom<Notice>((notice) => noticeShape.safeParse(notice).success)),
});

export type Gathered = Omit<z.output<typeof gathered>, "looks" | "transcripts"> & {
  looks: Looks;
  /** Gives the most telling ones. Each takes time to mask and to write, and only the verdict says how many are needed. */
  transcripts: (most: number) => Promise<Transcript[]>;
  /** How many shards it was put together from. */
  shards?: number;
};

const runSchema = z.object({
  stage: z.enum(STAGES),
  seed: whole,
  rules_only: z.boolean(),
  /** What it was asked beside its stage, so that the merge's commands can ask the same. */
  asked: z.object({ traces: texts, trials: whole, replay: z.boolean() }).partial().optional(),
  /** Fingerprints of what all shards and their merge must have in common, by the name that an error uses. */
  shared: z.record(text, text),
  /** Set where masking kept some of its pinned trials from being put to today's rules. */
  keeps_old_findings: z.boolean().optional(),
  gathered,
});

const headerSchema = runSchema.extend({
  version: z.literal(FORMAT.version),
  set: setHeaderSchema,
  rescored: z.array(trialLineSchema).optional(),
  traces: whole,
});

export interface RunShard extends Omit<z.output<typeof runSchema>, "gathered"> {
  gathered: Gathered;
  set: TrialSet;
  /** Where the rules have changed since the pin: its cases' pinned trials under today's. */
  rescored?: TrialSet;
}

export async function writeShard(file: string, { set, rescored, ...run }: RunShard): Promise<void> {
  const lines = linesOf(set);
  const header = {
    version: FORMAT.version,
    ...run,
    gathered: { ...run.gathered, transcripts: await run.gathered.transcripts(Number.POSITIVE_INFINITY) },
    set: set.header,
    rescored: rescored && linesOf(rescored),
  };
  return writeWhole(file, jsonLines([{ ...header, traces: lines.length }, ...lines]));
}

export async function readShard(file: string): Promise<RunShard> {
  const { header, lines } = await readCounted(file, { header: headerSchema, line: trialLineSchema }, FORMAT);
  const { version, traces, set, rescored, ...run } = header;
  const setOf = (some: TrialLine[], place: Place): TrialSet => {
    const found: TrialSet = { header: set, cases: new Map() };
    for (const line of some) addLine(found, line, FORMAT, place);
    return found;
  };
  const transcripts = async (most: number): Promise<Transcript[]> => run.gathered.transcripts.slice(0, most);
  return {
    ...run,
    gathered: { ...run.gathered, transcripts },
    set: setOf(lines, { file }),
    rescored: rescored && setOf(rescored, { file }),
  };
}

/**
 * Version 1 has no header of its set. Two of its fingerprints were of its release's own data, and cannot be made again.
 * What they guarded, the merge's policy and baseline, is applied to the trials anew.
 */
function migratedHeader(value: unknown): unknown {
  const { version, index, count, agent_version, shared, gathered, ...run } = asFields(value);
  if (version !== 1) return value;
  const { agent_models, rescored, warnings, notes, ...rest } = asFields(gathered);
  const { baseline, "thresholds or stage settings": _, ...checkable } = asFields(shared);
  const said = (sentences: unknown, level: typeof note): Notice[] =>
    asList(sentences).map((sentence) => level("said", { sentence: String(sentence) }));
  const thresholds = { accept: null, reject: null, coverage: 0, band: 0 };
  const unknown = { rules: 1, tiers: ["L1"], checks: "", judge: null, verify: null, policy: "", thresholds };
  return {
    ...run,
    version: 2,
    shared: checkable,
    gathered: { ...rest, reasons: [], notices: [...said(warnings, warning), ...said(notes, note)] },
    set: { ...unknown, shard: { index, count }, agent_version, agent_models },
    rescored: rescored && asList(rescored).map(migratedLine),
  };
}

/** Version 1 wrote each trial as it stood in memory. */
function migratedLine(value: unknown): unknown {
  const { findings, facts }: Fields = asFields(value);
  return findings && facts ? lineOf(value as Trial, { fingerprint: "" }) : value;
}
