import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import { withoutGz } from "../io/packed.js";
import { chunksOf, type JsonRecord, readJsonLines } from "../io/read.js";
import { InputError, placeFrom } from "../text/errors.js";
import { groupBy } from "../text/keys.js";
import { partialTraceIds } from "../traces/read.js";

/** As `agent.case_id`, takes a trace's case from its file's name. */
export const FILE_NAME = "$file";

export function caseInName(file: string): string {
  const name = withoutGz(file);
  return basename(name, extname(name)).normalize();
}

/** A file that was left out, and the earlier one that holds the same. */
export interface Copy {
  file: string;
  of: string;
}

/**
 * The files without those that repeat an earlier one, byte for byte once unpacked. A copy would count as more runs of
 * the agent, and make noise look like evidence.
 */
export async function withoutCopies(files: string[], caseId: string, copies: Copy[] = []): Promise<string[]> {
  if (files.length < 2) return files;
  const sizes = new Map<string, number>();
  for (const file of files) {
    // A pipe cannot be read twice, and a file that cannot be read gets its error later.
    const found = await stat(file).catch(() => undefined);
    if (found?.isFile() && found.size > 0) sizes.set(file, found.size);
  }
  const isPacked = files.some((file) => withoutGz(file) !== file);
  // Only files that could be equal are read. Where the name is the case, equal files of other names are other cases.
  const alike = groupBy(
    [...sizes],
    ([file, size]) => `${caseId === FILE_NAME ? caseInName(file) : ""} ${isPacked || size}`,
  );
  const left = new Set<string>();
  for (const group of [...alike.values()].filter((each) => each.length > 1)) {
    const first = new Map<string, string>();
    for (const [file] of group) {
      const hash = createHash("sha256");
      for await (const chunk of chunksOf(file)) hash.update(chunk);
      const digest = hash.digest("hex");
      const of = first.get(digest);
      if (of === undefined) first.set(digest, file);
      else {
        copies.push({ file, of });
        left.add(file);
      }
    }
  }
  return files.filter((file) => !left.has(file));
}

/** Spans are held until this much of their file has been read. Past it, reading the file twice is the lesser cost. */
const MOST_HELD = 4 * 1024 * 1024;

/** Tells when a trace whose spans are spread over a large JSONL file is whole, so that it need not be held. */
export class LastLines {
  private read = 0;
  /** By line: the traces whose last span is there. */
  private ending: Map<number, string[]> | undefined;

  constructor(
    private readonly file: string,
    private readonly records: string | undefined,
  ) {}

  /** The ids of the traces that have become whole. It is called for each record while spans are held. */
  async wholeWith({ text, place }: JsonRecord): Promise<string[]> {
    const line = place.line ?? 0;
    if (this.ending) return this.ending.get(line) ?? [];
    this.read += text.length;
    if (this.read < MOST_HELD) return [];
    const last = await this.lastLines();
    this.ending = groupBy([...last.keys()], (id) => Math.max(line, last.get(id) as number));
    return this.ending.get(line) ?? [];
  }

  private async lastLines(): Promise<Map<string, number>> {
    const last = new Map<string, number>();
    if (!(await stat(this.file)).isFile()) return last;
    try {
      for await (const record of readJsonLines(this.file)) {
        for (const id of partialTraceIds(record, this.records)) last.set(id, record.place.line);
      }
    } catch (error) {
      // The reading proper comes to the same line, and reports it there.
      if (!(error instanceof InputError)) throw error;
    }
    return last;
  }
}

/** Files are named from `folder`. */
export function copiedFiles(copies: Copy[], folder: string): Notice[] {
  const [first] = copies;
  const name = (file: string): string => placeFrom(folder, { file }).file;
  return applying(
    first && warning("copied_files", { copies: copies.length, file: name(first.file), of: name(first.of) }),
  );
}
