// The one loop. A run, a pin, a merge, rescoring and patrol differ only in their source, in their plan, and in what they
// do with the set.

import type { Batch, CaseTrials, Plan, SetHeader, Trial, TrialSet } from "../domain/trial.js";

/** A case with its trials: those of a set, or the rows of a table. */
interface WithTrials {
  trials: { trial: number }[];
}

/** Where trials come from: files, a live or replayed agent, recordings, shards, a table, or a sample of production. */
export interface TrialSource<Case extends WithTrials = CaseTrials, Header = SetHeader> {
  /** The cases, with the trials that they have already. */
  cases: ReadonlyMap<string, Case>;
  /** What has measured the trials so far. */
  header: () => Header;
  /** Gives each trial of the batch to `add`, in any order. */
  draw: (
    batch: Batch,
    soFar: { header: Header; cases: Map<string, Case> },
    add: (trial: Case["trials"][number] & { case_id: string }) => void,
  ) => Promise<void>;
}

/** The order that trials arrive in leaves no mark on the set. */
export async function collect<Case extends WithTrials, Header>(
  source: TrialSource<Case, Header>,
  plan: (soFar: { header: Header; cases: Map<string, Case> }) => ReturnType<Plan>,
): Promise<{ header: Header; cases: Map<string, Case> }> {
  const cases = new Map<string, Case>();
  for (const [id, each] of source.cases) cases.set(id, { ...each, trials: [...each.trials] });
  const add = (added: { case_id: string; trial: number }): void => {
    const { trials } = cases.get(added.case_id) as Case;
    trials.splice(trials.findLastIndex(({ trial }) => trial < added.trial) + 1, 0, added);
  };
  for (;;) {
    const soFar = { header: source.header(), cases };
    const batch = await plan(soFar);
    if (!batch) return soFar;
    await source.draw(batch, soFar, add);
  }
}

/** The plan that asks for one batch: `trials` of each case or, without a number, all that the source has. */
export function once(ids: string[], trials = Number.POSITIVE_INFINITY): Plan {
  const batches: Batch[] = [{ round: "first", ids, trials }];
  return () => batches.pop();
}

/** The trials that some sets have already, such as a run's shards. Those of other cases are left out. */
export function fromSets(sets: TrialSet[], start: TrialSet): TrialSource {
  const agent_models = [...new Set(sets.flatMap(({ header }) => header.agent_models))].sort();
  return {
    cases: start.cases,
    header: () => ({ ...start.header, agent_models }),
    draw: async ({ ids }, _, add) => {
      for (const id of ids) for (const { cases } of sets) cases.get(id)?.trials.forEach(add);
    },
  };
}

/** The number that the trial after these gets. */
export function nextTrial(trials: readonly Trial[] = []): number {
  return (trials.at(-1)?.trial ?? -1) + 1;
}
