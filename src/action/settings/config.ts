import type { Config } from "../../config/schema.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Change } from "./bar.js";
import { isFree } from "./directions.js";
import { describeEdit } from "./values.js";

/** Compares configs with their defaults filled in, so that spelling one out, or a comment, changes nothing. */
export function configChanges(before: Config, after: Config): Change[] {
  return changesAt([], before, after);
}

function changesAt(path: string[], before: unknown, after: unknown): Change[] {
  if (fingerprint(before) === fingerprint(after) || isFree(path, before, after)) return [];
  const [old, now] = [sectionOf(before), sectionOf(after)];
  if (old && now) {
    const keys = [...new Set([...old.keys(), ...now.keys()])].sort();
    const inner = keys.flatMap((key) => changesAt([...path, key], old.get(key), now.get(key)));
    // A section that comes or goes is one change, not one for each of its defaults.
    if ((before && after) || (inner.length === 0 && keys.length > 0)) return inner;
  }
  return [{ sentence: `\`${path.join(".")}\` ${describeEdit(before, after)}.`, now: [path, after ?? null] }];
}

function sectionOf(value: unknown): Map<string, unknown> | undefined {
  if (value === undefined) return new Map();
  const isSection = typeof value === "object" && value !== null && !Array.isArray(value);
  return isSection ? new Map(Object.entries(value)) : undefined;
}
