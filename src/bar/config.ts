import type { Config } from "../config/schema.js";
import { cut } from "../text/cut.js";
import { fingerprint } from "../text/fingerprint.js";
import type { Change } from "./bar.js";
import { isFree } from "./directions.js";

const VALUE_LENGTH = 200;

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
  return [{ sentence: `\`${path.join(".")}\` ${describe(before, after)}.`, now: [path, after ?? null] }];
}

function sectionOf(value: unknown): Map<string, unknown> | undefined {
  if (value === undefined) return new Map();
  const isSection = typeof value === "object" && value !== null && !Array.isArray(value);
  return isSection ? new Map(Object.entries(value)) : undefined;
}

function describe(before: unknown, after: unknown): string {
  if (before === undefined) return `is set to ${shown(after)}`;
  if (after === undefined) return `is removed; it was ${shown(before)}`;
  return describeList(before, after) ?? `goes from ${shown(before)} to ${shown(after)}`;
}

/** Only the items that differ, which would be lost in a long list that is cut short. */
function describeList(before: unknown, after: unknown): string | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  const without = (all: unknown[], others: unknown[]): unknown[] =>
    all.filter((item) => !others.some((other) => fingerprint(other) === fingerprint(item)));
  const parts = Object.entries({ loses: without(before, after), gains: without(after, before) });
  const said = parts.flatMap(([verb, items]) => (items.length > 0 ? [`${verb} ${shown(items)}`] : []));
  return said.join(" and ") || undefined;
}

function shown(value: unknown): string {
  return `\`${cut(JSON.stringify(value), VALUE_LENGTH)}\``;
}
