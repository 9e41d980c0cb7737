// The one stored form of a set of trials: a header, and a line for each trial. A baseline and a shard both have it.

import * as z from "zod";
import type { Place } from "../domain/case.js";
import { share, text, texts, whole } from "../domain/fields.js";
import { pathFactsSchema } from "../domain/metric.js";
import { copyResultSchema, eachKind, plantedKindSchema } from "../domain/planted.js";
import { trialReplaySchema } from "../domain/recording.js";
import type { JudgeIdentity } from "../domain/run.js";
import {
  doubtSchema,
  type Finding,
  type Findings,
  type Judgement,
  judgementSchema,
  type Signal,
  type Signals,
  signalSchema,
  type Tier,
} from "../domain/signal.js";
import type { CaseTrials, SetHeader, Trial, TrialSet } from "../domain/trial.js";
import { InputError } from "../text/errors.js";
import { memoize } from "../text/keys.js";
import type { Format } from "./stored-file.js";

/** A signal with its judgement laid flat. Its tier is its finding's. */
const storedSignal = signalSchema.omit({ tier: true, judgement: true }).extend({
  detail: text.optional(),
  ...judgementSchema.pick({ rating: true, quote: true, quote_found: true, votes: true }).partial().shape,
  /** Who gave the rating. Without it, that is the header's judge. */
  by: judgementSchema.pick({ rubric_version: true, rubric_hash: true, model: true }).optional(),
});

const storedFinding = z.object({
  /** Signals that passed with a full score and no weight, by name: nothing else about them bears on a decision. */
  passed: texts.optional(),
  signals: z.array(storedSignal).optional(),
  unchecked: whole.optional(),
  doubt: doubtSchema.optional(),
  judge_request: text.optional(),
  judge_confidence: share.optional(),
  verified: z.boolean().optional(),
  failure: z.object({ cause: text, detail: text }).optional(),
});

export const trialLineSchema = z.object({
  case_id: text,
  trial: whole,
  /** Left out in the first round. */
  round: z.enum(["confirming", "further"]).optional(),
  scenario: text.optional(),
  L1: storedFinding,
  L2: storedFinding.optional(),
  L3: storedFinding.optional(),
  /** Only where L3's finding does not hold it. */
  outcome: z.boolean().optional(),
  label: z.object({ good: z.boolean(), by: text }).optional(),
  ...pathFactsSchema.shape,
  case_hash: text,
  fields_hash: text.nullable().optional(),
  earlier: z.array(z.tuple([z.int().min(1), z.literal([0, 1, null])])).optional(),
  trace_hash: text.optional(),
  answer_hash: text.optional(),
  planted: z.partialRecord(plantedKindSchema, copyResultSchema).optional(),
  /** The L2 judge's findings on the planted copies. */
  planted_L2: z.partialRecord(plantedKindSchema, storedFinding).optional(),
  recording: text.optional(),
  paired_with: whole.optional(),
  replay: trialReplaySchema.optional(),
});

export type StoredSignal = z.output<typeof storedSignal>;
export type StoredFinding = z.output<typeof storedFinding>;
export type TrialLine = z.output<typeof trialLineSchema>;

export function lineOf(
  trial: Trial,
  { fingerprint, fields, earlier }: Omit<CaseTrials, "trials">,
): TrialLine {
  const { findings, round } = trial;
  return {
    case_id: trial.case_id,
    trial: trial.trial,
    round: round === "first" ? undefined : round,
    scenario: trial.scenario,
    L1: stored(findings.L1) ?? {},
    L2: stored(findings.L2),
    L3: stored(findings.L3),
    outcome: verifiedOutcome(findings) === undefined ? trial.outcome : undefined,
    label: trial.label,
    ...trial.facts,
    case_hash: fingerprint,
    fields_hash: fields,
    earlier: earlier?.[trial.trial],
    trace_hash: trial.trace_hash,
    answer_hash: trial.answer_hash,
    planted: trial.planted?.faults,
    planted_L2: eachKind(trial.planted?.judged, stored),
    recording: trial.recording,
    paired_with: trial.paired_with,
    replay: trial.replay,
  };
}

export function linesOf({ cases }: Pick<TrialSet, "cases">): TrialLine[] {
  return [...cases.values()].flatMap((each) => each.trials.map((trial) => lineOf(trial, each)));
}

