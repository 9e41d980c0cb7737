// How the agent differs from the baseline, whether or not a check objects: its answers, its tools and its model calls.

import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import type { Observation } from "../domain/decision.js";
import type { ChangedAnswer, ChangedCall } from "../domain/result.js";
import type { RunResult } from "../domain/run.js";
import { isSpeech, type Step, type Trace, toldTexts } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import { isError, isKept } from "../gate/trials.js";
import { draw } from "../text/fingerprint.js";
import { groupBy } from "../text/keys.js";
import { type Masks, maskTrace } from "../text/mask.js";
import { type ComparedAnswers, figuresAndIds, mostChanged, wordsIn } from "../text/novelty.js";
import { head } from "../text/safe.js";
import type { RunContext } from "./context.js";
import type { RunCase } from "./results.js";
import { FILES_AT_ONCE, pinnedStepsReader, Shortlist } from "./transcripts.js";

const ANSWERS_SHOWN = 3;
/** Each one takes a look into the recordings, so of a larger run only a sample is compared. */
const CONVERSATIONS_COMPARED = 150;
const PINNED_TRIALS_COMPARED = 4;
const LONGEST_ANSWER = 20_000;

/** All that the agent said to the user, with one text for each of the user's turns. */
function answersIn(steps: Step[]): string[] {
  const turns: string[][] = [[]];
  for (const step of steps) {
    if (step.role === "user" && turns.at(-1)?.length) turns.push([]);
    if (isSpeech(step)) turns.at(-1)?.push(step.text);
  }
  return turns
    .filter((texts, at) => at === 0 || texts.length > 0)
    .map((texts) => head(texts.join(" "), LONGEST_ANSWER));
}

type Held = Omit<ComparedAnswers, "pinned"> & { twin: number | undefined };

/** Holds the masked answers of trials that may differ from the pinned ones, and none of their traces. */
export class AnswerKeeper {
  private readonly held = new Shortlist<Held>(CONVERSATIONS_COMPARED);

  constructor(private readonly masks: Masks) {}

  offer({ case_id, trial, round, replay, paired_with }: Trial, trace: Trace, each: RunCase): void {
    const hasPinnedAnswers = each.pinned.some(({ recording }) => recording !== undefined);
    if (!hasPinnedAnswers || round === "confirming" || replay?.identical || trace.crash !== undefined) return;
    this.held.offer([trial, draw("answers", case_id), each.order], () => {
      const steps = maskTrace(trace.steps, this.masks);
      const now = answersIn(steps);
      const said = new Set(now.flatMap(wordsIn));
      const told = toldTexts(steps).flatMap(figuresAndIds);
      const given = new Set(told.filter((word) => said.has(word)));
      return { case_id, now, given, twin: paired_with };
    });
  }

  async mostChanged(context: RunContext): Promise<ChangedAnswer[]> {
    const stepsOf = await pinnedStepsReader(context);
    const compare = async ({ twin, ...held }: Held): Promise<ComparedAnswers[]> => {
      const pinned: string[][] = [];
      for (const trial of trialsToCompare(context.results.get(held.case_id), twin)) {
        const steps = await stepsOf(trial);
        if (steps) pinned.push(answersIn(steps));
        if (isDeepStrictEqual(pinned.at(-1), held.now)) return [];
      }
      return pinned.length > 0 ? [{ ...held, pinned }] : [];
    };
    const found = await pMap(this.held.items(), compare, { concurrency: FILES_AT_ONCE });
    return mostChanged(found.flat(), ANSWERS_SHOWN);
  }
}

/** The trial that it was replayed from comes first, and then the good ones. */
function trialsToCompare({ pinned, baseline }: RunCase, twin: number | undefined): Trial[] {
  const good = new Set(baseline.filter(isKept).map(({ trial }) => trial));
  const rank = ({ trial }: Trial): number => (trial === twin ? 0 : good.has(trial) ? 1 : 2);
  return pinned.toSorted((a, b) => rank(a) - rank(b)).slice(0, PINNED_TRIALS_COMPARED);
}

