import { readFileSync, utimesSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import pMap from "p-map";
import * as z from "zod";
import type { Notice } from "../domain/notice.js";
import { note } from "../domain/notice.js";
import { writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { ignoreFolder } from "./git-ignore.js";

const VERSION = 1;

export const scoredSchema = z.object({
  evidence: z.string(),
  reason: z.string(),
  score: z.int().min(1).max(5),
});

export const judgeReplySchema = z.object({
  request: z.string(),
  dimensions: z.record(z.string(), scoredSchema),
  confidence: z.number().min(0).max(1),
});

export type JudgeReply = z.output<typeof judgeReplySchema>;

const entrySchema = z.object({ version: z.literal(VERSION), reply: judgeReplySchema });

/** An entry, or the draft that a killed run left. Nothing else in the folder is ours to delete. */
const OURS = /^[\da-f]{64}\.json(\.[\da-f-]+\.tmp)?$/;

/**
 * Replies by the hash of their request, one file each. A file is written whole and renamed into place, so
 * processes can share the folder. An entry that cannot be read, or is of another version, is a miss.
 */
export class ReplyCache {
  private readonly written = new Set<string>();
  private trouble?: string;

  /** With `mode: "write"`, only what this run wrote is read. */
  constructor(
    private readonly folder: string,
    private readonly mode: "use" | "write",
    private readonly maxBytes: number,
  ) {}

  /** Synchronous, since for files this small the thread pool costs more than the read. */
  read(key: string): JudgeReply | undefined {
    if (this.mode === "write" && !this.written.has(key)) return undefined;
    try {
      return entrySchema.parse(JSON.parse(readFileSync(this.entryFile(key), "utf8"))).reply;
    } catch {
      return undefined;
    }
  }

  /** Keeps an entry from being the next to go. */
  touch(key: string): void {
    const now = new Date();
    try {
      utimesSync(this.entryFile(key), now, now);
    } catch {
      // A read-only cache still serves.
    }
  }

  /** A cache that cannot be written costs money but changes no verdict, so that is a note and no error. */
  async write(key: string, reply: JudgeReply): Promise<void> {
    try {
      if (this.written.size === 0) await ignoreFolder(this.folder);
      await writeWhole(this.entryFile(key), JSON.stringify({ version: VERSION, reply }));
      this.written.add(key);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.trouble = `${error.problem} ${error.mend}`;
    }
  }

  notices(): Notice[] {
    return this.trouble ? [note("not_cached", { problem: this.trouble })] : [];
  }

  /** Drops the entries that were used longest ago, until the rest fit. */
  async trim(): Promise<void> {
    if (this.written.size === 0) return;
    const names = (await readdir(this.folder).catch(() => [])).filter((name) => OURS.test(name));
    const entries = await pMap(names, (name) => describe(join(this.folder, name)), { concurrency: 16 });
    let bytes = 0;
    for (const { file, size } of entries.sort((a, b) => b.used - a.used)) {
      bytes += size;
      if (bytes > this.maxBytes) await rm(file).catch(() => {});
    }
  }

  private entryFile(key: string): string {
    return join(this.folder, `${key}.json`);
  }
}

/** Another process may have dropped the file meanwhile. */
async function describe(file: string): Promise<{ file: string; size: number; used: number }> {
  const found = await stat(file).catch(() => undefined);
  return { file, size: found?.size ?? 0, used: found?.mtimeMs ?? 0 };
}
