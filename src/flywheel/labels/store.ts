import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../../errors.js";
import { parseJson, readLines } from "../../io/read.js";
import { validate } from "../../io/validate.js";
import { checkVersion } from "../../io/version.js";
import { unwritable } from "../../io/write.js";
import { LABEL_VERSION, type Label, labelSchema } from "./label.js";

export { LABEL_VERSION, type Label };

/** Every label in the files, in order. A line that a kill cut short is skipped: it was never reported saved. */
export async function readLabels(files: readonly string[]): Promise<Label[]> {
  const labels: Label[] = [];
  for (const file of files) {
    for await (const { text, place } of readLines(file)) {
      if (isTorn(text.trim())) continue;
      const value = parseJson(text, place);
      checkVersion(value, LABEL_VERSION, "label", place);
      labels.push(validate(labelSchema, value, place));
    }
  }
  return labels;
}

/** Whether a line is sound JSON as far as it goes, and then stops. A slip within a line is an error instead. */
export function isTorn(line: string): boolean {
  try {
    JSON.parse(line);
    return false;
  } catch (error) {
    const cause = messageOf(error);
    const endsEarly = cause.startsWith("Unexpected end") || cause.includes(`at position ${line.length}`);
    return line.startsWith("{") && endsEarly;
  }
}

/** Adds a label to a file, which it makes if need be. The label is on the disk once this resolves. */
export async function appendLabel(file: string, label: Label): Promise<void> {
  const line = asciiJson(validate(labelSchema, label, { file }));
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(file, "a+");
    try {
      await handle.appendFile(`${(await endsMidLine(handle)) ? "\n" : ""}${line}\n`);
      await handle.sync();
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** A cut inside a character of several bytes would leave a file that is not UTF-8, so there are none. */
function asciiJson(label: Label): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(label).replace(/[\u0080-\uffff]/g, escaped);
}

async function endsMidLine(handle: FileHandle): Promise<boolean> {
  const { size } = await handle.stat();
  if (size === 0) return false;
  const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
  return buffer.toString() !== "\n";
}
