import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import type { Place } from "../domain/case.js";
import { decisionSchema } from "../domain/decision.js";
import { share } from "../domain/fields.js";
import { tierSchema } from "../domain/signal.js";
import { parseJson, readLines } from "../io/read.js";
import { validate } from "../io/validate.js";
import { unwritable } from "../io/write.js";
import { InputError, messageOf } from "../text/errors.js";
import { originSchema } from "./calibration.js";
import { checkVersion } from "./stored-file.js";

export const LABEL_VERSION = 1;

const phrases = z.array(z.string().min(1));

/** What the agent should have done, in the reviewer's words. `promote` gives it to the trace's case. */
const correctionSchema = z.object({
  contains: phrases.optional(),
  forbidden_text: phrases.optional(),
  answer: z.string().min(1).optional(),
});

export type Correction = z.output<typeof correctionSchema>;

/** All that made a run decide as it did before L3. Labels measure the false passes of runs that share it. */
export const gradingSchema = z.object({
  origin: originSchema,
  tiers: z.array(tierSchema),
  /** A fingerprint. */
  thresholds: z.string(),
  /** Whether the judge was unusable, and so passed and vetoed nothing. */
  advisory: z.boolean(),
  /** Whether the traces came from production, and not from the regression set. */
  production: z.boolean(),
});

export type Grading = z.output<typeof gradingSchema>;

/** What the run found before L3. A label has it so that later runs can use the label without the trace. */
const foundSchema = z.object({
  grading: gradingSchema,
  decision: decisionSchema,
  tier: tierSchema,
  /** The judge's. */
  ratings: z.record(z.string(), z.number()),
  /** How much of one random draw from the run's traces with this decision the label is worth. */
  worth: share,
});

const labelSchema = z.object({
  version: z.literal(LABEL_VERSION),
  case_id: z.string().min(1),
  /** For people who read the file. A label is tied to its trace by the hashes alone. */
  trial: z.int().min(0).optional(),
  trace_hash: z.string().min(1),
  /** Of the text that the trace was read from. It still matches once a later release reads that text differently. */
  source_hash: z.string().min(1).optional(),
  pass: z.boolean(),
  /** Ratings from 1 to 5, on the dimensions of `rubric`. */
  dimensions: z.record(z.string(), z.number().min(1).max(5)).optional(),
  /** Null where the run had no judge. */
  rubric: z.object({ name: z.string(), version: z.string(), hash: z.string() }).nullable().default(null),
  by: z.string().min(1),
  time: z.iso.datetime({ offset: true }),
  note: z.string().optional(),
  expect: correctionSchema.optional(),
  /** Whether the judge's scores were hidden from the reviewer. */
  blind: z.boolean().default(false),
  /**
   * Why the trace was queued, and its chance of being queued by any rule at all. Null where the reviewer chose
   * it, which gives it no weight in an estimate.
   */
  picked: z
    .object({ reason: z.string(), probability: z.number().gt(0).max(1) })
    .nullable()
    .default(null),
  found: foundSchema.optional(),
});

/** One reviewer's finding about one trace: a line of a labels file. */
export type Label = z.output<typeof labelSchema>;

/** Every label in the files, in order. A line that a kill cut short is skipped: it was never reported saved. */
export async function readLabels(files: readonly string[]): Promise<Label[]> {
  const labels: Label[] = [];
  for (const file of files) {
    for await (const { text, place } of readLines(file)) {
      if (isTorn(text.trim())) continue;
      if (!text.trimStart().startsWith("{")) throw notLabels(place);
      const value = parseJson(text, place);
      checkVersion(value, LABEL_VERSION, "label", place);
      labels.push(validate(labelSchema, value, place));
    }
  }
  return labels;
}

function notLabels(place: Place): InputError {
  const fix =
    "A file of labels has one JSON object a line. Bring a sheet in with `review --import`, resolve a merge's conflict by keeping both sides, or move the file elsewhere.";
  return new InputError("This line is not a label.", fix, place);
}

/** Whether a line is sound JSON as far as it goes, and then stops. A slip within a line is an error instead. */
export function isTorn(line: string): boolean {
  try {
    JSON.parse(line);
    return false;
  } catch (error) {
    const cause = messageOf(error);
    const endsEarly = cause.startsWith("Unexpected end") || cause.includes(`at position ${line.length}`);
    return line.startsWith("{") && endsEarly;
  }
}

/** Adds a label to a file, which it makes if need be. The label is on the disk once this resolves. */
export async function appendLabel(file: string, label: Label): Promise<void> {
  const line = asciiJson(validate(labelSchema, label, { file }));
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(file, "a+");
    try {
      await handle.appendFile(`${(await endsMidLine(handle)) ? "\n" : ""}${line}\n`);
      await handle.sync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** A cut inside a character of several bytes would leave a file that is not UTF-8, so there are none. */
function asciiJson(label: Label): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(label).replace(/[\u0080-\uffff]/g, escaped);
}

async function endsMidLine(handle: FileHandle): Promise<boolean> {
  const { size } = await handle.stat();
  if (size === 0) return false;
  const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() !== "\n";
}
