import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { parseCases } from "../../cases/read.js";
import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import { findFiles } from "../../io/globs.js";
import { readText } from "../../io/read.js";
import { writeWhole } from "../../io/write.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { fold } from "../../text/fold.js";
import { isGlob, pathMatcher } from "../../text/glob.js";
import { asFields } from "../../text/json.js";
import { exactJson } from "../../text/long-integers.js";
import { maskDeep } from "../../text/mask.js";
import type { Reviewed } from "./reviewed.js";

const SUGGESTED = "promoted.jsonl";

function isJsonLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

function covers(pattern: string, file: string, dir: string): boolean {
  const [path, glob] = [file, resolve(dir, pattern)].map((each) => relative(dir, each).replaceAll("\\", "/"));
  return path === glob || pathMatcher(glob as string)(path as string);
}

/** The set may be empty, and `target` may be named in `cases` before it exists. */
export async function readRegressionSet(
  { config, dir }: Project,
  target?: string,
): Promise<{ files: string[]; cases: Case[] }> {
  const files = new Set<string>();
  for (const pattern of config.cases) {
    const found = await findFiles([pattern], dir, "cases").catch((error: unknown) => {
      if (target !== undefined && covers(pattern, target, dir)) return [];
      throw error;
    });
    for (const file of found) files.add(file);
  }
  const sets = await Promise.all([...files].map(async (file) => parseCases(await readText(file), file)));
  return { files: [...files], cases: sets.flat() };
}

/**
 * The regression set, and the file for new cases: the one that the flag or the config names, or else its last JSONL
 * file, preferring one named without a glob. A file that `cases` does not name would gate nothing, so it is refused.
 */
export async function readWithTarget(
  project: Project,
  to?: string,
): Promise<{ file: string; cases: Case[] }> {
  const { config, dir } = project;
  const given =
    to ?? config.promote.to ?? config.cases.findLast((each) => isJsonLines(each) && !isGlob(each));
  const named = given === undefined ? undefined : resolve(dir, given);
  const { files, cases } = await readRegressionSet(project, named);
  const file = named ?? files.findLast(isJsonLines);
  if (file === undefined) {
    const fix = `Add ${SUGGESTED} to "cases". It need not exist yet.`;
    const problem = "New cases go to a JSONL file, and the regression set has none.";
    throw new InputError(problem, fix, { file: project.file });
  }
  if (!isJsonLines(file))
    throw new InputError("New cases are written as JSONL.", "Name a .jsonl file.", { file });
  if (config.cases.some((pattern) => covers(pattern, file, dir))) return { file, cases };
  const fix = 'Add it to "cases" in the config.';
  throw new InputError("This file is not part of the regression set.", fix, { file });
}

/** Adds lines to a file of cases. After a kill or a full disk it is the old file or the new one, whole. */
export async function addCases(file: string, cases: readonly object[]): Promise<void> {
  const exists = existsSync(file);
  const old = exists ? await readText(file) : "";
  const newline = old.includes("\r\n") ? "\r\n" : "\n";
  const lines = cases.map((each) => exactJson(each) + newline).join("");
  const text = old + (old === "" || old.endsWith("\n") ? "" : newline) + lines;
  // This throws if the new text cannot be read as cases, and the old file stays.
  await parseCases(text, file);
  await writeWhole(exists ? await realpath(file) : file, text);
}

type KnownCase = Pick<Case, "id" | "input" | "metadata">;

function inputKey(input: unknown): string {
  return fingerprint(maskDeep(input, (text) => fold(text).trim()));
}

/** The regression set, for telling whether it has a trace's task already. */
export class KnownCases {
  readonly ids = new Set<string>();
  /** By the hash of the trace that a case was made from. */
  readonly byOrigin = new Map<unknown, string>();
  private readonly byInput = new Map<string, string>();

  constructor(cases: readonly KnownCase[]) {
    for (const each of cases) this.add(each);
  }

  add({ id, input, metadata }: KnownCase): void {
    this.ids.add(id);
    this.byInput.set(inputKey(input), id);
    this.byOrigin.set(asFields(metadata.origin).trace_hash, id);
  }

  /** The id of the case that the trace ran on, was made from it, or has its input apart from capitals and spacing. */
  caseFor({ trace_hash, run, decided, input, redact }: Reviewed): string | undefined {
    // A production trace's id is its own, and may equal a case's by chance.
    if (run.stage !== "patrol" && this.ids.has(decided.case_id)) return decided.case_id;
    return (
      this.byOrigin.get(trace_hash) ??
      this.byInput.get(inputKey(input)) ??
      this.byInput.get(inputKey(redact(input)))
    );
  }
}
