import * as z from "zod";
import type { Place } from "../domain/case.js";
import type { TrialSet } from "../domain/trial.js";
import { setHeaderSchema } from "../domain/trial.js";
import { readLines, readText } from "../io/read.js";
import { InputError } from "../text/errors.js";
import { lineFromVersion1 } from "./baseline-1.js";
import { type Format, parseStored } from "./stored-file.js";
import { addLine, trialLineSchema } from "./trial-lines.js";

export const BASELINE_FORMAT: Format = {
  name: "baseline",
  version: 3,
  fix: ({ pin }) => `Restore the baseline from git, or write it again with \`${pin()}\`.`,
  conflictFix: ({ pin }) =>
    `Take the baseline and its recordings from one branch, as with \`git checkout BRANCH -- PATHS\`. Then pin again only what the other branch changed: \`${pin("--case", "ID")}\` for some cases, or \`${pin("--replay")}\`, which pays only for the trials that differ.`,
};

/** Version 1 does not say which rules it had. Version 3 added the lines that hold places. */
const headerLine = setHeaderSchema.extend({
  version: z.literal([1, 2, 3]),
  rules: z.int().min(1).optional(),
});
/** Compiled, a schema checks each of many lines several times faster. */
const trialLine = z.compile(trialLineSchema);
const PLACE_LINE = /^\s*\{"place":"[0-9a-f]+"\}\s*$/;

/** Takes a baseline's lines one at a time. */
class BaselineReader {
  private set: TrialSet | undefined;
  private isVersion1 = false;

  take(text: string, place: Place): void {
    if (!this.set) {
      const { version, rules = 1, ...header } = parseStored(headerLine, text, BASELINE_FORMAT, place);
      this.set = { header: { rules, ...header }, cases: new Map() };
      this.isVersion1 = version === 1;
    } else if (!PLACE_LINE.test(text)) {
      const line = parseStored(trialLine, text, BASELINE_FORMAT, place);
      addLine(this.set, this.isVersion1 ? lineFromVersion1(line) : line, BASELINE_FORMAT, place);
    }
  }

  baseline(file: string): TrialSet {
    if (this.set?.header.shard)
      throw new InputError(
        "This is one shard of a pin.",
        ({ of }) => `Unite the shards with \`${of("pin", "--merge", "FOLDER")}\`.`,
        {
          file,
        },
      );
    if (!this.set?.cases.size)
      throw new InputError("The baseline holds no trial.", BASELINE_FORMAT.fix, { file });
    return this.set;
  }

  /** A shard may have no case at all. */
  shard(file: string): TrialSet {
    if (this.set?.header.shard) return this.set;
    throw new InputError("This is no shard of a pin.", "Name the folders that the shards were pinned in.", {
      file,
    });
  }
}

async function readerOf(file: string): Promise<BaselineReader> {
  const reader = new BaselineReader();
  for await (const { text, place } of readLines(file)) reader.take(text, place);
  return reader;
}

export async function readBaseline(file: string): Promise<TrialSet> {
  return (await readerOf(file)).baseline(file);
}

const THEIR_SIDE = /^(?:\|{7}|={7}).*\n(?:.*\n)*?>{7}.*$|^<{7}.*$/gm;

/** A baseline that a pin is about to replace. Of a merge conflict, it is the side of the branch that is checked out. */
export async function readOwnSide(file: string): Promise<TrialSet> {
  return parseBaseline((await readText(file)).replaceAll("\r", "").replace(THEIR_SIDE, ""), file);
}

export async function readPinShard(file: string): Promise<TrialSet> {
  return (await readerOf(file)).shard(file);
}

export function parseBaseline(text: string, file: string): TrialSet {
  const reader = new BaselineReader();
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() !== "") reader.take(line.trim(), { file, line: at + 1 });
  }
  return reader.baseline(file);
}
