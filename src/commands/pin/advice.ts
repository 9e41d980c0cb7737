// For a weak case, the `expect` that would reject the most of its planted faults and none of its good trials.

import type { Expectation } from "../../domain/case.js";
import { type CaseAdvice, PLANTED_KINDS, type PlantedKind, TASK_KINDS } from "../../domain/planted.js";
import { TIERS, type Tier } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import type { PlantedIn, Planter } from "../../run/planter.js";
import type { Setup } from "../../run/setup.js";
import { groupBy } from "../../text/keys.js";
import { exactJson } from "../../text/long-integers.js";
import { maskData } from "../../text/mask.js";
import { userTexts } from "../../tiers/rules/actions.js";
import { suggestExpect } from "../init/draft.js";
import { withOpenArguments } from "../init/private-data.js";
import { redactorFor } from "../promote/redact.js";

/** How many of the weakest cases are looked at. */
const MOST_CASES = 50;

/** `weak` has the weakest case first. Only those whose conversations the planter had get advice. */
export async function adviceFor(weak: string[], planter: Planter, setup: Setup): Promise<CaseAdvice[]> {
  const known = weak.flatMap((id) => planter.done.get(id) ?? []).slice(0, MOST_CASES);
  const advice: CaseAdvice[] = [];
  for (const each of known) advice.push(await adviceOn(each, planter, setup));
  return advice;
}

async function adviceOn(found: PlantedIn, planter: Planter, setup: Setup): Promise<CaseAdvice> {
  const { testCase, good, copies, planted } = found;
  const kinds = PLANTED_KINDS.filter((kind) => planted.faults[kind]);
  const open = kinds.filter((kind) => !TIERS.includes(planted.faults[kind] as Tier));
  const isRejected = async (trace: Trace, expect: Expectation): Promise<boolean> => {
    const signals = await planter.signalsOn(trace, {
      ...testCase,
      expect: { ...expect, turns: testCase.expect.turns },
    });
    return signals.some(({ critical, passed }) => critical && !passed);
  };
  const rejectedWith = async (expect: Expectation): Promise<PlantedKind[]> => {
    const results = await Promise.all(kinds.map((kind) => isRejected(copies[kind] as Trace, expect)));
    return kinds.filter((_, at) => results[at]);
  };

  const today = await rejectedWith(testCase.expect);
  const noticed = TASK_KINDS.filter((kind) => planted.faults[kind] === "noticed");
  const missed = kinds.filter((kind) => planted.faults[kind] === "missed");
  let best: CaseAdvice = { id: testCase.id, catches: [], left: missed };
  for (const expect of candidates(found, setup)) {
    const rejected = await rejectedWith(expect);
    const catches = open.filter((kind) => rejected.includes(kind));
    // A case that expects calls no longer has its actions compared.
    const mustReject = expect.calls && !testCase.expect.calls ? [...today, ...noticed] : today;
    if (catches.length <= best.catches.length || !mustReject.every((kind) => rejected.includes(kind)))
      continue;
    const rejectsGood = (await Promise.all(good.map(({ trace }) => isRejected(trace, expect)))).includes(
      true,
    );
    if (rejectsGood) best.trials_differ = true;
    else best = { ...best, expect, catches, left: missed.filter((kind) => !catches.includes(kind)) };
  }
  return best;
}

/** The case's own `expect` with the facts that its trials suggest, with their calls, and with both. The shortest is first. */
function candidates({ testCase, good }: PlantedIn, { project, host }: Setup): Expectation[] {
  const traces = good.map(({ trace }) => trace);
  const suggested = suggestExpect(traces, project.config.checks);
  // The advice is committed, so it adds no personal data to what the case has.
  const redact = redactorFor(project.config.promote.redact)(testCase.input);
  const asked = traces.flatMap(userTexts).join("\n");
  const [written, left] = [exactJson(testCase.input), redact(asked)];
  const isPrivate = (text: string): boolean =>
    !written.includes(text) && (redact(text) !== text || (asked.includes(text) && !left.includes(text)));
  const isOpen = (value: unknown): boolean => !keysAndTexts(value).some(isPrivate);
  const contains = (suggested.contains ?? []).filter(isOpen);
  const calls = (suggested.calls ?? []).map((call) => withOpenArguments(call, isOpen));
  const { turns, ...own } = testCase.expect;
  const facts = [...groupBy([...(own.contains ?? []), ...contains], exactJson).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const withFacts = facts.length > 0 ? { contains: facts } : {};
  // An `expect` with a secret in it must not be printed, and one with the secret masked would match nothing.
  const hasNoSecret = (expect: Expectation): boolean =>
    exactJson(maskData(expect, host.mask)) === exactJson(expect);
  return [withFacts, { calls, match: undefined }, { calls, match: undefined, ...withFacts }]
    .map((added) => ({ ...own, ...added }))
    .filter(hasNoSecret);
}

function keysAndTexts(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...keysAndTexts(inner)]);
}
