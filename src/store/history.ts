import { existsSync } from "node:fs";
import * as z from "zod";
import { whole } from "../domain/fields.js";
import { VERDICTS } from "../domain/result.js";
import { STAGES } from "../domain/run.js";
import { TIERS } from "../domain/signal.js";
import { readJsonLines, readText } from "../io/read.js";
import { validate } from "../io/validate.js";
import { writeWhole } from "../io/write.js";
import { asFields } from "../text/json.js";
import { checkVersion } from "./stored-file.js";

export const HISTORY_VERSION = 2;

const figure = z.number().nullable();

const tallySchema = z
  .object({ scenario: z.string(), traces: whole, kept: whole, passed: whole })
  .refine(({ traces, kept, passed }) => passed <= kept && kept <= traces, {
    error: "the counts do not add up",
    params: { fix: "Remove the line." },
  });

const lineSchema = z.object({
  version: z.literal(HISTORY_VERSION),
  time: z.string(),
  config: z.string(),
  stage: z.enum(STAGES),
  agent_version: z.string().nullable(),
  verdict: z.enum(VERDICTS),
  tiers: z.array(z.enum(TIERS)),
  judge_fingerprint: z.string().nullable(),
  judge_advisory: z.boolean(),
  checks_fingerprint: z.string(),
  /** The version of the built-in rules. Null where it is not known. */
  rules: z.int().min(1).nullable(),
  thresholds: z.object({ accept: figure, reject: figure }),
  traces: z.int(),
  pass_rate: figure,
  shares: z.object({
    passed: figure,
    rejected: figure,
    deferred: figure,
    errors: figure,
    sent_to_l3: figure,
  }),
  usd: figure,
  false_pass_rate: figure,
  kappa: figure,
  /** What later patrol runs are compared with. */
  patrol: z.object({ sample: z.string(), scenarios: z.array(tallySchema) }).optional(),
  /** Set where outcomes counted at a stage without L3. */
  outcomes: z.literal(true).optional(),
});

export type HistoryLine = z.output<typeof lineSchema>;

function migrated(line: unknown): unknown {
  return asFields(line).version === 1 ? { ...asFields(line), version: 2, rules: null } : line;
}

/** Oldest first. A history that does not exist yet is empty. */
export async function readHistory(file: string): Promise<HistoryLine[]> {
  const lines: HistoryLine[] = [];
  if (!existsSync(file)) return lines;
  for await (const { value, place } of readJsonLines(file)) {
    checkVersion(value, HISTORY_VERSION, "history", place);
    lines.push(validate(lineSchema, migrated(value), place));
  }
  return lines;
}

/** Rewrites the file whole, as a plain append could be torn by a kill or a full disk. */
export async function appendHistory(file: string, line: HistoryLine): Promise<void> {
  const before = existsSync(file) ? (await readText(file)).trimEnd() : "";
  await writeWhole(file, `${before}${before === "" ? "" : "\n"}${JSON.stringify(line)}\n`);
}
