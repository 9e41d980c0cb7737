import { existsSync } from "node:fs";
import { caseFingerprint } from "../../cases/fingerprint.js";
import type { Diagnosis } from "../../domain/setup.js";
import { endedQuarantines } from "../../run/case-warnings.js";
import { commandLine } from "../../run/command-line.js";
import { differences } from "../../run/instruments.js";
import { labelFiles } from "../../run/labels.js";
import { baselineFile } from "../../run/pinned.js";
import { judgeStanding, stagePolicy } from "../../run/policy.js";
import { readBaseline } from "../../store/baseline-read.js";
import { readLabels } from "../../store/labels.js";
import { count, list } from "../../text/phrases.js";
import { FEWEST } from "../agree/measure.js";
import { stageOutlooks } from "../pin/summary.js";
import { error, ok, sharedWarning, warning } from "./diagnosis.js";
import type { DoctorContext } from "./patient.js";

/** Whether the baseline still fits the config and the cases, and has trials enough. */
export async function checkBaseline({ setup, cases, sample }: DoctorContext): Promise<Diagnosis[]> {
  const pin = (...flags: string[]): string =>
    `Run \`${commandLine("pin", setup, flags)}\` on a version of the agent that you trust.`;
  const file = baselineFile(setup, undefined);
  if (!existsSync(file))
    return [warning("baseline", "There is no baseline yet, so a run has nothing to compare with.", pin())];
  const baseline = await readBaseline(file);
  const found = differences(baseline.header, setup.instruments, setup.instruments.tiers);
  if (found.length > 0) return [error("baseline", `The baseline is stale: ${list(found)}.`, pin())];

  const added = cases.filter(({ id }) => !baseline.cases.has(id));
  const edited = cases.filter(
    (each) => !added.includes(each) && baseline.cases.get(each.id)?.fingerprint !== caseFingerprint(each),
  );
  const leftOut = (some: typeof cases, why: string, mend: string): Diagnosis[] =>
    some.length === 0
      ? []
      : [
          warning(
            "baseline",
            `${count(some.length, "case")} ${why} cannot be compared: ${list(some.map(({ id }) => id))}.`,
            mend,
          ),
        ];
  const findings = [
    ...leftOut(added, "added since the pin", pin("--new-cases")),
    ...leftOut(edited, "edited since the pin", pin()),
  ];
  const [model, pinned] = [sample?.trace.model, baseline.header.agent_models];
  if (model && pinned.length > 0 && !pinned.includes(model)) {
    const message = `The baseline is of ${list(pinned)} and the agent uses ${model}, so its false-pass risk is stale.`;
    findings.push(warning("baseline", message, "Once the new model has passed the gate, pin again."));
  }
  if (findings.length === 0) findings.push(ok("baseline", "The baseline fits the config and the cases."));

  const outlooks = await stageOutlooks(setup, cases, baseline);
  const weak = [...new Set(outlooks.flatMap(({ warnings }) => warnings))].map((text) =>
    sharedWarning("trials", text),
  );
  return [
    ...findings,
    ...(weak.length > 0 ? weak : [ok("trials", `At release: ${outlooks.at(-1)?.notes[0]}`)]),
  ];
}

export function checkQuarantines({ setup, cases }: DoctorContext): Diagnosis[] {
  return endedQuarantines(setup, cases).map((text) => sharedWarning("quarantine", text));
}

/** Whether the judge was measured against people, and whether its calibration still holds. */
export async function checkLabels({ setup }: DoctorContext): Promise<Diagnosis[]> {
  const { project, instruments } = setup;
  if (!instruments.judge) return [];
  const { warnings, calibrated } = await stagePolicy(setup, { stage: "pr" });
  const findings = warnings.map((text) => sharedWarning("calibration", text));
  if (calibrated && warnings.length === 0) findings.push(ok("calibration", "The calibration is current."));
  const standing = await judgeStanding(project, instruments.judge.fingerprint);
  if ("kappa" in standing) {
    const measured = `The judge's agreement with people is ${standing.kappa.toFixed(2)} (weighted kappa).`;
    if (standing.state === "trusted") findings.push(ok("labels", measured));
    if (standing.state === "needs_work")
      findings.push(
        warning("labels", measured, "Mend the anchors where `tiergate agree` lists disagreements."),
      );
    return findings;
  }
  const labels = await readLabels(await labelFiles(project, project.dir));
  const rated = labels.filter(({ rubric }) => rubric?.hash === instruments.judge?.rubric.hash);
  const [traces, ofCases] = [
    new Set(rated.map(({ trace_hash }) => trace_hash)),
    new Set(rated.map(({ case_id }) => case_id)),
  ];
  const agree = "`tiergate agree`";
  const mend =
    traces.size >= FEWEST.items && ofCases.size >= FEWEST.cases
      ? `Run ${agree}.`
      : `That takes labels on ${FEWEST.items} traces of ${FEWEST.cases} cases, and there are ${traces.size} of ${ofCases.size}. Label more with \`tiergate review --blind\`, then run ${agree}.`;
  const state = standing.state === "stale" ? "has changed since it was" : "was never";
  return [...findings, warning("labels", `The judge ${state} checked against people.`, mend)];
}
