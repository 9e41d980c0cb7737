import { createHash, randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  unlinkSync,
} from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import type { CaseTrials, Trial, TrialSet } from "../domain/trial.js";
import { chunksOf } from "../io/read.js";
import { unwritable, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { parseExact } from "../text/json.js";
import { exactJson } from "../text/long-integers.js";
import {
  type Recordings,
  recordedCase,
  recordingFile,
  recordingHash,
  recordingLines,
  type TrialLines,
} from "./recordings.js";

const RECORDING_NAME = /^[a-z0-9-]+-[0-9a-f]{12}\.jsonl$/;

/**
 * The recordings of a pin under way. They wait in a scratch file, so that memory stays flat however many there are,
 * and so that the folder changes only once the pin has succeeded.
 */
export class NewRecordings {
  private readonly scratch = join(tmpdir(), `tiergate-${randomUUID()}`);
  private readonly handle: number;
  private readonly added = new Map<string, () => string>();
  private end = 0;

  /** The scratch file is given up when `done` is aborted. */
  constructor(
    private readonly folder: string,
    private readonly done: AbortSignal,
  ) {
    done.throwIfAborted();
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new InputError("This is a file, and recordings need a folder.", "Name another folder.", {
        file: folder,
      });
    }
    this.handle = orUnwritable(this.scratch, () => openSync(this.scratch, "wx+", 0o600));
    // A file with no name leaves nothing behind, even after a kill.
    unlinkSync(this.scratch);
    done.addEventListener("abort", () => closeSync(this.handle), { once: true });
  }

  /** Gives the hash that the baseline keeps. */
  add(lines: TrialLines): string {
    const text = exactJson(lines);
    const hash = recordingHash(JSON.parse(text));
    this.added.set(hash, this.setAside(text));
    return hash;
  }

  /**
   * Makes the folder fit `baseline`. Every file is drafted first, and put in its place only after `writeBaseline` has
   * succeeded. Trials that were pinned earlier are taken from `earlier`, and `gone` are cases whose files may be left.
   */
  async write(
    baseline: TrialSet,
    earlier: Recordings,
    gone: string[],
    writeBaseline: () => Promise<void>,
  ): Promise<void> {
    const drafts = join(this.folder, `.${randomUUID()}.tmp`);
    const made = orUnwritable(this.folder, () => mkdirSync(drafts, { recursive: true })) as string;
    const changed: string[] = [];
    try {
      const draft = async ([id, { trials }]: [string, CaseTrials]): Promise<void> => {
        const [name, lines, hash] = [
          recordingFile(id),
          await this.linesOf(id, trials, earlier),
          createHash("sha256"),
        ];
        if (!lines) return;
        await writeWhole(join(drafts, name), lines, hash);
        if (hash.digest("hex") !== (await hashNow(join(this.folder, name)))) changed.push(name);
      };
      await pMap(baseline.cases, draft, { concurrency: 4, stopOnError: false }).catch(
        (all: AggregateError) => {
          throw all.errors[0];
        },
      );
      await writeBaseline();
    } catch (error) {
      await rm(made, { recursive: true, force: true });
      throw error;
    }
    for (const name of changed)
      orUnwritable(join(this.folder, name), () => renameSync(join(drafts, name), join(this.folder, name)));
    await rm(drafts, { recursive: true });
    await this.removeOthers(baseline, gone);
    const attributes = join(this.folder, ".gitattributes");
    // GitHub folds generated files in a diff, so that a new pin does not bury the change that it comes with.
    if (!existsSync(attributes)) await writeWhole(attributes, "*.jsonl linguist-generated=true\n");
  }

  /** Undefined where this pin has nothing new for the case, whose file then stays as it is. */
  private async linesOf(
    id: string,
    pinned: Trial[],
    earlier: Recordings,
  ): Promise<Iterable<string> | undefined> {
    if (!pinned.some(({ recording = "" }) => this.added.has(recording))) return undefined;
    const texts = new Map<number, () => string>();
    for (const each of pinned) {
      const added = this.added.get(each.recording ?? "");
      const old = added ? undefined : await earlier.lines(each);
      const text = old ? this.setAside(exactJson(old)) : added;
      if (text) texts.set(each.trial, text);
    }
    function* oneAtATime(): Generator<[number, TrialLines]> {
      for (const [trial, text] of texts) yield [trial, parseExact(text()) as TrialLines];
    }
    return recordingLines(id, oneAtATime(), (line) => this.setAside(line));
  }

  /** Puts a text in the scratch file, and gives the function that reads it back. */
  private setAside(text: string): () => string {
    this.done.throwIfAborted();
    const [start, length] = [this.end, Buffer.byteLength(text)];
    this.append(text);
    this.end += length;
    return () => {
      this.done.throwIfAborted();
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.handle, bytes, 0, length, start);
      return bytes.toString();
    };
  }

  /** Apart from `setAside`, where a function that names the text would hold it in memory. */
  private append(text: string): void {
    orUnwritable(this.scratch, () => appendFileSync(this.handle, text));
  }

  /** A file goes only if it is shown to be a removed case's. Whatever else a team keeps in the folder stays. */
  private async removeOthers({ cases }: TrialSet, gone: string[]): Promise<void> {
    const wanted = new Set([...cases.keys()].map(recordingFile));
    const known = new Set(gone.map(recordingFile));
    for (const entry of await readdir(this.folder, { withFileTypes: true })) {
      const file = join(this.folder, entry.name);
      if (!entry.isFile() || wanted.has(entry.name) || !RECORDING_NAME.test(entry.name)) continue;
      if (known.has(entry.name) || (await recordedCase(file)) !== undefined) await rm(file);
    }
  }
}

function orUnwritable<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** Git may have given the file other line ends, which is no change. */
async function hashNow(file: string): Promise<string | undefined> {
  if (!existsSync(file)) return undefined;
  const hash = createHash("sha256");
  for await (const chunk of chunksOf(file))
    hash.update(chunk.toString("latin1").replaceAll("\r", ""), "latin1");
  return hash.digest("hex");
}
