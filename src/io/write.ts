import { type Hash, randomUUID } from "node:crypto";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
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
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(draft, "wx", (await stat(file).catch(() => undefined))?.mode);
    try {
      for (const batch of batched(typeof content === "string" ? [content] : content)) {
        hash?.update(batch);
        await handle.writeFile(batch);
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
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

export function* jsonLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${exactJson(value)}\n`;
}
