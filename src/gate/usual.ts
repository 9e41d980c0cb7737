// `usual_actions` and `unsourced_facts` hold a trial against its case's pinned trials. Their signals are added once the
// trial is decided, so they never reject it. usual-metrics.ts tests them.

import { truthOf } from "../cascade/cascade.js";
import type { DecidedTrace, Observation } from "../domain/decision.js";
import type { Action, UnsourcedFact } from "../domain/metric.js";
import { BEHAVIOUR_CHECKS, type BehaviourCheck, type Fault, type Signal } from "../domain/signal.js";
import type { Trial } from "../domain/trial.js";

/** What the two checks read of a trial. */
export type Behaviour = Pick<Observation, "trial" | "paired_with" | "actions" | "unsourced" | "known_good">;

/** Whether a trial is good by all that is known of it, whichever tiers this stage uses. */
function knownGood({ label, outcome, findings }: Trial): boolean | undefined {
  return label?.good ?? (outcome === false ? false : truthOf(findings)?.good);
}

export const isReference = ({ known_good }: Behaviour): boolean => known_good !== false;

/** That two trials differ does not show that a value always does. */
const FEWEST_TO_VARY = 3;
/** From this many trials, two short hashes are often equal by chance. */
const MANY_TRIALS = 20;

/** The arguments, such as a request's id, whose value is in no two of these trials. Both sides count alike. */
function varyingArguments(trials: Behaviour[]): Set<string> {
  const holders = new Map<string, Map<string, Set<number>>>();
  for (const [at, { actions = [], paired_with }] of trials.entries()) {
    // A replayed trial repeats its recording's values, so the two count as one.
    const twin = paired_with === undefined ? -1 : trials.findIndex(({ trial }) => trial === paired_with);
    for (const { tool, args } of actions) {
      for (const [path, hash] of Object.entries(args)) {
        const byValue = holders.get(`${tool} ${path}`) ?? new Map<string, Set<number>>();
        byValue.set(hash, (byValue.get(hash) ?? new Set<number>()).add(twin < 0 ? at : twin));
        holders.set(`${tool} ${path}`, byValue);
      }
    }
  }
  const most = trials.length < MANY_TRIALS ? 1 : 2;
  // One value shows no variety: it may be an argument that only the new trial has.
  const varying = [...holders].filter(
    ([, byValue]) => byValue.size > 1 && [...byValue.values()].every(({ size }) => size <= most),
  );
  return new Set(varying.map(([argument]) => argument));
}

/** A trial's actions without the arguments that always vary. Trials that did the same, in any order, have the same `key`. */
export interface Done {
  actions: Action[];
  key: string;
}

const keyOf = ({ tool, args }: Action): string => JSON.stringify([tool, args]);

/** `trials` are of one case, the pinned ones first. */
export function whatWasDone(trials: Behaviour[]): Done[] {
  const varying = trials.length < FEWEST_TO_VARY ? new Set() : varyingArguments(trials);
  const steady = (action: Action): Action => {
    const args = Object.entries(action.args).filter(([path]) => !varying.has(`${action.tool} ${path}`));
    return { ...action, args: Object.fromEntries(args) };
  };
  return trials.map(({ actions: all = [] }) => {
    const actions = varying.size === 0 ? all : all.map(steady);
    return { actions, key: actions.map(keyOf).sort().join() };
  });
}

