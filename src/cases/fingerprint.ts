import type { Case } from "../domain/case.js";
import { fingerprint } from "../text/fingerprint.js";

/** Changes when a case asks or expects something else, so that its pinned trials no longer speak for it. */
export function caseFingerprint({ input, scenario, expect }: Case): string {
  return fingerprint({ input, scenario, expect });
}
