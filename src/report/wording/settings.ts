import { fingerprint } from "../../text/fingerprint.js";
import { count, list } from "../../text/phrases.js";
import { excerpt, sharedStart } from "../../text/safe.js";

/** A key of the config or of a case, with its two values. A value that is not set is undefined. */
export interface KeyEdit {
  key: string;
  before: unknown;
  after: unknown;
}

export interface Rejections {
  rejected: number;
  trials: number;
}

interface CaseEdits {
  lostMustPass: boolean;
  quarantinedUntil: string | undefined;
  edits: KeyEdit[];
}

/** Whether a label counts. `unverified` means that only the merge queue vouches for it. */
export type LabelState =
  | { state: "absent" | "lapsed" }
  | { state: "valid"; unverified?: boolean }
  | { state: "unknown"; cause: string };

const NAMED_CASES = 20;
const VALUE_LENGTH = 120;

/** A sentence for each change to the gate's settings that needs approval. */
export const CHANGED = {
  unreadableConfig: "The base's config cannot be read, so any key may have changed.",
  configPath: (before: string, after: string) => `The config moves from \`${before}\` to \`${after}\`.`,
  configKey: (edit: KeyEdit) => `${describeEdits([edit])}.`,
  thresholds: (traces: number) =>
    `The higher \`thresholds\` decide ${count(traces, "pinned conversation")} differently, which could hide a drop.`,
  file: (role: string, path: string, exists: { before: boolean; after: boolean }) => {
    const verb = exists.before ? "is edited" : "is added";
    return `The ${role} file \`${path}\` ${exists.after ? verb : "is removed, or no longer used"}.`;
  },
  tool: (name: string) => `The arguments of the tool \`${name}\` are checked against another schema.`,
  evaluators: "The baseline is pinned with other checks, another judge or another verifier.",
  repinned: (ids: string[], before: Rejections, after: Rejections) =>
    `The baseline is pinned again for ${count(ids.length, "case")}, whose rejected trials go from ${before.rejected} of ${before.trials} to ${after.rejected} of ${after.trials}: ${nameCases(ids)}.`,
  unpinned: (ids: string[]) =>
    `The baseline no longer holds ${count(ids.length, "case")}: ${nameCases(ids)}.`,
  caseRemoved: (id: string) => `Case \`${id}\` is removed.`,
  case: (id: string, { lostMustPass, quarantinedUntil, edits }: CaseEdits) =>
    `Case \`${id}\` ${list([
      ...(lostMustPass ? ["is no longer `must_pass`"] : []),
      ...(quarantinedUntil ? [`is quarantined until ${quarantinedUntil}`] : []),
      ...(edits.length > 0 ? [`is edited: ${describeEdits(edits)}`] : []),
    ])}.`,
  submodule: (path: string) =>
    `The submodule \`${path}\`, which holds part of the gate's settings, moves to another commit.`,
  cache: (path: string) =>
    `The file \`${path}\` is committed to the judge's cache, where it would stand in for the judge.`,
};

/** A sentence for each change that a reviewer should know of, but need not approve. */
export const NOTICED = {
  agent: (edits: KeyEdit[]) => `This pull request changes how the agent is run: ${describeEdits(edits)}.`,
  firstBaseline:
    "The base has no baseline, so this pull request's own first one is used: the agent is compared with itself.",
  failingPins: (ids: string[]) =>
    `This pull request pins ${count(ids.length, "new case that fails", "new cases that fail")} every trial, and so cannot show a drop: ${nameCases(ids)}.`,
};

export function labelWarnings(kind: "approval" | "override", label: string, found: LabelState): string[] {
  const subject = kind === "approval" ? "these changes to the gate's settings" : "this commit";
  const fix = "To give it again, remove it and add it back.";
  if (found.state === "lapsed")
    return [`The label \`${label}\` has lapsed: it was not put on for ${subject}. ${fix}`];
  if (found.state === "valid" && found.unverified) {
    return [
      `The label \`${label}\` could not be verified: GitHub hides the pushes of a private fork, so it may not have been put on for ${subject}. It counts because the queue admits only a head that passed this check.`,
    ];
  }
  if (found.state !== "unknown") return [];
  const cause = `GitHub did not tell whether it was put on for ${subject} (${found.cause})`;
  return [`The label \`${label}\` does not count: ${cause}. ${fix}`];
}

function nameCases(ids: string[]): string {
  const names = ids.map((id) => `\`${id}\``);
  return list(names, NAMED_CASES);
}

function describeEdits(edits: KeyEdit[]): string {
  return edits.map(({ key, before, after }) => `\`${key}\` ${describeEdit(before, after)}`).join("; ");
}

function describeEdit(before: unknown, after: unknown): string {
  if (before === undefined) return `is set to ${shown(after)}`;
  if (after === undefined) return `is removed; it was ${shown(before)}`;
  return describeList(before, after) ?? `goes from ${shown(before, after)} to ${shown(after, before)}`;
}

/** Only the items that differ, which would be lost in a long list that is cut short. */
function describeList(before: unknown, after: unknown): string | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  const without = (all: unknown[], others: unknown[]): unknown[] => {
    const known = new Set(others.map((other) => fingerprint(other)));
    return all.filter((item) => !known.has(fingerprint(item)));
  };
  const [lost, gained] = [without(before, after), without(after, before)];
  const said = [
    ...(lost.length > 0 ? [`loses ${shown(lost, gained)}`] : []),
    ...(gained.length > 0 ? [`gains ${shown(gained, lost)}`] : []),
  ];
  return said.join(" and ") || undefined;
}

/** A long value is cut short. If that would hide where it differs from `other`, its start is cut instead. */
function shown(value: unknown, other: unknown = null): string {
  const text = asJson(value);
  return `\`${excerpt(text, sharedStart(text, asJson(other)), VALUE_LENGTH)}\``;
}

/** A backtick would end the code span. */
function asJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("`", "\\u0060");
}
