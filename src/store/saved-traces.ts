import { existsSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import pLimit from "p-limit";
import * as z from "zod";
import type { Round } from "../domain/decision.js";
import { readJsonLines } from "../io/read.js";
import { unwritable, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { asFields, type Fields, parseExact } from "../text/json.js";
import { exactJson } from "../text/long-integers.js";
import { exchangeLine } from "./exchanges.js";
import { gapsSchema } from "./masked-trace.js";
import { trialReplaySchema } from "./trace-schemas.js";

const VERSION = 1;

/** A line is an ordinary recorded trace, with a mark of how it was made under `tiergate`. */
const lineSchema = z.looseObject({
  case_id: z.string(),
  trial: z.int().min(0),
  messages: z.array(z.unknown()),
  tiergate: z.object({
    version: z.literal(VERSION),
    /** The stamp: a fingerprint of the case and of the agent's settings. */
    of: z.string(),
    /** Left out in the first round. */
    round: z.string().optional(),
    /** Left out where masking changed nothing. */
    masked: gapsSchema.optional(),
    replay: trialReplaySchema.optional(),
    /** Only in a pin that keeps them. */
    exchanges: z.array(exchangeLine).optional(),
  }),
});

export type SavedLine = z.output<typeof lineSchema>;

/** Whether a recorded trace is a saved one, from trials that its run added after the first round. */
export function isFromLaterRound(field: (path: string) => unknown): boolean {
  return asFields(field("tiergate")).round !== undefined;
}

/** The traces of a run, written as they finish, so that the run can be resumed. */
export class SavedTraces {
  /** The lines of an earlier run, by case and trial. As text they take a fraction of the memory. */
  private readonly earlier = new Map<string, string>();
  private readonly inTurn = pLimit(1);
  private isStarted = false;

  constructor(readonly file: string) {}

  /**
   * Takes up the lines of an earlier run that are valid and that `holds` accepts. The others are removed, or the
   * file would state their trials twice. Without this call, the first trace saved replaces the file.
   */
  async resume(holds: (line: SavedLine) => boolean): Promise<void> {
    if (!existsSync(this.file)) return;
    await this.change(async () => truncate(this.file, (await readFile(this.file)).lastIndexOf("\n") + 1));
    let lines = 0;
    for await (const { value, text, place } of readJsonLines(this.file)) {
      if (Number(asFields(asFields(value).tiergate).version) > VERSION) {
        const fix = "Update Tiergate, or run again without resuming.";
        throw new InputError("A newer version of Tiergate saved this trace.", fix, place);
      }
      const line = lineSchema.safeParse(value).data;
      if (line && holds(line)) this.earlier.set(`${line.trial} ${line.case_id}`, `${text}\n`);
      lines++;
    }
    if (this.earlier.size < lines) await writeWhole(this.file, this.earlier.values());
    this.isStarted = true;
  }

  find(id: string, trial: number): SavedLine | undefined {
    const text = this.earlier.get(`${trial} ${id}`);
    return text === undefined ? undefined : (parseExact(text) as SavedLine);
  }

  /** `record` is a trace in chat messages, already masked. */
  save(
    record: Fields,
    stamp: string,
    round: Round,
    more: Pick<SavedLine["tiergate"], "masked" | "replay" | "exchanges">,
  ): Promise<void> {
    const tiergate = { version: VERSION, of: stamp, round: round === "first" ? undefined : round, ...more };
    return this.change(async () => {
      if (!this.isStarted) await writeWhole(this.file, "");
      this.isStarted = true;
      await appendFile(this.file, `${exactJson({ ...record, tiergate })}\n`);
    });
  }

  private change(write: () => Promise<void>): Promise<void> {
    return this.inTurn(write).catch((error: unknown) => {
      throw unwritable(this.file, error);
    });
  }
}
