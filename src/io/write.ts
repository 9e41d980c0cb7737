import type { Hash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, InputError } from "../text/errors.js";
import { exactJson } from "../text/long-integers.js";

const BATCH_BYTES = 1 << 20;
/** In UTF-8, for one UTF-16 unit. */
const MOST_BYTES_A_UNIT = 3;

/**
 * Writes a file and its folders, and gives its bytes to `hash`. After a kill or a full disk, the file is the old
 * one or the new one, whole.
 */
export async function writeWhole(
  file: string,
  content: string | Iterable<string>,
  hash?: Hash,
): Promise<void> {
  // The library takes only a whole text, and would not notice that a full disk cut it short. So we fill its draft.
  const fill = (draft: string): Promise<void> =>
    writeFile(draft, hashed(batched(typeof content === "string" ? [content] : content), hash));
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, "", { tmpfileCreated: fill });
  } catch (error) {
    throw unwritable(file, error);
  }
}

export function unwritable(file: string, error: unknown): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  const fix = code === "ENOSPC" ? "Free some disk space." : "Check its path and permissions.";
  return new InputError(`The file cannot be written (${code}).`, fix, { file });
}

/** Encodes straight into one buffer, so a batch is valid only until the next one is asked for. */
function* batched(parts: Iterable<string>): Generator<Buffer> {
  const batch = Buffer.allocUnsafe(BATCH_BYTES);
  let used = 0;
  for (const part of parts) {
    const most = MOST_BYTES_A_UNIT * part.length;
    if (used + most > BATCH_BYTES) {
      yield batch.subarray(0, used);
      used = 0;
    }
    if (most > BATCH_BYTES) yield Buffer.from(part);
    else used += batch.write(part, used);
  }
  yield batch.subarray(0, used);
}

function* hashed(batches: Iterable<Buffer>, hash: Hash | undefined): Generator<Buffer> {
  for (const batch of batches) {
    hash?.update(batch);
    yield batch;
  }
}

export function* jsonLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${exactJson(value)}\n`;
}
