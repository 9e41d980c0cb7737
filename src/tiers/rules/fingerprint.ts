import { isDeepStrictEqual } from "node:util";
import { type ChecksConfig, checksSchema } from "../../config/checks.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { OutputFormat } from "./output-format.js";

/**
 * Identifies all that shapes a signal. Keys at their default do not count, so that a release which adds a key
 * leaves users' baselines comparable. Nor does the order of a list: each is a set.
 */
export function checksFingerprint(
  config: ChecksConfig,
  format: OutputFormat | undefined,
  custom: string[],
): string {
  const defaults: Record<string, unknown> = checksSchema.parse({});
  const changed = Object.entries({ ...config, output_format: format, custom })
    .filter(([key, value]) => !isDeepStrictEqual(value, defaults[key]))
    .map(([key, value]) => [key, Array.isArray(value) ? [...new Set(value)].sort() : value]);
  return fingerprint(Object.fromEntries(changed));
}
