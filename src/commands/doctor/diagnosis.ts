import type { Diagnosis } from "../../domain/setup.js";
import type { Host } from "../../io/host.js";
import { describePlace, InputError, placeFrom } from "../../text/errors.js";

export function ok(check: string, message: string): Diagnosis {
  return { check, level: "ok", message };
}

export function notChecked(check: string, message: string): Diagnosis {
  return { check, level: "skipped", message };
}

export function warning(check: string, message: string, mend: string): Diagnosis {
  return { check, level: "warning", message, mend };
}

export function error(check: string, message: string, mend: string): Diagnosis {
  return { check, level: "error", message, mend };
}

/** A warning that other commands give too. They put what is wrong in the first sentence, and the mend after it. */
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
