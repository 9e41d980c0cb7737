// What a failed rule found, as data: where it is, and what it has in common with other failures.

import type { Fault } from "../../domain/signal.js";
import type { Mask } from "../../text/mask.js";
import { cut } from "../../text/safe.js";
import type { MadeCall } from "./path.js";
import type { RuleResult } from "./rule.js";

/** A run keeps every signal, so one looping agent must not make it large. */
const MOST_FAULTS = 30;
const LONGEST_NAME = 120;

/** A fault in a call that was made. */
export interface CallFault extends Fault {
  made: MadeCall;
  agent: string | undefined;
}

export function faultAt(made: MadeCall): CallFault {
  return { made, agent: made.agent, tool: made.call.name, step: made.step };
}

/** For a rule whose faults are not one for each sentence of its detail. */
export function withFaults(result: RuleResult, faults: readonly Fault[]): RuleResult {
  return typeof result === "string" ? result : Object.assign(result, { faults });
}

/** Faults as a signal keeps them: masked, short, and without the rule's own working. */
export function keptFaults(faults: readonly Fault[] | undefined, mask: Mask): Fault[] | undefined {
  const safe = (text: string | undefined): string | undefined =>
    text ? cut(mask(text), LONGEST_NAME) : undefined;
  return faults?.slice(0, MOST_FAULTS).map(({ kind, tool, path, step, call }) => ({
    kind,
    tool: safe(tool),
    path: safe(path),
    step,
    call,
  }));
}
