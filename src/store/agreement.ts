import * as z from "zod";
import { writeWhole } from "../io/write.js";
import type { Fix } from "../text/errors.js";
import { readStored } from "./stored-file.js";

export const STANDING_VERSION = 1;

const standingSchema = z.object({
  version: z.literal(STANDING_VERSION),
  state: z.enum(["trusted", "needs_work", "unusable"]),
  kappa: z.number(),
  judge_model: z.string(),
  judge_fingerprint: z.string(),
  time: z.string(),
  dimensions: z.array(z.object({ name: z.string(), kappa: z.number().nullable(), items: z.int().min(0) })),
});

/** The file that `agree` writes. */
export type StandingRecord = z.output<typeof standingSchema>;

export function readStanding(file: string): Promise<StandingRecord> {
  const fix: Fix = ({ of }) => `Restore the file, or delete it and run \`${of("agree")}\` again.`;
  return readStored(file, standingSchema, { name: "record of agreement", version: STANDING_VERSION, fix });
}

export function writeStanding(file: string, record: StandingRecord): Promise<void> {
  return writeWhole(file, `${JSON.stringify(record, null, 2)}\n`);
}
