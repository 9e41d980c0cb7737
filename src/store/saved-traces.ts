import { existsSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import pLimit from "p-limit";
import * as z from "zod";
import type { Round } from "../domain/decision.js";
import { readJsonLines } from "../io/read.js";
import { jsonLines, unwritable, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { asFields, asText, type Fields } from "../text/json.js";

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
  }),
});

type SavedLine = z.output<typeof lineSchema>;

/** Whether a recorded trace is a saved one, from trials that its run added after the first round. */
export function isFromLaterRound(field: (path: string) => unknown): boolean {
  return asFields(field("tiergate")).round !== undefined;
}

/** The traces of a run, written as they finish, so that the run can be resumed. */
export class SavedTraces {
  /** The lines of an earlier run, by case. A line that is not valid is undefined, and its case is run again. */
  private readonly earlier = new Map<string, (SavedLine | undefined)[]>();
  private readonly inTurn = pLimit(1);
  private isStarted = false;

  constructor(readonly file: string) {}

  /** Takes up the file of an earlier run. Without this, the first trace saved replaces it. */
  async resume(): Promise<void> {
    if (!existsSync(this.file)) return;
    await this.change(async () => truncate(this.file, (await readFile(this.file)).lastIndexOf("\n") + 1));
    for await (const { value, place } of readJsonLines(this.file)) {
      const { case_id, tiergate } = asFields(value);
      if (Number(asFields(tiergate).version) > VERSION) {
        const fix = "Update Tiergate, or run again without resuming.";
        throw new InputError("A newer version of Tiergate saved this trace.", fix, place);
      }
      const id = asText(case_id);
      this.earlier.set(id, [...(this.earlier.get(id) ?? []), lineSchema.safeParse(value).data]);
    }
    this.isStarted = true;
  }

  /** The saved record of a trial. If a line of its case has another stamp, all of that case's lines are dropped. */
  async find(id: string, trial: number, stamp: string): Promise<Fields | undefined> {
    const lines = this.earlier.get(id) ?? [];
    if (lines.every((line) => line?.tiergate.of === stamp))
      return lines.find((line) => line?.trial === trial);
    this.earlier.delete(id);
    await this.change(() => this.drop(id));
    return undefined;
  }

  /** `record` is a trace in chat messages, already masked. */
  save(record: Fields, stamp: string, round: Round): Promise<void> {
    const tiergate = { version: VERSION, of: stamp, round: round === "first" ? undefined : round };
    return this.change(async () => {
      if (!this.isStarted) await writeWhole(this.file, "");
      this.isStarted = true;
      await appendFile(this.file, `${JSON.stringify({ ...record, tiergate })}\n`);
    });
  }

  /** Stale lines must go, or the file would state their trials twice. */
  private async drop(id: string): Promise<void> {
    const kept: unknown[] = [];
    for await (const { value } of readJsonLines(this.file))
      if (asFields(value).case_id !== id) kept.push(value);
    await writeWhole(this.file, jsonLines(kept));
  }

  private change(write: () => Promise<void>): Promise<void> {
    return this.inTurn(write).catch((error: unknown) => {
      throw unwritable(this.file, error);
    });
  }
}
