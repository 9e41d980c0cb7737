import type { Case } from "../../domain/case.js";
import type { ToolDefinition } from "../../domain/trace.js";
import { CHANGED, type KeyEdit, NOTICED } from "../../report/wording/settings.js";
import { fingerprint } from "../../text/fingerprint.js";
import { baselineChanges, baselineNotices, thresholdChanges } from "./baseline.js";
import { needsNoApproval } from "./directions.js";
import type { FileRole, GateSettings, SettingsChange, SettingsFile } from "./read.js";

/** These keys of `agent` cannot replace the pinned agent with another one. */
const HARMLESS_AGENT_KEYS = ["version", "concurrency", "timeout", "retries"];

/** Every change to the gate's settings that needs approval. One that can only make the gate stricter needs none. */
export function settingsChanges(before: GateSettings, after: GateSettings): SettingsChange[] {
  const { verify, checks } = after.config;
  // A verifier or a user's check is given the whole case, and may take the right answer from its metadata.
  const metadataCounts = verify?.command !== undefined || checks.custom.length > 0;
  const byDigest = (wanted: FileRole): SettingsChange[] =>
    fileChanges(before, after, (role) => role === wanted);
  const baseline = (): SettingsChange[] =>
    typeof before.baseline === "string" || typeof after.baseline === "string"
      ? byDigest("baseline")
      : baselineChanges(before.baseline, after.baseline);
  return [
    ...(before.path === after.path
      ? []
      : [{ sentence: CHANGED.configPath(before.path, after.path), now: after.path }]),
    ...configChanges(before.config, after.config),
    ...thresholdChanges(before, after),
    ...fileChanges(before, after, (role) => !["cases", "tools", "baseline"].includes(role)),
    ...(before.tools === "unreadable" || after.tools === "unreadable"
      ? byDigest("tools")
      : toolChanges(before.tools, after.tools)),
    ...(before.baseline === "missing" ? [] : baseline()),
    ...(before.cases === "unreadable" || after.cases === "unreadable"
      ? byDigest("cases")
      : caseChanges(before.cases, after.cases, metadataCounts)),
  ];
}

/** What an approval is given for. New commits on either branch keep it, as long as these changes stay the same. */
export function approvalSubject(changes: SettingsChange[]): string {
  return fingerprint(changes.map(({ now }) => now));
}

/** Changes that need no approval, but still change what a green check means. */
export function settingsNotices(before: GateSettings, after: GateSettings): string[] {
  const agentEdits = editsBetween(before.config.agent, after.config.agent)
    .filter(({ key }) => !HARMLESS_AGENT_KEYS.includes(key))
    .filter((edit) => needsNoApproval(["agent", edit.key], edit.before, edit.after))
    .map((edit) => ({ ...edit, key: `agent.${edit.key}` }));
  return [
    ...(agentEdits.length > 0 ? [NOTICED.agent(agentEdits)] : []),
    ...baselineNotices(before.baseline, after.baseline),
  ];
}

/** The keys whose values differ. */
function editsBetween(before: object, after: object): KeyEdit[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((key) => ({ key, before: old.get(key), after: now.get(key) }))
    .filter((edit) => fingerprint(edit.before) !== fingerprint(edit.after));
}

/** Compares two configs with their defaults filled in, so writing out a default or adding a comment is no change. */
export function configChanges(before: unknown, after: unknown, path: string[] = []): SettingsChange[] {
  if (fingerprint(before) === fingerprint(after) || needsNoApproval(path, before, after)) return [];
  const [old, now] = [asSection(before), asSection(after)];
  if (old && now) {
    const keys = [...new Set([...old.keys(), ...now.keys()])].sort();
    const inner = keys.flatMap((key) => configChanges(old.get(key), now.get(key), [...path, key]));
    // A section that is added or removed is one change, not one for each of its defaults.
    if ((before && after) || (inner.length === 0 && keys.length > 0)) return inner;
  }
  return [
    { sentence: CHANGED.configKey({ key: path.join("."), before, after }), now: [path, after ?? null] },
  ];
}

function asSection(value: unknown): Map<string, unknown> | undefined {
  if (value === undefined) return new Map();
  const isSection = typeof value === "object" && value !== null && !Array.isArray(value);
  return isSection ? new Map(Object.entries(value)) : undefined;
}

function fileChanges(
  before: GateSettings,
  after: GateSettings,
  wanted: (role: FileRole) => boolean,
): SettingsChange[] {
  const byPath = ({ files }: GateSettings): Map<string, SettingsFile> =>
    new Map(files.filter(({ role }) => wanted(role)).map((file) => [file.path, file]));
  const [old, now] = [byPath(before), byPath(after)];
  return [...new Map([...old, ...now]).values()]
    .filter(({ path }) => old.get(path)?.digest !== now.get(path)?.digest)
    .map(({ role, path }) => ({
      sentence: CHANGED.file(role, path, { before: old.has(path), after: now.has(path) }),
      now: [path, now.get(path)?.digest ?? null],
    }));
}

function caseChanges(before: Case[], after: Case[], metadataCounts: boolean): SettingsChange[] {
  const byId = new Map(after.map((each) => [each.id, each]));
  const compared = ({ input, scenario, expect, metadata }: Case): object => ({
    input,
    scenario,
    ...Object.fromEntries(Object.entries(expect).map(([key, value]) => [`expect.${key}`, value])),
    metadata: metadataCounts ? metadata : undefined,
  });
  return before.flatMap((old): SettingsChange[] => {
    const now = byId.get(old.id);
    if (!now) return [{ sentence: CHANGED.caseRemoved(old.id), now: [old.id, null] }];
    const lostMustPass = Boolean(old.must_pass && !now.must_pass);
    const until = now.quarantine?.until;
    const quarantinedUntil = until && until > (old.quarantine?.until ?? "") ? until : undefined;
    const edits = editsBetween(compared(old), compared(now));
    if (!lostMustPass && !quarantinedUntil && edits.length === 0) return [];
    const { place: _, metadata, ...content } = now;
    const sentence = CHANGED.case(old.id, { lostMustPass, quarantinedUntil, edits });
    return [{ sentence, now: [content, metadataCounts && metadata] }];
  });
}

/** A tool's arguments are checked against its schema. A new tool or new wording is only a change to the agent. */
function toolChanges(before: ToolDefinition[], after: ToolDefinition[]): SettingsChange[] {
  const old = new Map(before.map((tool) => [tool.name, schemaFingerprint(tool)]));
  return after
    .filter((tool) => old.has(tool.name) && old.get(tool.name) !== schemaFingerprint(tool))
    .map((tool) => ({ sentence: CHANGED.tool(tool.name), now: [tool.name, schemaFingerprint(tool)] }));
}

function schemaFingerprint({ parameters = {} }: ToolDefinition): string {
  // Only texts are left out. An argument that is itself named `description` has a schema as its value, and stays.
  const withoutWording = (key: string, value: unknown): unknown =>
    ["description", "title"].includes(key) && typeof value === "string" ? undefined : value;
  return fingerprint(JSON.parse(JSON.stringify(parameters, withoutWording)));
}
