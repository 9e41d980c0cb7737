import type { ExpectedCall, MatchMode } from "../../domain/case.js";
import { groupBy } from "../../text/keys.js";
import type { Matcher } from "./arguments.js";
import { Pairing, unpaired } from "./pairing.js";
import type { MadeCall } from "./path.js";

export interface WantedCall {
  call: ExpectedCall;
  matches: Matcher;
}

export interface Mismatch {
  missing: WantedCall[];
  extra: MadeCall[];
  /** Calls without a partner that the mode allows. One may be a near miss of a missing call. */
  tolerated: MadeCall[];
  /** Where every call has a partner but the order is wrong: the first expected call that is out of place. */
  misplaced?: WantedCall;
  /** How many expected calls were compared. */
  wanted: number;
}

function fits(wanted: WantedCall, { call }: MadeCall): boolean {
  return wanted.call.name === call.name && wanted.matches(call.args);
}

export function matchCalls(
  expected: WantedCall[],
  calls: MadeCall[],
  mode: MatchMode,
  isReadOnly: (name: string) => boolean,
): Mismatch {
  const wanted = mode === "default" ? expected.filter(({ call }) => !isReadOnly(call.name)) : expected;
  // A change that failed did not happen, but a look-up that found nothing was still made.
  const made =
    mode === "exact" ? calls : calls.filter(({ call, failed }) => !failed || isReadOnly(call.name));
  // An empty list means that nothing may change, in every mode.
  const allowsChanges = mode === "superset" && wanted.length > 0;
  const needsPartner = ({ call }: MadeCall): boolean =>
    mode === "exact" || !(allowsChanges || isReadOnly(call.name));

  const left = unpaired(wanted, made, fits);
  const mismatch = {
    missing: left.missing,
    extra: left.extra.filter(needsPartner),
    tolerated: left.extra.filter((call) => !needsPartner(call)),
    wanted: wanted.length,
  };
  const isOrdered = mode === "exact" || mode === "in_order";
  if (!isOrdered || mismatch.missing.length + mismatch.extra.length > 0) return mismatch;
  return { ...mismatch, misplaced: firstMisplaced(wanted, made, needsPartner) };
}

/**
 * Each step takes the longest run of the next expected calls that its parallel calls can pair with. Taking
 * more never hurts a later step, so no other split needs trying.
 */
function firstMisplaced(
  wanted: WantedCall[],
  made: MadeCall[],
  needsPartner: (made: MadeCall) => boolean,
): WantedCall | undefined {
  let next = 0;
  for (const step of groupBy(made, (call) => call.step).values()) {
    const pairing = new Pairing(step.length, (w, o) => fits(wanted[w] as WantedCall, step[o] as MadeCall));
    while (next < wanted.length && pairing.add(next)) next++;
    if (step.some((call, index) => !pairing.isTaken(index) && needsPartner(call))) break;
  }
  return wanted[next];
}
