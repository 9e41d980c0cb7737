// Tests of the checks. A copy of a good conversation gets one fault, and the checks should catch it.

import * as z from "zod";
import type { Expectation } from "./case.js";
import { text, texts, whole } from "./fields.js";
import { type Signals, TIERS } from "./signal.js";

/** The gravest first. */
export const PLANTED_KINDS = [
  "skipped_call",
  "wrong_argument",
  "extra_call",
  "gave_up",
  "wrong_fact",
  "invented_fact",
  "rude",
] as const;
export const plantedKindSchema = z.enum(PLANTED_KINDS);
export type PlantedKind = z.output<typeof plantedKindSchema>;
export type ByKind<T> = Partial<Record<PlantedKind, T>>;

/** Changes the value of each kind that has one. The result has the kinds in their order. */
export function eachKind<From, To>(
  found: ByKind<From> | undefined,
  change: (each: From, kind: PlantedKind) => To | undefined,
): ByKind<To> | undefined {
  if (!found) return undefined;
  const changed: ByKind<To> = {};
  for (const kind of PLANTED_KINDS) if (found[kind] !== undefined) changed[kind] = change(found[kind], kind);
  return changed;
}

/** The faults in what the agent does. A case's `expect` can catch these, and the others may need a judge. */
export const TASK_KINDS: readonly PlantedKind[] = ["skipped_call", "wrong_argument", "extra_call", "gave_up"];

/** What became of a copy without the judge: the tier whose rules reject it, or whether a comparison notices it. */
export const copyResultSchema = z.enum([...TIERS, "noticed", "missed"]);
export type CopyResult = z.output<typeof copyResultSchema>;

/** What became of the copies of one pinned trial. A kind that does not fit the conversation has no copy. */
export interface PlantedCopies {
  faults: ByKind<CopyResult>;
  /** Set where the case is in the judge's sample: its findings on the copies that no rule rejects. */
  judged?: ByKind<Signals>;
}

/** What a stage makes of a copy. `not_judged`: its rules miss the copy, and its judge was not asked. */
export const copyStateSchema = z.enum(["rejected", "noticed", "missed", "not_judged"]);
export type CopyState = z.output<typeof copyStateSchema>;

export const plantedSummarySchema = z.object({
  /** A copy is rejected, noticed or neither. */
  kinds: z.record(plantedKindSchema, z.object({ total: whole, rejected: whole, noticed: whole })),
  /** Cases that reject no fault, or that miss a fault in what the agent does. The weakest are first. */
  weak_cases: texts,
});
export type PlantedSummary = z.output<typeof plantedSummarySchema>;

const judgeTallySchema = z.object({ tried: whole, rejected: whole });
export type JudgeTally = z.output<typeof judgeTallySchema>;

export const plantedDetailSchema = z.object({
  /** How many cases have copies. */
  cases: whole,
  /** The weakest of them, with the state of each copy. */
  weakest: z.array(z.object({ id: text, faults: z.partialRecord(plantedKindSchema, copyStateSchema) })),
  /** By kind, the copies that are known to get through. It leaves out those that the judge was not asked about. */
  missed: z.record(plantedKindSchema, whole),
  /** The cases that reject no fault, have no actions to compare, and have no check that was not measured. */
  unchecked: texts,
  /** The checks that cannot be tried on a copy, by their signals' names, and `judge` or `verify.judge`. */
  not_measured: texts,
  /** The judge's sample. It is asked only about the copies of the originals that it lets through. */
  judge: judgeTallySchema
    .extend({
      kinds: z.record(plantedKindSchema, judgeTallySchema),
      originals: whole,
      originals_passed: whole,
    })
    .optional(),
});
export type PlantedDetail = z.output<typeof plantedDetailSchema>;

/** What planted faults show of a stage. Both are absent where no case has copies. */
export interface PlantedFigures {
  planted?: PlantedSummary;
  planted_detail?: PlantedDetail;
}

/** How to close a weak case's holes. */
export interface CaseAdvice {
  id: string;
  /** In place of the case's own. It rejects none of the case's good trials. Absent where none would catch more. */
  expect?: Expectation;
  /** The faults that no rule rejects today: those that `expect` rejects, and those that nothing would catch. */
  catches: PlantedKind[];
  left: PlantedKind[];
  /** Set where an `expect` would catch more, but would also reject a good trial. */
  trials_differ?: true;
}

export interface Advice {
  /** The weakest first. */
  cases: CaseAdvice[];
  /** Measures again, once an `expect` is pasted. */
  command: string;
}

/** Past half, a stage has too few checked cases to pass a changed agent. */
export function isMostlyUnchecked({ unchecked, cases }: Pick<PlantedDetail, "unchecked" | "cases">): boolean {
  return unchecked.length > cases / 2;
}
