import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { decide } from "../cascade/cascade.js";
import { usedTiers } from "../cascade/policy.js";
import type { Baseline, BaselineHeader } from "../domain/baseline.js";
import type { CascadePolicy, DecidedTrace } from "../domain/decision.js";
import type { Reason } from "../domain/result.js";
import type { GateInput } from "../gate/input.js";
import { readBaseline } from "../store/baseline.js";
import { list } from "../text/phrases.js";
import { differences, editedInPlace } from "./instruments.js";
import { commandLine, type Setup } from "./setup.js";

export interface Pinned {
  baseline?: Baseline;
  state: GateInput["baseline"];
  reasons: Reason[];
}

export function baselineFile({ project, host }: Setup, flag: string | undefined): string {
  return flag === undefined ? resolve(project.dir, project.config.baseline) : resolve(host.cwd, flag);
}

/** Reads the baseline, and says whether this run can be compared with it. */
export async function loadPinned(
  setup: Setup,
  flag: string | null | undefined,
  policy: CascadePolicy,
): Promise<Pinned> {
  const file = flag === null ? undefined : baselineFile(setup, flag);
  if (file === undefined || !existsSync(file)) {
    const reasons = file !== undefined && flag !== undefined ? [notFound(setup, file)] : [];
    return { state: reasons.length > 0 ? "unusable" : "missing", reasons };
  }
  const baseline = await readBaseline(file);
  applyLabels(baseline, setup);
  const found = differences(baseline.header, setup.instruments, usedTiers(policy));
  if (found.length === 0) return { baseline, state: "compared", reasons: [] };
  const pin = `\`${commandLine("pin", setup)}\` on a version of the agent that you trust`;
  const reason: Reason = {
    verdict: "error",
    code: "incomparable_baseline",
    message: `the baseline cannot be compared with this run: ${list(found)}`,
    next: editedInPlace(baseline.header.judge, setup.instruments.judge)
      ? `Give the rubric a new version, then run ${pin}.`
      : `Run ${pin}, or undo the change.`,
    cases: [],
  };
  return { baseline, state: "unusable", reasons: [reason] };
}

/** A baseline that was asked for by name is never taken as absent, or floors would quietly gate alone. */
function notFound(setup: Setup, file: string): Reason {
  const path = relative(setup.host.cwd, file);
  return {
    verdict: "error",
    code: "no_baseline",
    message: `there is no baseline at ${path}`,
    next: `Check the path, or write it with \`${commandLine("pin", setup, ["--baseline", path])}\`.`,
    cases: [],
  };
}

/** A label given since the pin counts for the pinned trace too, or an unchanged agent would look worse. */
function applyLabels({ cases }: Baseline, { project, labelOf }: Setup): void {
  if (!project.config.verify?.labels) return;
  for (const { findings, trace_hash } of [...cases.values()].flatMap(({ trials }) => trials)) {
    const label = trace_hash === undefined ? undefined : labelOf(trace_hash);
    if (label && findings.L3?.status === "checked") findings.L3 = { ...findings.L3, verified: label.good };
  }
}

/** The policy that `pin` evaluates under: every tier, for every trace that L1 does not reject. */
export function pinPolicy({
  tiers,
  thresholds,
}: Pick<BaselineHeader, "tiers" | "thresholds">): CascadePolicy {
  return { configured: tiers, maxTier: "L3", mode: "full", thresholds, advisory: false, audit: 0, seed: 0 };
}

/** Every pinned trial, decided as it was when it was pinned. */
export function baselineTraces({ header, cases }: Baseline): DecidedTrace[] {
  const policy = pinPolicy(header);
  return [...cases.values()].flatMap(({ trials }) => trials.map((evidence) => decide(evidence, policy)));
}
