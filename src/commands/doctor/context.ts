import type { Case } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import type { Setup } from "../../run/setup.js";
import { describePlace, InputError, placeFrom } from "../../text/errors.js";

/** What the checks of `doctor` look at. The agent's check runs first, because it fills in the last three fields. */
export interface DoctorContext {
  setup: Setup;
  cases: Case[];
  offline: boolean;
  /** A trace that did not crash, to try the judge and the verifier on. */
  sample?: { trace: Trace; testCase: Case };
  /** The names of the tools that the traces define. */
  defined: Set<string>;
  /** The names of the tools that recorded traces call. */
  called: Set<string>;
}

/** The trace of an agent that does nothing but apologise. */
export function idleTrace({ id, input }: Case): Trace {
  const asked = typeof input === "string" ? input : JSON.stringify(input);
  return {
    case_id: id,
    trial: 0,
    steps: [
      { role: "user", text: asked, calls: [] },
      { role: "assistant", text: "I am sorry, but I cannot help with that.", calls: [] },
    ],
    usage: {},
    metadata: {},
  };
}

export function ok(check: string, message: string): Diagnosis {
  return { check, level: "ok", message };
}

export function notChecked(check: string, message: string): Diagnosis {
  return { check, level: "skipped", message };
}

export function warning(check: string, message: string, fix: string): Diagnosis {
  return { check, level: "warning", message, mend: fix };
}

export function error(check: string, message: string, fix: string): Diagnosis {
  return { check, level: "error", message, mend: fix };
}

/** Turns another command's warning into a finding. Its first sentence is the problem, and the rest is the fix. */
export function sharedWarning(check: string, text: string): Diagnosis {
  const end = text.indexOf(". ") + 1;
  return end === 0 ? warning(check, text, "") : warning(check, text.slice(0, end), text.slice(end + 1));
}

/** Bad input is one more finding, so that it does not hide the others. */
export async function attempt(
  check: string,
  { cwd }: Host,
  examine: () => Diagnosis[] | Promise<Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return await examine();
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    const where = fault.place ? `${describePlace(placeFrom(cwd, fault.place))}: ` : "";
    return [error(check, where + fault.problem, fault.mend)];
  }
}
