import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { LABELS_FOLDER } from "../../config/files.js";
import type { Project } from "../../config/load.js";
import type { ReviewAnswer } from "../../domain/review.js";
import type { QueueItem } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { labelFiles, mergeLabels } from "../../run/labels.js";
import { appendLabel, type Correction, LABEL_VERSION, type Label, readLabels } from "../../store/labels.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { isGlob, pathMatcher, splitGlob } from "../../text/glob.js";
import { maskResult } from "../../text/mask.js";
import { head, oneLine } from "../../text/safe.js";
import { redactorFor } from "../promote/redact.js";

export function answerToLabel(
  item: QueueItem,
  answer: ReviewAnswer,
  given: Pick<Label, "by" | "blind" | "rubric">,
  host: Host,
): Label {
  const { note, must_say, must_not_say, reference_answer } = answer;
  const correction: Correction = {
    contains: splitLines(must_say),
    forbidden_text: splitLines(must_not_say),
    answer: reference_answer?.trim() || undefined,
  };
  const expect = Object.values(correction).some(Boolean) ? correction : undefined;
  return {
    version: LABEL_VERSION,
    case_id: item.decided.case_id,
    trial: item.decided.trial,
    trace_hash: item.trace_hash,
    source_hash: item.transcript.source_hash,
    pass: answer.pass,
    dimensions: Object.keys(answer.dimensions).length > 0 ? answer.dimensions : undefined,
    ...given,
    time: host.now().toISOString(),
    note: host.mask(note?.trim() ?? "") || undefined,
    expect: maskResult(expect, host),
    picked: item.picked,
  };
}

function splitLines(text = ""): string[] | undefined {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  return lines.length > 0 ? lines : undefined;
}

/** Ratings that were given under another rubric are left out. */
function labelToAnswer(label: Label, rubric: Label["rubric"]): ReviewAnswer {
  const { pass, dimensions, note, expect } = label;
  return {
    pass,
    dimensions: (label.rubric?.hash === rubric?.hash && dimensions) || {},
    note,
    must_say: expect?.contains?.join("\n"),
    must_not_say: expect?.forbidden_text?.join("\n"),
    reference_answer: expect?.answer,
  };
}

export function saysTheSame(a: Label, b: Label): boolean {
  return fingerprint(labelToAnswer(a, b.rubric)) === fingerprint(labelToAnswer(b, b.rubric));
}

export function labelKey({ by, trace_hash }: Pick<Label, "by" | "trace_hash">): string {
  return `${trace_hash} ${by}`;
}

/** The project's labels, and those that a review adds to them. */
export class LabelBook {
  private readonly latest = new Map<string, Label>();
  private readonly sawScores = new Set<string>();
  /** The size of each reviewer's file when it was last read or written here. */
  private readonly sizes = new Map<string, number>();

  private constructor(private readonly project: Project) {}

  static async open(project: Project): Promise<LabelBook> {
    const book = new LabelBook(project);
    const all = await readLabels(await labelFiles(project, project.dir));
    // The files are not in order of time, so each reviewer's latest label is remembered again at the end.
    const latest = [...mergeLabels(all).values()].flatMap(({ labels }) => labels);
    for (const label of [...all, ...latest]) book.remember(label);
    return book;
  }

  /** Takes in what another process, such as a second review or an import, has added to the reviewer's file. */
  async catchUp(by: string): Promise<void> {
    const file = reviewerFile(by, this.project);
    const size = sizeOf(file);
    if (size === 0 || size === this.sizes.get(file)) return;
    for (const label of await readLabels([file])) {
      const last = this.latest.get(labelKey(label));
      if (!last || Date.parse(label.time) >= Date.parse(last.time)) this.remember(label);
    }
    this.sizes.set(file, size);
  }

  /** What the reviewer last said about the trace. */
  answer(by: string, trace_hash: string, rubric: Label["rubric"]): ReviewAnswer | undefined {
    const label = this.latest.get(labelKey({ by, trace_hash }));
    return label && labelToAnswer(label, rubric);
  }

  /** Whether the reviewer ever labelled the trace with its scores in view. No later label of it is blind. */
  hasSeenScores(by: string, trace_hash: string): boolean {
    return this.sawScores.has(labelKey({ by, trace_hash }));
  }

  repeatsLast(label: Label): boolean {
    const last = this.latest.get(labelKey(label));
    return last !== undefined && saysTheSame(last, this.redacted(label));
  }

  /** Resolves once the label is on the disk. Gives false, and saves nothing, if it repeats the reviewer's last. */
  async add(label: Label): Promise<boolean> {
    const { by, trace_hash } = label;
    const last = this.latest.get(labelKey(label));
    if (this.repeatsLast(label)) return false;
    // The latest label wins. The last one may come from a clock that runs ahead, so never date this one before it.
    const time = last && Date.parse(last.time) > Date.parse(label.time) ? last.time : label.time;
    const added = {
      ...this.redacted(label),
      time,
      blind: label.blind && !this.hasSeenScores(by, trace_hash),
    };
    const file = reviewerFile(by, this.project);
    await appendLabel(file, added);
    this.sizes.set(file, sizeOf(file));
    this.remember(added);
    return true;
  }

  /** Labels are committed, and a note may quote a customer. */
  private redacted(label: Label): Label {
    const { note } = label;
    return note ? { ...label, note: redactorFor(this.project.config.promote.redact)(note)(note) } : label;
  }

  private remember(label: Label): void {
    this.latest.set(labelKey(label), label);
    if (!label.blind) this.sawScores.add(labelKey(label));
  }
}

function sizeOf(file: string): number {
  const found = statSync(file, { throwIfNoEntry: false });
  return found?.isFile() ? found.size : 0;
}

const LONGEST_FILE_NAME = 60;

/** The name that was given, else git's, else the account's. */
export async function reviewerName(
  given: string | undefined,
  { dir }: Project,
  { env }: Host,
): Promise<string> {
  const fromGit = (): Promise<string> =>
    promisify(execFile)("git", ["config", "user.name"], { cwd: dir, env }).then(
      ({ stdout }) => stdout,
      () => "",
    );
  const name = oneLine(given ?? ((await fromGit()) || env.USER || env.USERNAME || ""));
  if (name !== "") return name;
  throw new InputError("A label says who gave it, and no name is known.", "Give yours with --by.");
}

/**
 * Where a reviewer's labels go: always a file that the project reads back. Each reviewer has one of their own,
 * unless the config names a single file, so that two branches never conflict.
 */
export function reviewerFile(by: string, { config, dir, file }: Project): string {
  const own = `${head(snakeCase(by), LONGEST_FILE_NAME).replaceAll("_", "-") || "reviewer"}.jsonl`;
  const places = config.verify?.labels ?? [LABELS_FOLDER];
  const found = places.flatMap((place) => fileAt(place, own, dir) ?? []);
  const chosen = found.find((path) => path.endsWith(own)) ?? found[0];
  if (chosen !== undefined) return chosen;
  const fix = `Add a folder to it, such as ${LABELS_FOLDER}.`;
  throw new InputError("verify.labels names no place for a new file of labels.", fix, { file });
}

function fileAt(place: string, own: string, dir: string): string | undefined {
  const path = resolve(dir, place);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing) return existing.isDirectory() ? join(path, own) : path;
  const { base, glob } = splitGlob(place);
  if (isGlob(place)) return pathMatcher(glob)(own) ? resolve(dir, base, own) : undefined;
  return /\.(jsonl|ndjson)$/i.test(place) ? path : join(path, own);
}
