import { existsSync } from "node:fs";
import { caseFingerprint } from "../../cases/record.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import { differences } from "../../run/instruments.js";
import { baselineFile } from "../../run/pinned.js";
import { endedQuarantines } from "../../run/record.js";
import { commandLine } from "../../run/setup.js";
import { readBaseline } from "../../store/baseline.js";
import { count, list } from "../../text/phrases.js";
import { stageOutlooks } from "../pin/summary.js";
import { type DoctorContext, error, ok, sharedWarning, warning } from "./context.js";

/** Whether the baseline still fits the config and the cases, and has enough trials. */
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
  const leftOut = (some: Case[], why: string, fix: string): Diagnosis[] => {
    const message = `${count(some.length, "case")} ${why} cannot be compared: ${list(some.map(({ id }) => id))}.`;
    return some.length > 0 ? [warning("baseline", message, fix)] : [];
  };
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