function stored(finding: Finding | undefined): StoredFinding | undefined {
  if (!finding) return undefined;
  const signals = finding.signals?.map(({ tier, judgement, ...signal }): StoredSignal => {
    if (!judgement) return signal;
    const { rating, quote, quote_found, votes, ...by } = judgement;
    return { ...signal, rating, quote, quote_found, votes, by };
  });
  if (finding.status === "failed")
    return { signals, failure: { cause: finding.cause, detail: finding.detail } };
  const { unchecked, doubt, judge, verified } = finding;
  return {
    signals,
    unchecked,
    doubt,
    judge_request: judge?.request,
    judge_confidence: judge?.confidence,
    verified,
  };
}

function verifiedOutcome({ L3 }: Findings): boolean | undefined {
  return L3?.signals?.find(({ name }) => name === "outcome")?.passed;
}

/** Adds the trial of a line to a set. */
export function addLine({ header, cases }: TrialSet, line: TrialLine, format: Format, place: Place): void {
  const { case_id, trial, case_hash, fields_hash } = line;
  const each: CaseTrials = cases.get(case_id) ?? { fingerprint: case_hash, fields: fields_hash, trials: [] };
  if (each.fingerprint !== case_hash || each.trials.some((other) => other.trial === trial))
    throw new InputError(
      `The ${format.name} is damaged. It holds case "${case_id}" twice.`,
      format.fix,
      place,
    );
  each.trials.push(trialIn(line, header));
  if (line.earlier) each.earlier = { ...each.earlier, [trial]: line.earlier };
  cases.set(case_id, each);
}

function trialIn(line: TrialLine, header: SetHeader): Trial {
  const { case_id, trial, round = "first", scenario, L1, L2, L3, measures, tools, handed_over } = line;
  const { silent, actions, unsourced, label, trace_hash, recording, paired_with, replay } = line;
  const findings = {
    L1: findingIn(L1, "L1", null),
    L2: L2 && findingIn(L2, "L2", header.judge),
    L3: L3 && findingIn(L3, "L3", header.verify?.judge ?? null),
  };
  const facts = { measures, tools, handed_over, silent, actions, unsourced };
  const outcome = line.outcome ?? verifiedOutcome(findings);
  return {
    case_id,
    trial,
    round,
    scenario,
    findings,
    facts,
    outcome,
    label,
    trace_hash,
    answer_hash: line.answer_hash,
    planted: line.planted && {
      faults: line.planted,
      judged: eachKind(line.planted_L2, (found) => findingIn(found, "L2", header.judge) as Signals),
    },
    recording,
    paired_with,
    replay,
  };
}

/** The same few signals pass in every trial, so each is one object. */
const plainPass = (tier: Tier): ((name: string) => Signal) =>
  memoize((name) => ({ name, tier, passed: true, score: 1, critical: false, detail: "" }));
const PLAIN_PASSES = { L1: plainPass("L1"), L2: plainPass("L2"), L3: plainPass("L3") };

function findingIn(found: StoredFinding, tier: Tier, judge: JudgeIdentity | null): Finding {
  const {
    passed = [],
    unchecked,
    doubt,
    judge_request: request = "",
    judge_confidence: confidence,
    verified,
  } = found;
  const others = (found.signals ?? []).map((signal) => signalIn(signal, tier, judge));
  const signals = passed.map(PLAIN_PASSES[tier]).concat(others);
  if (found.failure) return { status: "failed", ...found.failure, signals };
  return {
    status: "checked",
    signals,
    unchecked,
    doubt,
    judge: confidence === undefined ? undefined : { request, confidence },
    verified,
  };
}

function signalIn(found: StoredSignal, tier: Tier, judge: JudgeIdentity | null): Signal {
  const { name, passed, score, critical, detail = "" } = found;
  // Spread objects get a shape of their own, which slows every later look at them.
  const signal: Signal = { name, tier, passed, score, critical, detail };
  if (found.weight !== undefined) signal.weight = found.weight;
  if (found.yields_to_l3 !== undefined) signal.yields_to_l3 = found.yields_to_l3;
  if (found.agent !== undefined) signal.agent = found.agent;
  if (found.faults !== undefined) signal.faults = found.faults;
  if (found.has_more_faults) signal.has_more_faults = true;
  if (found.not_pinned) signal.not_pinned = true;
  const judgement = judgementIn(found, judge);
  if (judgement) signal.judgement = judgement;
  return signal;
}

function judgementIn(found: StoredSignal, judge: JudgeIdentity | null): Judgement | undefined {
  const { rating, quote = "", quote_found = false, votes } = found;
  if (rating === undefined) return undefined;
  const by =
    found.by ??
    (judge && { rubric_version: judge.rubric.version, rubric_hash: judge.rubric.hash, model: judge.model });
  return by ? { rating, quote, quote_found, votes, ...by } : undefined;
}
