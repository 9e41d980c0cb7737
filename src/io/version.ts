import { InputError, type Place } from "../errors.js";

/** Refuses a stored file that a later release wrote, before its shape is mistaken for damage. */
export function checkVersion(value: unknown, newest: number, what: string, place: Place): void {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version !== "number" || version <= newest) return;
  const problem = `This ${what} has format version ${version}, and this release reads up to ${newest}.`;
  throw new InputError(problem, "Upgrade Tiergate.", place);
}
