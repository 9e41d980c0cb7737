import type { QueueItem } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { type Correction, LABEL_VERSION, type Label } from "../../store/labels.js";
import { fingerprint } from "../../text/fingerprint.js";
import { maskDeep } from "../../text/mask.js";

/** The texts that a reviewer may add, by their names in the page's form and in the sheet. */
export const TEXT_FIELDS = ["note", "must_say", "must_not_say", "reference_answer"] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/** What a reviewer gives for one trace, in the page or in a sheet. Phrases stand one to a line. */
export interface ReviewAnswer extends Partial<Record<TextField, string>> {
  pass: boolean;
  dimensions: Record<string, number>;
}

export type Circumstances = Pick<Label, "by" | "blind" | "rubric">;

export function labelOf(item: QueueItem, answer: ReviewAnswer, given: Circumstances, host: Host): Label {
  const { note, must_say, must_not_say, reference_answer } = answer;
  const correction: Correction = {
    contains: linesOf(must_say),
    forbidden_text: linesOf(must_not_say),
    answer: reference_answer?.trim() || undefined,
  };
  const expect = Object.values(correction).some(Boolean) ? correction : undefined;
  return {
    version: LABEL_VERSION,
    case_id: item.decided.case_id,
    trial: item.decided.trial,
    trace_hash: item.trace_hash,
    pass: answer.pass,
    dimensions: Object.keys(answer.dimensions).length > 0 ? answer.dimensions : undefined,
    ...given,
    time: host.now().toISOString(),
    ...maskDeep({ note: note?.trim() || undefined, expect }, host.mask),
    picked: item.picked,
  };
}

function linesOf(text = ""): string[] | undefined {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  return lines.length > 0 ? lines : undefined;
}

/** Ratings that were given against other anchors than `rubric`'s are left out. */
export function answerOf(label: Label, rubric: Label["rubric"]): ReviewAnswer {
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
  return fingerprint(answerOf(a, b.rubric)) === fingerprint(answerOf(b, b.rubric));
}