/** The most changed of the answers that several shards chose. */
export function mostChangedOf(answers: ChangedAnswer[]): ChangedAnswer[] {
  return answers.toSorted((a, b) => b.distance - a.distance).slice(0, ANSWERS_SHOWN);
}

type ChangeInCase = Omit<ChangedCall, "cases">;

/** What every trial of one side has, and no trial of the other. */
function steadyChanges({ pinned, baseline, ran, trials }: RunCase): ChangeInCase[] {
  const decided = trials.filter((each) => !isError(each));
  const evaluated = new Set(decided.map(({ trial }) => trial));
  const now = ran.filter(({ trial }) => evaluated.has(trial));
  const inAll = ([first = [], ...rest]: string[][]): string[] =>
    first.filter((name) => rest.every((names) => names.includes(name)));
  const onlyIn = (own: Trial[], others: Trial[]): string[] =>
    inAll(own.map(({ facts }) => facts.tools)).filter(
      (name) => !others.some(({ facts }) => facts.tools.includes(name)),
    );
  if (now.length === 0) return [];
  const comparable = now.filter(({ replay }) => replay?.identical || replay?.writes);
  const failing = inAll(decided.map(failedTools))
    .filter((name) => !baseline.some((each) => failedTools(each).includes(name)))
    .map((name): ChangeInCase => ({ kind: "failure", name, change: "appeared" }));
  const others = (["vanished", "appeared"] as const).flatMap((change) => {
    const tools = change === "vanished" ? onlyIn(pinned, now) : onlyIn(now, pinned);
    const models = inAll(now.flatMap(({ replay }) => (replay ? [replay.model_calls?.[change] ?? []] : [])));
    const writes = inAll(comparable.map(({ replay }) => replay?.writes?.[change] ?? []));
    return [
      ...writes.map((name) => ({ kind: "write" as const, name, change })),
      ...tools.map((name) => ({ kind: "tool" as const, name, change })),
      ...models.map((name) => ({ kind: "model" as const, name, change })),
    ];
  });
  return [...failing, ...others];
}

function failedTools({ signals }: Observation): string[] {
  const faults = signals?.find(({ name }) => name === "tool_errors")?.faults ?? [];
  return [...new Set(faults.flatMap(({ tool }) => tool ?? []))];
}

/** A live agent skips or adds a call now and then, so without replay a change must show in this share of the cases. */
const SHARE_OVER_CHANCE = 0.2;

function changedCalls(all: RunCase[]): ChangedCall[] {
  const cases = all.filter(({ pinned }) => pinned.length > 0);
  const keyOf = ({ kind, change, name }: ChangeInCase): string => `${kind} ${change} ${name}`;
  const groups = groupBy(cases.flatMap(steadyChanges), keyOf);
  const isReplayed = cases.some(({ ran }) => ran.some(({ paired_with }) => paired_with !== undefined));
  const isBeyondChance = (found: ChangedCall): boolean => {
    const opposite = found.change === "appeared" ? "vanished" : "appeared";
    if (found.cases <= 2 * (groups.get(keyOf({ ...found, change: opposite }))?.length ?? 0)) return false;
    if (isReplayed || found.kind === "model") return true;
    const using = cases.filter(({ pinned }) =>
      pinned.some(({ facts }) => facts.tools.includes(found.name)),
    ).length;
    const couldChange =
      found.change === "vanished" || found.kind === "failure" ? using : cases.length - using;
    return using === 0 || found.cases >= SHARE_OVER_CHANCE * couldChange;
  };
  return [...groups.values()]
    .map((same) => ({ ...(same[0] as ChangeInCase), cases: same.length }))
    .filter(isBeyondChance)
    .sort((a, b) => b.cases - a.cases);
}

export function whatChanged(
  { results }: RunContext,
  answers: ChangedAnswer[] = [],
): RunResult["what_changed"] {
  const calls = changedCalls(results.cases);
  return answers.length + calls.length > 0 ? { answers, calls } : undefined;
}
