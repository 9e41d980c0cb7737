import { existsSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import pLimit from "p-limit";
import { caseFingerprint } from "../cases/record.js";
import type { AgentConfig } from "../config/agent.js";
import type { Case } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import { readJsonLines } from "../io/read.js";
import { jsonLines, unwritable, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, asText, type Fields } from "../text/json.js";
import { type Mask, maskDeep } from "../text/mask.js";
import { TraceReader } from "../traces/read.js";
import { toChatRecord } from "../traces/write.js";

const VERSION = 1;

/** The traces of a run, in a file that is also an ordinary file of recorded traces. */
export class SavedTraces {
  /** The lines of an earlier run, by case. */
  private readonly earlier = new Map<string, Fields[]>();
  private readonly inTurn = pLimit(1);
  private isStarted = false;

  constructor(
    private readonly file: string,
    private readonly agent: AgentConfig,
    private readonly mask: Mask,
  ) {}

  /** Takes up the file of an earlier run. Without this, the first trace saved replaces it. */
  async resume(): Promise<void> {
    if (!existsSync(this.file)) return;
    await this.change(async () => truncate(this.file, (await readFile(this.file)).lastIndexOf("\n") + 1));
    for await (const { value, place } of readJsonLines(this.file)) {
      const record = asFields(value);
      if (Number(asFields(record.tiergate).version) > VERSION) {
        const mend = "Update Tiergate, or run again without resuming.";
        throw new InputError("A newer version of Tiergate saved this trace.", mend, place);
      }
      const id = asText(record.case_id);
      this.earlier.set(id, [...(this.earlier.get(id) ?? []), record]);
    }
    this.isStarted = true;
  }

  /** The saved trace of a trial, unless the case or the agent's settings have changed since. */
  async find(testCase: Case, trial: number): Promise<Trace | undefined> {
    const records = this.earlier.get(testCase.id) ?? [];
    const isCurrent = (record: Fields): boolean => asFields(record.tiergate).of === this.stamp(testCase);
    if (!records.every(isCurrent)) {
      this.earlier.delete(testCase.id);
      await this.change(() => this.drop(testCase.id));
      return undefined;
    }
    const value = records.find((record) => record.trial === trial);
    const [found] = value ? new TraceReader().read({ value, text: "", place: { file: this.file } }) : [];
    return found && { case_id: testCase.id, trial, ...found.body };
  }

  save(testCase: Case, trace: Trace, round: Round): Promise<void> {
    const masked = { ...maskDeep(trace, this.mask), case_id: trace.case_id };
    const tiergate = {
      version: VERSION,
      of: this.stamp(testCase),
      round: round === "first" ? undefined : round,
    };
    const record = { ...toChatRecord(masked), tiergate };
    return this.change(async () => {
      if (!this.isStarted) await writeWhole(this.file, "");
      this.isStarted = true;
      await appendFile(this.file, `${JSON.stringify(record)}\n`);
    });
  }

  private stamp(testCase: Case): string {
    const { command, url, module, model, version } = this.agent;
    return fingerprint([
      caseFingerprint(testCase),
      testCase.metadata,
      { command, url, module, model, version },
    ]);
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
