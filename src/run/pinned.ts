import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { decide } from "../cascade/cascade.js";
import { usedTiers } from "../cascade/policy.js";
import { CHECK_NAMES } from "../config/checks.js";
import { type Origin, RULES_VERSION } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, DecidedTrace } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { JudgeIdentity } from "../domain/run.js";
import type { Tier } from "../domain/signal.js";
import { TIERS } from "../domain/signal.js";
import type { Instruments, SetHeader, TrialSet } from "../domain/trial.js";
import { trialsOf } from "../domain/trial.js";
import type { GateInput } from "../gate/input.js";
import { isRejected } from "../gate/trials.js";
import { readBaseline } from "../store/baseline.js";
import type { Recordings } from "../store/recordings.js";
import { tierWords } from "../text/phrases.js";
import { wasEdited } from "./results.js";
import type { Setup } from "./setup.js";

export interface Pinned {
  baseline?: TrialSet;
  state: GateInput["baseline"];
  reasons: GateReason[];
  recordings?: Recordings;
  /** The rules have changed since the pin, and the recordings let today's be applied to both sides. */
  isRescored?: boolean;
  /** The checks that were corrected after some pinned trials had their findings. */
  corrected?: string[];
}

export function baselineFile({ project, host }: Setup, flag: string | undefined): string {
  return flag === undefined ? resolve(project.dir, project.config.baseline) : resolve(host.cwd, flag);
}

/** The recordings' folder: the request's, else the config's. Null in the request means that there is none. */
export function recordingsFolder(
  { project, host }: Pick<Setup, "project" | "host">,
  flag: string | null | undefined,
): string | undefined {
  if (flag !== undefined) return flag === null ? undefined : resolve(host.cwd, flag);
  const { recordings } = project.config;
  return recordings === undefined ? undefined : resolve(project.dir, recordings);
}

/** The baseline and the recordings that a request names in place of the config's. They are not the agent's files. */
export function givenFiles(
  { host }: Setup,
  request: { baseline?: string | null; recordings?: string | null },
): string[] {
  return [request.baseline, request.recordings].flatMap((path) => (path ? [resolve(host.cwd, path)] : []));
}

async function openRecordings(
  setup: Setup,
  flag: string | null | undefined,
  { header }: TrialSet,
): Promise<Recordings | undefined> {
  const folder = recordingsFolder(setup, flag);
  if (folder === undefined || !header.recorded) return undefined;
  return new (await import("../store/recordings.js")).Recordings(folder);
}

/** Under two sets of rules at once, the pinned trials would not be one baseline. So it takes every recording. */
async function hasEveryRecording(
  recordings: Recordings,
  baseline: TrialSet,
  cases: Case[],
): Promise<boolean> {
  for (const each of cases) {
    if (wasEdited(each, baseline)) continue;
    for (const trial of baseline.cases.get(each.id)?.trials ?? []) await recordings.lines(trial);
  }
  return recordings.lost.size === 0;
}

/** Reads the baseline, and says whether this run can be compared with it. */
export async function loadPinned(
  setup: Setup,
  request: { baseline?: string | null; recordings?: string | null },
  policy: CascadePolicy,
  cases: Case[],
): Promise<Pinned> {
  const { baseline: flag, recordings: folder } = request;
  const file = flag === null ? undefined : baselineFile(setup, flag);
  if (file === undefined || !existsSync(file)) {
    const reasons = file !== undefined && flag !== undefined ? [notFound(setup, file)] : [];
    return { state: reasons.length > 0 ? "unusable" : "missing", reasons };
  }
  const baseline = await readBaseline(file);
  applyLabels(baseline, setup);
  const lacks = checksLackedBy(baseline);
  for (const each of baseline.cases.values()) each.lacks = lacks;
  const { header } = baseline;
  const { checks } = setup.instruments;
  const recordings = await openRecordings(setup, folder, baseline);
  const { rules } = header;
  const hasOtherRules = header.checks !== checks || rules < RULES_VERSION;
  const isRescored = hasOtherRules && recordings && (await hasEveryRecording(recordings, baseline, cases));
  const found = differences(
    isRescored ? { ...header, checks } : header,
    setup.instruments,
    usedTiers(policy),
  );
  if (found.length === 0) {
    const corrected = setup.rules.correctedSince(rules);
    return { baseline, state: "compared", reasons: [], recordings, isRescored, corrected };
  }
  const reason: GateReason = {
    verdict: "error",
    code: "incomparable_baseline",
    differences: found,
    canRescore: recordings?.lost.size === 0,
    needsVersion: editedInPlace(header.judge, setup.instruments.judge),
    cases: [],
  };
  return { baseline, state: "unusable", reasons: [reason], recordings };
}

/** These give no signal on a trace without calls, so a baseline without calls says that they never failed. */
const CHECKS_ON_CALLS = ["valid_arguments", "repeated_calls", "tool_errors"];

/** A check that came after the pin, with a release or a tools file, would fail traces that were never put to it. */
function checksLackedBy(baseline: TrialSet): string[] {
  const seen = checksIn(baseline);
  const hasCalls = trialsOf(baseline).some(({ facts }) => facts.measures.tool_calls > 0);
  return CHECK_NAMES.filter((name) => !seen.has(name) && (hasCalls || !CHECKS_ON_CALLS.includes(name)));
}

