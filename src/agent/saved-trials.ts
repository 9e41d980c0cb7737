// The traces of a run, saved as they finish, and taken up again by a run that resumes.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { caseFingerprint } from "../cases/record.js";
import type { Project } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { type Case, isInteractive, userGoal } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import type { Host } from "../io/host.js";
import { exchangeLines, exchangesIn } from "../store/exchanges.js";
import { findGaps, SecretSources, unmasked } from "../store/masked-trace.js";
import {
  isUnchanged,
  readSavedAgent,
  type SavedAgent,
  type SavedLine,
  SavedTraces,
} from "../store/saved-traces.js";
import { fingerprint } from "../text/fingerprint.js";
import { maskTrace, secretsOf } from "../text/mask.js";
import { readOneRun } from "../traces/read.js";
import { toChatRecord } from "../traces/write.js";
import { agentFiles, fingerprintOf, modelVariables } from "./files.js";
import { recordingOf } from "./kept.js";
import { recordedOutage } from "./outage.js";
import type { ReplaySource } from "./record/pinned-calls.js";

export interface SavingOptions {
  /** The cases whose traces are taken from the file, as far as it has them. */
  resume?: readonly Case[];
  /** Nobody asked for that, so only an unfinished pin's traces are taken, and no crash, which a mended set-up may end. */
  onlyUnfinished?: boolean;
  /** The shell knows that those traces are of this very agent. Otherwise its files must be as they were. */
  isSameAgent?: boolean;
  /** Files and folders that the command was given, which are not the agent's. */
  givenFiles?: string[];
  /** With `agent.record`: where recorded replies come from. */
  replay?: ReplaySource;
  /** With `agent.record`: whether each trace comes with its `recording`, for `pin`. */
  keepsRecordings?: boolean;
}

export class SavedTrials {
  /** Why the saved traces were not taken up, though they were asked for. */
  notResumed: "changed" | "unknown" | undefined;
  private readonly traces: SavedTraces;

  constructor(
    file: string,
    private readonly project: Project,
    private readonly host: Host,
    private readonly options: SavingOptions,
  ) {
    this.traces = new SavedTraces(file);
  }

  async open(): Promise<void> {
    const { traces } = this;
    const { resume, isSameAgent, onlyUnfinished } = this.options;
    traces.agent = await this.filesNow();
    if (!resume || !existsSync(traces.file)) return;
    const then = isSameAgent ? traces.agent : await readSavedAgent(traces.file);
    if (onlyUnfinished && (!then || then.finished)) return;
    if (!then) this.notResumed = "unknown";
    else if (!isUnchanged(then, traces.agent)) this.notResumed = "changed";
    if (this.notResumed) return;
    const byId = new Map(resume.map((each) => [each.id, each]));
    await traces.resume((line) => this.stillHolds(line, byId.get(line.case_id)));
  }

  async close(): Promise<void> {
    await this.traces.close(await this.filesNow());
  }

  /** `keys` gets the key variables that the agent had then. */
  find(testCase: Case, trial: number, keys: Set<string> | undefined): Trace | undefined {
    const line = this.traces.find(testCase.id, trial);
    if (!line) return undefined;
    const sources = new SecretSources(this.host.known, testCase);
    const [body] = readOneRun([unmasked(line, sources)], { file: this.traces.file });
    if (!body) return undefined;
    const { replay, exchanges, varies, keys: had = [] } = line.tiergate;
    for (const name of had) keys?.add(name);
    const trace: Trace = { case_id: testCase.id, trial, ...body, replay };
    const calls = exchanges && { exchanges: exchangesIn(exchanges), varies };
    return { ...trace, recording: calls && recordingOf(trace, testCase, this.host, calls) };
  }

  /** `host` also hides the keys that the agent sent in this trial. */
  save(trace: Trace, testCase: Case, round: Round, host: Host, keys: Set<string> | undefined): Promise<void> {
    const { recording, ...own } = trace;
    const masked = toChatRecord(maskTrace(own, host));
    const sources = new SecretSources(host.known, testCase);
    return this.traces.save(masked, stampFor(testCase, this.project.config), round, {
      masked: findGaps(toChatRecord(own), masked, () => secretsOf(own, host), sources),
      outage: trace.outage?.cause,
      replay: trace.replay,
      replayed_services:
        this.options.replay && this.project.config.agent.record?.services.length ? true : undefined,
      exchanges: recording && exchangeLines(recording.exchanges),
      varies: recording?.varies,
      keys: recording && keys && [...keys],
    });
  }

  /** The agent may read its tools' definitions, so here they count as its own. */
  private async filesNow(): Promise<SavedAgent> {
    const project = { ...this.project, config: { ...this.project.config, tools: undefined } };
    const others = [dirname(this.traces.file), ...(this.options.givenFiles ?? [])];
    const { source, text } = await agentFiles(project, this.host.env, others);
    return { source: fingerprintOf(source, modelVariables(this.host.env)), text: Object.fromEntries(text) };
  }

  /**
   * Whether a saved trace can stand for its trial. One that ended in an outage never can, nor one that stays masked,
   * nor one that was replayed from a recording which this run would not replay.
   */
  private stillHolds(line: SavedLine, testCase: Case | undefined): boolean {
    const { case_id, crash, tiergate } = line;
    const { config } = this.project;
    if (this.options.onlyUnfinished && crash !== undefined) return false;
    if (recordedOutage(line) || (testCase && tiergate.of !== stampFor(testCase, config))) return false;
    if (config.agent.record && this.options.keepsRecordings && !tiergate.exchanges) return false;
    if (tiergate.replay && !this.options.replay?.has(case_id, tiergate.replay)) return false;
    // A trial past the pinned ones has no twin, and its services were replayed all the same.
    if (tiergate.replayed_services && !this.options.replay) return false;
    return unmasked(line, new SecretSources(this.host.known, testCase)) !== undefined;
  }
}

/** A saved trace is reused only while its case and these settings stay the same. */
function stampFor(testCase: Case, { agent, user }: Config): string {
  const { command, url, module, model, version, record, prices, reset } = agent;
  return fingerprint([
    caseFingerprint(testCase),
    testCase.metadata,
    { command, url, module, model, version, record, prices, reset },
    ...(isInteractive(testCase) ? [user.max_turns] : []),
    ...(userGoal(testCase) ? [user.model, user.body] : []),
  ]);
}
