import { existsSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import type { Round } from "../domain/decision.js";
import { trialReplaySchema, variesSchema } from "../domain/recording.js";
import { OUTAGE_CAUSES, type OutageCause } from "../domain/trace.js";
import { readJsonLines } from "../io/read.js";
import { unwritable, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { asFields, type Fields, parseExact } from "../text/json.js";
import { LIMITS } from "../text/limits.js";
import { exactJson } from "../text/long-integers.js";
import { exchangeLine } from "./exchanges.js";
import { ignoreFiles } from "./git-ignore.js";
import { gapsSchema } from "./masked-trace.js";
import { type Format, readStored } from "./stored-file.js";

const VERSION = 2;

/** A line is an ordinary recorded trace, with a mark of how it was made under `tiergate`. */
const lineSchema = z.looseObject({
  case_id: z.string(),
  trial: z.int().min(0),
  messages: z.array(z.unknown()),
  tiergate: z.object({
    version: z.literal([1, VERSION]),
    /** The stamp: a fingerprint of the case and of the agent's settings. */
    of: z.string(),
    /** Left out in the first round. */
    round: z.string().optional(),
    /** Left out where masking changed nothing. */
    masked: gapsSchema.optional(),
    outage: z.enum(OUTAGE_CAUSES).optional(),
    replay: trialReplaySchema.optional(),
    /** Set where the run replayed the tools' back ends. */
    replayed_services: z.literal(true).optional(),
    /** These three are only in a pin that keeps recordings. */
    exchanges: z.array(exchangeLine).optional(),
    varies: variesSchema.optional(),
    keys: z.array(z.string()).optional(),
  }),
});

export type SavedLine = z.output<typeof lineSchema>;

/** The agent's files when the traces were saved. It stands in a file beside them. */
const agentSchema = z.object({
  /** The fingerprint of its code, and of all that git tracks. */
  source: z.string(),
  /** The ids of the text files that git does not track, but for those that changed while the agent ran. */
  text: z.record(z.string(), z.string()),
  /** Set once a pin has had all its trials, so that the next one runs its own. */
  finished: z.literal(true).optional(),
});

export type SavedAgent = z.output<typeof agentSchema>;

const AGENT_FORMAT: Format = {
  name: "note of the agent's files",
  version: 1,
  fix: "Run again without resuming.",
};

function agentFile(traces: string): string {
  return join(dirname(traces), "agent.json");
}

export async function readSavedAgent(traces: string): Promise<SavedAgent | undefined> {
  const file = agentFile(traces);
  return existsSync(file) ? readStored(file, agentSchema, AGENT_FORMAT) : undefined;
}

export async function markFinished(traces: string): Promise<void> {
  const agent = await readSavedAgent(traces);
  if (agent) await writeSavedAgent(traces, { ...agent, finished: true });
}

function writeSavedAgent(traces: string, agent: SavedAgent): Promise<void> {
  return writeWhole(agentFile(traces), `${JSON.stringify({ version: AGENT_FORMAT.version, ...agent })}\n`);
}

/** A new text file is no change: the code that reads it would be one. */
export function isUnchanged(then: SavedAgent, now: SavedAgent): boolean {
  return then.source === now.source && Object.entries(then.text).every(([path, id]) => now.text[path] === id);
}

/** Version 1 showed an outage only by how its crash began. */
const OUTAGES_IN_VERSION_1: [start: string, OutageCause][] = [
  ["The agent's model provider failed: ", "agent_provider_failed"],
  ["The agent reached its cap", "agent_cap_reached"],
  ["A model call has no recorded reply", "agent_call_not_recorded"],
  ["The simulated user", "user_failed"],
];

/** The outage that ended a saved trace, if one did. */
export function savedOutage({ crash, tiergate }: Fields): OutageCause | undefined {
  const { version, outage } = asFields(tiergate);
  if (version !== 1) return OUTAGE_CAUSES.find((cause) => cause === outage);
  return OUTAGES_IN_VERSION_1.find(([start]) => typeof crash === "string" && crash.startsWith(start))?.[1];
}

/** The agent's own last words in a crash, for a record that does not say itself whether it met an outage. */
export function unreadLastWords({ crash, tiergate }: Fields): string {
  if (typeof crash !== "string" || Number(asFields(tiergate).version) > 1) return "";
  // An agent that had to be ended did not die of whatever it last logged.
  if (/^The agent (?:timed out|printed|was ended)/.test(crash)) return "";
  return crash.replace(/^The agent (?:exited with code|answered) \d+: /, "");
}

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

  /** The files of the agent whose traces are saved, at the start of the run. */
  agent: SavedAgent = { source: "", text: {} };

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
    more: Omit<SavedLine["tiergate"], "version" | "of" | "round">,
  ): Promise<void> {
    const tiergate = { version: VERSION, of: stamp, round: round === "first" ? undefined : round, ...more };
    const lineWith = (mark: Fields): string | undefined => {
      const line = `${exactJson({ ...record, tiergate: mark })}\n`;
      return Buffer.byteLength(line) <= LIMITS.traceBytes ? line : undefined;
    };
    // A longer line would make the whole file unreadable. Its trial is run again, if the run is resumed.
    const line = lineWith(tiergate) ?? lineWith({ ...tiergate, exchanges: undefined }) ?? "";
    return this.change(async () => {
      if (!this.isStarted) {
        await ignoreFiles(dirname(this.file), [basename(this.file), basename(agentFile(this.file))]);
        await writeWhole(this.file, "");
        await writeSavedAgent(this.file, this.agent);
      }
      this.isStarted = true;
      await appendFile(this.file, line);
    });
  }

  /** Text that changed while the agent ran, such as a log, is what it writes and not what it is made of. */
  async close(now: SavedAgent): Promise<void> {
    const text = Object.entries(this.agent.text).filter(([path, id]) => now.text[path] === id);
    if (this.isStarted) await writeSavedAgent(this.file, { ...this.agent, text: Object.fromEntries(text) });
  }

  private change(write: () => Promise<void>): Promise<void> {
    return this.inTurn(write).catch((error: unknown) => {
      throw unwritable(this.file, error);
    });
  }
}