/** The names of all the signals in a set. */
export function checksIn({ cases }: TrialSet): Set<string> {
  const names = new Set<string>();
  for (const { trials } of cases.values())
    for (const { findings } of trials)
      for (const tier of TIERS) for (const { name } of findings[tier]?.signals ?? []) names.add(name);
  return names;
}

/** A baseline that was asked for by name is never taken as absent, or floors would quietly gate alone. */
function notFound({ host }: Setup, file: string): GateReason {
  return { verdict: "error", code: "no_baseline", path: relative(host.cwd, file), cases: [] };
}

/** A label given since the pin counts for the pinned trace too, or an unchanged agent would look worse. */
function applyLabels({ cases }: TrialSet, { project, labels }: Setup): void {
  for (const trial of [...cases.values()].flatMap(({ trials }) => trials)) {
    const label = labels.finding(trial.trace_hash);
    if (!label) continue;
    trial.label = label;
    const { findings } = trial;
    if (project.config.verify?.labels && findings.L3?.status === "checked")
      findings.L3 = { ...findings.L3, verified: label.good };
  }
}

/** The policy that `pin` evaluates under: every tier, for every trace that L1 does not reject. */
export function pinPolicy({ tiers, thresholds }: Pick<SetHeader, "tiers" | "thresholds">): CascadePolicy {
  return { configured: tiers, maxTier: "L3", mode: "full", thresholds, advisory: false, audit: 0, seed: 0 };
}

/** Without labels, which people give to a few traces and at any time. */
export function keptTrials({ header, cases }: TrialSet): Map<string, (0 | 1)[]> {
  const policy = pinPolicy(header);
  return new Map(
    [...cases].map(([id, { trials }]) => [
      id,
      trials.map((each) => (isRejected(decide({ ...each, label: undefined }, policy)) ? 0 : 1)),
    ]),
  );
}

/** Every pinned trial, decided as it was when it was pinned. */
export function baselineTraces({ header, cases }: TrialSet): DecidedTrace[] {
  const policy = pinPolicy(header);
  return [...cases.values()].flatMap(({ trials }) => trials.map((evidence) => decide(evidence, policy)));
}

/** Why pinned signals cannot be compared with today's at the tiers in use. Empty if they can. */
export function differences(pinned: Instruments, now: Instruments, used: readonly Tier[]): string[] {
  const absent = used.filter((tier) => !pinned.tiers.includes(tier));
  const uses = (tier: Tier): boolean => used.includes(tier) && !absent.includes(tier);
  const found = absent.map((tier) => `it was pinned without the ${tierWords([tier])}`);
  if (pinned.checks !== now.checks) found.push("the checks have changed");
  if (uses("L2")) found.push(...judgeDifference(pinned.judge, now.judge));
  if (uses("L3") && pinned.verify?.fingerprint !== now.verify?.fingerprint) {
    const [ofJudge] = judgeDifference(pinned.verify?.judge ?? null, now.verify?.judge ?? null);
    found.push(ofJudge ?? "the verify section has changed");
  }
  return [...new Set(found)];
}

function judgeDifference(pinned: JudgeIdentity | null, now: JudgeIdentity | null): string[] {
  if (pinned?.fingerprint === now?.fingerprint) return [];
  if (!pinned || !now) return [`it was pinned ${pinned ? "with" : "without"} a judge`];
  const [before, after] = [pinned, now].map(({ rubric }) => `${rubric.name} version ${rubric.version}`);
  if (before !== after) return [`it was scored with the rubric ${before}, not ${after}`];
  if (editedInPlace(pinned, now)) return [`the rubric ${after} was edited without a new version`];
  if (pinned.model !== now.model) return [`it was judged by ${pinned.model}, not ${now.model}`];
  return ["the judge's settings have changed"];
}

/** Whether one name and version now stand for two rubrics, which would let their scores be mixed up. */
export function editedInPlace(pinned: JudgeIdentity | null, now: JudgeIdentity | null): boolean {
  const [before, after] = [pinned?.rubric, now?.rubric];
  if (!before || !after) return false;
  return before.name === after.name && before.version === after.version && before.hash !== after.hash;
}

export function originOf(
  { judge, checks }: { judge: JudgeIdentity | null; checks: string | null },
  agentModels: string[] = [],
): Origin {
  return {
    rubric_hash: judge?.rubric.hash ?? null,
    judge_fingerprint: judge?.fingerprint ?? null,
    checks_fingerprint: checks,
    agent_models: agentModels,
  };
}

/** What has changed since a measure was made, which makes it stale. A judge's fingerprint covers its rubric. */
export function staleSince(then: Origin | null, now: Origin | null): string[] {
  if (!then || !now) return [];
  const newRubric = then.rubric_hash !== now.rubric_hash;
  const checks = [then.checks_fingerprint, now.checks_fingerprint];
  const changed = {
    "the rubric": newRubric,
    "the judge": !newRubric && then.judge_fingerprint !== now.judge_fingerprint,
    "the checks": !checks.includes(null) && checks[0] !== checks[1],
    "the agent's model":
      then.agent_models.length > 0 && now.agent_models.some((model) => !then.agent_models.includes(model)),
  };
  return Object.entries(changed).flatMap(([what, has]) => (has ? [what] : []));
}

/** Those changes that move the confidences themselves, and so void a calibration's thresholds too. */
export function rescoredSince(then: Origin | null, now: Origin | null): string[] {
  return staleSince(then, now && { ...now, agent_models: [] });
}
