import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { LABELS_FOLDER } from "../../config/files.js";
import type { Project } from "../../config/load.js";
import type { QueueItem, ReviewAnswer } from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { byTime, labelFiles } from "../../run/labels.js";
import { appendLabel, type Correction, LABEL_VERSION, type Label, readLabels } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { isGlob, pathMatcher, splitGlob } from "../../text/glob.js";
import { groupBy } from "../../text/keys.js";
import { maskResult } from "../../text/mask.js";
import { head, oneLine } from "../../text/safe.js";
import { redactorFor } from "../promote/redact.js";

export function answerToLabel(
  item: QueueItem,
  answer: ReviewAnswer,
  given: Pick<Label, "by" | "blind">,
  run: Queue["run"],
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
    rubric: run.rubric,
    ...given,
    time: host.now().toISOString(),
    note: host.mask(note?.trim() ?? "") || undefined,
    expect: maskResult(expect, host),
    ...drawnFrom(item, run),
  };
}

/** How the trace was picked, and what its run found. The queues of earlier releases do not say how they graded. */
export function drawnFrom(
  { picked, decided: { early, dimensions } }: QueueItem,
  { grading, least_chance, dimensions: rubric = [] }: Queue["run"],
): Pick<Label, "picked" | "found"> {
  if (!grading || !early) return { picked };
  const { decision, tier } = early;
  const worth = Number(Math.min(1, (least_chance?.[decision] ?? 0) / picked.probability).toPrecision(4));
  const ratings = Object.fromEntries(
    Object.entries(dimensions).filter(([name]) => rubric.some((each) => each.name === name)),
  );
  return { picked, found: { grading, decision, tier, ratings, worth } };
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
  /** How many labels had to be written again, because their file lost them. */
  restored = 0;
  /** By `labelKey`, oldest first. */
  private lines = new Map<string, Label[]>();
  private readonly added: Label[] = [];
  /** The state of each reviewer's file when it was last read or written here. */
  private readonly stamps = new Map<string, string>();

  private constructor(private readonly project: Project) {}

  static async open(project: Project): Promise<LabelBook> {
    const book = new LabelBook(project);
    await book.read();
    return book;
  }

  /** Takes in what another process did to the reviewer's file. If git or a slip took away labels given here, writes them again. */
  async catchUp(by: string): Promise<void> {
    const file = reviewerFile(by, this.project);
    const stamp = stampOf(file);
    if (stamp === this.stamps.get(file)) return;
    await this.read();
    const lost = this.added.filter(
      (label) => !this.linesOf(label).some((line) => line.time === label.time && isOfSameRun(line, label)),
    );
    for (const label of lost) await appendLabel(file, label);
    if (lost.length > 0) await this.read();
    this.restored += lost.length;
    this.stamps.set(file, stamp);
  }

  /** What the reviewer last said about the trace. */
  answer(by: string, trace_hash: string, rubric: Label["rubric"]): ReviewAnswer | undefined {
    const label = this.linesOf({ by, trace_hash }).at(-1);
    return label && labelToAnswer(label, rubric);
  }

  /** Whether the reviewer ever labelled the trace with its scores in view. No later label of it is blind. */
  hasSeenScores(by: string, trace_hash: string): boolean {
    return this.linesOf({ by, trace_hash }).some(({ blind }) => !blind);
  }

  repeatsLast(label: Label): boolean {
    const last = this.linesOf(label).at(-1);
    return last !== undefined && saysTheSame(last, this.redacted(label));
  }

  /** Resolves once the label is on the disk. Gives false, and saves nothing, if it says nothing new. */
  async add(label: Label): Promise<boolean> {
    if (this.repeatsLast(label)) return this.renew(label);
    const last = this.linesOf(label).at(-1);
    // The latest label wins. The last one may come from a clock that runs ahead, so never date this one before it.
    const time = last && Date.parse(last.time) > Date.parse(label.time) ? last.time : label.time;
    const blind = label.blind && !this.hasSeenScores(label.by, label.trace_hash);
    await this.append({ ...this.redacted(label), time, blind });
    return true;
  }

  /** Repeats the reviewer's label of a trace with what another run found, unless a line has that already. */
  async renew(drawn: Pick<Label, "by" | "trace_hash" | "picked" | "found">): Promise<boolean> {
    const lines = this.linesOf(drawn);
    const last = lines.at(-1);
    if (!last || !drawn.found || lines.some((line) => isOfSameRun(line, drawn))) return false;
    await this.append({ ...last, picked: drawn.picked, found: drawn.found });
    return true;
  }

  private async append(label: Label): Promise<void> {
    const file = reviewerFile(label.by, this.project);
    const wasCurrent = stampOf(file) === this.stamps.get(file);
    await appendLabel(file, label);
    if (wasCurrent) this.stamps.set(file, stampOf(file));
    this.added.push(label);
    this.lines.set(labelKey(label), [...this.linesOf(label), label]);
  }

  private async read(): Promise<void> {
    const all = await readLabels(await labelFiles(this.project, this.project.dir));
    this.lines = groupBy(all.sort(byTime), labelKey);
  }

  private linesOf(label: Pick<Label, "by" | "trace_hash">): Label[] {
    return this.lines.get(labelKey(label)) ?? [];
  }

  /** Labels are committed, and a note may quote a customer. */
  private redacted(label: Label): Label {
    const { note } = label;
    return note ? { ...label, note: redactorFor(this.project.config.promote.redact)(note)(note) } : label;
  }
}

/** Runs that graded alike, and that both were or were not sampled at random, give a label the same use. */
function isOfSameRun(...labels: [Pick<Label, "found">, Pick<Label, "found">]): boolean {
  const [a, b] = labels.map(({ found }) => fingerprint([found?.grading, found?.worth === 0]));
  return a === b;
}

function stampOf(file: string): string {
  const found = statSync(file, { throwIfNoEntry: false });
  return found ? [found.ino, found.size, found.mtimeMs].join() : "";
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
