import { randomUUID } from "node:crypto";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, InputError } from "../errors.js";

const BATCH_LENGTH = 1 << 20;

/** Writes a file and its folders. After a kill or a full disk, the file is the old one or the new one, whole. */
export async function writeWhole(file: string, content: string | Iterable<string>): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(draft, "wx");
    try {
      for (const batch of typeof content === "string" ? [content] : batched(content)) {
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
  const mend = code === "ENOSPC" ? "Free some disk space." : "Check its path and permissions.";
  return new InputError(`The file cannot be written (${code}).`, mend, { file });
}

function* batched(parts: Iterable<string>): Generator<string> {
  let batch = "";
  for (const part of parts) {
    batch += part;
    if (batch.length < BATCH_LENGTH) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

export function* jsonLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${JSON.stringify(value)}\n`;
}
