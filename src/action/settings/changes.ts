import { decide } from "../../cascade/cascade.js";
import type { FileRole } from "../../config/files.js";
import type { Config } from "../../config/schema.js";
import type { Case } from "../../domain/case.js";
import { warning } from "../../domain/notice.js";
import type { ToolDefinition } from "../../domain/trace.js";
import type { TrialSet } from "../../domain/trial.js";
import { earlierPins, slowDecay } from "../../gate/decay.js";
import { wordNotice } from "../../report/wording/notices.js";
import { CHANGED, type KeyEdit, NOTICED, type Rejections } from "../../report/wording/settings.js";
import { baselineTraces, keptTrials, pinPolicy } from "../../run/pinned.js";
import { commandsFor } from "../../text/commands.js";
import { fingerprint } from "../../text/fingerprint.js";
import { isFields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { needsNoApproval } from "./directions.js";
import type { GateSettings, SettingsChange, SettingsFile } from "./read.js";
import { evaluators, isNoWorse, repinnedCases } from "./repin.js";

/** These keys of `agent` cannot replace the pinned agent with another one. */
const HARMLESS_AGENT_KEYS = ["version", "concurrency", "timeout", "retries"];

/** Every change to the gate's settings that needs approval. One that can only make the gate stricter needs none. */
export function settingsChanges(
  before: GateSettings,
  after: GateSettings,
  freelyPinned: string[] = [],
): SettingsChange[] {
  const byDigest = (wanted: FileRole): SettingsChange[] =>
    fileChanges(before, after, (role) => role === wanted);
  const baseline = (): SettingsChange[] =>
    typeof before.baseline === "string" || typeof after.baseline === "string"
      ? byDigest("baseline")
      : baselineChanges(before.baseline, after.baseline, freelyPinned);
  const moved = { sentence: CHANGED.configPath(before.path, after.path), now: after.path };
  return [
    ...(before.path === after.path ? [] : [moved]),
    ...configChanges(before.config, after.config),
    ...thresholdChanges(before, after.config),
    ...fileChanges(before, after, (role) => !["cases", "tools", "baseline"].includes(role)),
    ...(before.tools === "unreadable" || after.tools === "unreadable"
      ? byDigest("tools")
      : toolChanges(before.tools, after.tools)),
    ...(before.baseline === "missing" ? [] : baseline()),
    ...(before.cases === "unreadable" || after.cases === "unreadable"
      ? byDigest("cases")
      : caseChanges(before.cases, after.cases)),
  ];
}

/** The cases that a pull request pins again, if that needs no approval. Otherwise none. */
export function freelyPinnedCases(
  { baseline: before, config }: GateSettings,
  { baseline: after }: GateSettings,
): string[] {
  if (typeof before === "string" || typeof after === "string") return [];
  const repinned = repinnedCases(before, after);
  return repinned.length > 0 && isNoWorse(before, after, config.gate) ? repinned : [];
}

/** What an approval is given for. New commits on either branch keep it, as long as these changes stay the same. */
export function approvalSubject(changes: Pick<SettingsChange, "now">[]): string {
  return fingerprint(changes.map(({ now }) => now));
}

/** Changes that need no approval, but still change what a green check means. */
export function settingsNotices(before: GateSettings, after: GateSettings): string[] {
  const agentEdits = editsBetween(before.config.agent, after.config.agent)
    .filter(({ key }) => !HARMLESS_AGENT_KEYS.includes(key))
    .filter((edit) => needsNoApproval(["agent", edit.key], edit.before, edit.after))
    .map((edit) => ({ ...edit, key: `agent.${edit.key}` }));
  return [...(agentEdits.length > 0 ? [NOTICED.agent(agentEdits)] : []), ...baselineNotices(before, after)];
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
  return isFields(value) ? new Map(Object.entries(value)) : undefined;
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

function caseChanges(before: Case[], after: Case[]): SettingsChange[] {
  const byId = new Map(after.map((each) => [each.id, each]));
  const compared = ({ input, scenario, expect, metadata }: Case): object => ({
    input,
    scenario,
    ...Object.fromEntries(Object.entries(expect).map(([key, value]) => [`expect.${key}`, value])),
    // The agent and the checks are given it, and an edit takes the case out of the comparison.
    metadata,
  });
  return before.flatMap((old): SettingsChange[] => {
    const now = byId.get(old.id);
    if (!now) return [{ sentence: CHANGED.caseRemoved(old.id), now: [old.id, null] }];
    const lostMustPass = Boolean(old.must_pass && !now.must_pass);
    const until = now.quarantine?.until;
    const quarantinedUntil = until && until > (old.quarantine?.until ?? "") ? until : undefined;
    const edits = editsBetween(compared(old), compared(now));
    if (!lostMustPass && !quarantinedUntil && edits.length === 0) return [];
    const { place: _, ...content } = now;
    const sentence = CHANGED.case(old.id, { lostMustPass, quarantinedUntil, edits });
    return [{ sentence, now: content }];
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

/** What a pull request did to the cases that were already pinned. Pinning new cases needs no approval. */
function baselineChanges(before: TrialSet, after: TrialSet, freelyPinned: string[]): SettingsChange[] {
  const ids = [...before.cases.keys()].sort();
  const dropped = ids.filter((id) => !after.cases.has(id));
  const repinned = repinnedCases(before, after).filter((id) => !freelyPinned.includes(id));
  const changes: SettingsChange[] = [];
  if (fingerprint(evaluators(before)) !== fingerprint(evaluators(after))) {
    changes.push({ sentence: CHANGED.evaluators, now: evaluators(after) });
  }
  if (repinned.length > 0) {
    const now = repinned.map((id) => [id, fingerprint(after.cases.get(id))]);
    changes.push({ sentence: describeRepin(repinned, before, after), now });
  }
  if (dropped.length > 0) changes.push({ sentence: CHANGED.unpinned(dropped), now: dropped });
  return changes;
}

function describeRepin(ids: string[], before: TrialSet, after: TrialSet): string {
  const [old, now] = [rejectionCounter(before), rejectionCounter(after)];
  const share = ({ rejected, trials }: Rejections): number => rejected / (trials || 1);
  const rise = (id: string): number => share(now([id])) - share(old([id]));
  const worstFirst = ids.toSorted((a, b) => rise(b) - rise(a));
  return CHANGED.repinned(worstFirst, old(ids), now(ids));
}

/** Counts the pinned trials of some cases, and those of them that were rejected. */
function rejectionCounter(baseline: TrialSet): (ids: string[]) => Rejections {
  const byCase = groupBy(baselineTraces(baseline), ({ case_id }) => case_id);
  return (ids) => {
    const trials = ids.flatMap((id) => byCase.get(id) ?? []);
    return { rejected: trials.filter(({ decision }) => decision === "reject").length, trials: trials.length };
  };
}

function baselineNotices(
  { baseline: before, config }: GateSettings,
  { baseline: after }: GateSettings,
): string[] {
  if (typeof after === "string" || before === "unreadable") return [];
  if (before === "missing") return [NOTICED.firstBaseline];
  const kept = earlierPins(after) > earlierPins(before) ? keptTrials(after) : undefined;
  const decay = kept && slowDecay(after, kept, kept, config.gate.alpha);
  const added = new Map([...after.cases].filter(([id]) => !before.cases.has(id)));
  const count = rejectionCounter({ header: after.header, cases: added });
  const failing = [...added.keys()].filter((id) => {
    const { rejected, trials } = count([id]);
    return trials > 0 && rejected === trials;
  });
  return [
    ...(decay ? [wordNotice(warning("slow_fall", decay), commandsFor())] : []),
    ...(failing.length > 0 ? [NOTICED.failingPins(failing)] : []),
  ];
}

/**
 * A run decides the pinned traces again under its own thresholds, and one that then fails can no longer show a drop.
 * So higher thresholds need approval if they change any pinned decision.
 */
function thresholdChanges({ baseline, config: before }: GateSettings, after: Config): SettingsChange[] {
  const accept = Math.max(after.thresholds.accept, before.thresholds.accept);
  const reject = Math.max(after.thresholds.reject, before.thresholds.reject);
  const same = accept === before.thresholds.accept && reject === before.thresholds.reject;
  if (same || typeof baseline === "string") return [];
  const { max_tier: maxTier, mode } = after.stages.pr;
  const old = { ...pinPolicy(baseline.header), maxTier, mode, thresholds: before.thresholds };
  const raised = { ...old, thresholds: { ...before.thresholds, accept, reject } };
  const moved = [...baseline.cases.values()]
    .flatMap(({ trials }) => trials)
    .filter((evidence) => decide(evidence, old).decision !== decide(evidence, raised).decision);
  return moved.length > 0 ? [{ sentence: CHANGED.thresholds(moved.length), now: after.thresholds }] : [];
}
