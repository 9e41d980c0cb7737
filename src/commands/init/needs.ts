// What new cases ask of the config, and which of them ask too little of the agent.

import { caseFrom } from "../../cases/record.js";
import type { Config } from "../../config/schema.js";
import { type Case, everyExpectation, userGoal } from "../../domain/case.js";
import type { Need } from "../../domain/setup.js";
import type { DraftCase } from "./draft.js";

const NEEDS: Record<Need, { by: (testCase: Case) => unknown; met: (config: Config) => unknown }> = {
  judge: { by: ({ expect }) => expect.criteria?.length, met: ({ judge, verify }) => judge ?? verify?.judge },
  "verify.judge": {
    by: ({ expect }) => expect.answer,
    met: ({ verify }) => verify?.judge ?? verify?.command,
  },
  "user.model": { by: userGoal, met: ({ user }) => user.model },
};

function asRead(draft: DraftCase): Case {
  return caseFrom(draft, () => ({ file: `The case ${JSON.stringify(draft.id)}` }));
}

export function needsOf(drafts: DraftCase[]): Need[] {
  const cases = drafts.map(asRead);
  return (Object.keys(NEEDS) as Need[]).filter((need) => cases.some(NEEDS[need].by));
}

export function isMet(need: Need, config: Config): boolean {
  return NEEDS[need].met(config) !== undefined;
}

/** The ids of the cases whose rules an agent could pass by doing nothing. */
export function unguarded(drafts: DraftCase[]): string[] {
  const asksSomething = (testCase: Case): boolean =>
    everyExpectation(testCase).some(
      ({ calls, contains, state }) => calls?.length || contains?.length || state,
    );
  return drafts.filter((draft) => !asksSomething(asRead(draft))).map(({ id }) => id);
}

/**
 * Whether most cases expect nothing that could reject a planted fault, and nothing else in the config could. Without
 * `drafts` they are the starter cases, which expect nothing.
 */
export function areMostlyUnchecked(
  drafts: DraftCase[] | undefined,
  { judge, verify, checks }: Config,
): boolean {
  if (judge || verify || checks.custom.length > 0 || checks.output_format) return false;
  const isUnchecked = (draft: DraftCase): boolean =>
    !everyExpectation(asRead(draft)).some(({ calls, contains, state }) => calls || contains?.length || state);
  return !drafts || drafts.filter(isUnchecked).length > drafts.length / 2;
}