/** What most of these trials did. There are several where they tie. */
function commonest(done: Done[]): Done[] {
  const counts = new Map<string, number>();
  for (const { key } of done) counts.set(key, (counts.get(key) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return done.filter(({ key }) => counts.get(key) === most);
}

function differences(own: Action[], usual: Action[]): Fault[] {
  const missing = [...usual];
  const take = (isAlike: (action: Action) => boolean): Action | undefined => {
    const at = missing.findIndex(isAlike);
    return at < 0 ? undefined : missing.splice(at, 1)[0];
  };
  const others = own.filter((action) => !take((each) => keyOf(each) === keyOf(action)));
  const faults = others.flatMap(({ tool, args, step, call }): Fault[] => {
    const before = take((each) => each.tool === tool)?.args;
    if (!before) return [{ kind: "new_call", tool, step, call }];
    const paths = Object.keys({ ...args, ...before }).filter((path) => args[path] !== before[path]);
    return paths.map((path) => ({ kind: "changed_argument", tool, path, step, call }));
  });
  return [...faults, ...missing.map(({ tool }) => ({ kind: "dropped_call", tool }))];
}

const MOST_FAULTS = 10;

function failure(name: BehaviourCheck, faults: Fault[], detail = ""): Signal {
  const first = faults.slice(0, MOST_FAULTS);
  return { name, tier: "L1", passed: false, score: 0, critical: false, detail, faults: first };
}

function unusualActions(own: Done, references: Done[]): Signal[] {
  const usual = commonest(references);
  if (usual.length === 0 || usual.some(({ key }) => key === own.key)) return [];
  return [failure("usual_actions", differences(own.actions, (usual[0] as Done).actions))];
}

/** A fact that most pinned trials state too has a source that the trace does not show, such as a system prompt. */
function unusualFacts({ unsourced = [] }: Behaviour, others: Behaviour[]): Signal[] {
  const isUsual = ({ hash }: UnsourcedFact): boolean =>
    2 * others.filter((other) => other.unsourced?.some((fact) => fact.hash === hash)).length > others.length;
  const facts = unsourced.filter((fact) => !isUsual(fact));
  if (facts.length === 0) return [];
  const faults = facts.map(({ kind, step, call }) => ({ kind: `unsourced_${kind}`, step, call }));
  const texts = facts.slice(0, MOST_FAULTS).flatMap(({ text }) => text ?? []);
  return [failure("unsourced_facts", faults, texts.join(", "))];
}

/** The failures of each pinned trial of a case, against the others. Empty if none can have any. */
export function pinnedFailures(pinned: Behaviour[]): Signal[][] {
  const done = pinned.every(({ actions }) => actions) ? whatWasDone(pinned) : undefined;
  if (!done && !pinned.some(({ unsourced }) => unsourced?.length)) return [];
  return pinned.map((own, at) => {
    const isOtherReference = (_: Done, other: number): boolean =>
      other !== at && isReference(pinned[other] as Behaviour);
    return [
      ...(done ? unusualActions(done[at] as Done, done.filter(isOtherReference)) : []),
      ...(own.unsourced?.length ? unusualFacts(own, pinned.toSpliced(at, 1)) : []),
    ];
  });
}

/**
 * The failures of a new trial. It takes the place of one pinned trial, so that it is held against as many others as
 * a pinned one is. An unchanged agent then fails as often on both sides.
 */
export function newFailures(own: Behaviour, pinned: Behaviour[]): Signal[] {
  if (!own.actions && !own.unsourced?.length) return [];
  const twin = pinned.findIndex(({ trial }) => trial === own.paired_with);
  const others = pinned.toSpliced(twin < 0 ? own.trial % pinned.length : twin, 1);
  const facts = unusualFacts(own, others);
  if (!pinned.every(({ unsourced }) => unsourced)) for (const signal of facts) signal.not_pinned = true;
  if (!own.actions || own.known_good || !pinned.every(({ actions }) => actions)) return facts;
  const pool =
    pinned.length < FEWEST_TO_VARY ? [...pinned, own] : [...others, { ...own, paired_with: undefined }];
  const done = whatWasDone(pool);
  const ownDone = done.at(-1) as Done;
  const references = done.filter(
    (_, at) => others.includes(pool[at] as Behaviour) && isReference(pool[at] as Behaviour),
  );
  return [...unusualActions(ownDone, references), ...facts];
}

/** Those of the two checks that fail in any of these traces, and that the baseline has. */
export function failedBehaviourChecks(traces: Observation[]): BehaviourCheck[] {
  return BEHAVIOUR_CHECKS.filter((check) =>
    traces.some(({ signals }) =>
      signals?.some(({ name, passed, not_pinned }) => !passed && name === check && !not_pinned),
    ),
  );
}

function behaviourOf(each: Trial): Behaviour {
  const { trial, facts } = each;
  return { trial, actions: facts.actions, unsourced: facts.unsourced, known_good: knownGood(each) };
}

/** Gives a trace that was just decided what the two checks read. */
export function addBehaviour(decided: DecidedTrace, trial: Trial): DecidedTrace {
  if (decided.decision === "error") return decided;
  const { actions, unsourced } = trial.facts;
  decided.unsourced = unsourced;
  if (!actions) return decided;
  decided.actions = actions;
  // To mend what a judge rejects is no unwanted change either.
  decided.known_good = knownGood(trial) ?? (decided.decision === "reject" ? false : decided.truth?.good);
  return decided;
}

/** Whether a changed copy of a pinned trial fails one of the two checks that its original passes. */
export function wouldNotice(copy: Trial, original: Trial, pinned: Trial[]): boolean {
  const trials = pinned.map(behaviourOf);
  const failed = (each: Trial): string[] =>
    newFailures({ ...behaviourOf(each), paired_with: original.trial, known_good: undefined }, trials)
      .filter(({ not_pinned }) => !not_pinned)
      .map(({ name }) => name);
  const before = failed(original);
  return failed(copy).some((name) => !before.includes(name));
}
