import { readCases } from "../../cases/read.js";
import { loadProject } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis, DoctorResult } from "../../domain/setup.js";
import type { Host } from "../../io/host.js";
import { type Setup, withSetup } from "../../run/setup.js";
import { maskDeep } from "../../text/mask.js";
import { count } from "../../text/phrases.js";
import { checkAgent } from "./agent.js";
import { checkAnchors } from "./anchors.js";
import { attempt, ok } from "./diagnosis.js";
import { checkBaseline, checkLabels, checkQuarantines } from "./evidence.js";
import { checkJudge, checkVerifier } from "./judges.js";
import type { DoctorContext } from "./patient.js";
import { checkCoverage, checkCritical, checkIdleAgent } from "./signals.js";
import { checkTools } from "./tools.js";

export interface DoctorRequest {
  config?: string;
  /** Run neither the agent, a judge nor the verifier. */
  offline?: boolean;
}

const CHECKS: [name: string, examine: (patient: DoctorContext) => Diagnosis[] | Promise<Diagnosis[]>][] = [
  ["agent", checkAgent],
  ["judge", (patient) => checkJudge(patient, "L2")],
  ["judge", (patient) => checkJudge(patient, "L3")],
  ["verifier", checkVerifier],
  ["tools", checkTools],
  ["idle", checkIdleAgent],
  ["anchors", checkAnchors],
  ["critical", checkCritical],
  ["coverage", checkCoverage],
  ["quarantine", checkQuarantines],
  ["baseline", checkBaseline],
  ["labels", checkLabels],
];

/** Looks the set-up over. It runs the agent and each judge on one case, and writes nothing. */
export async function doctor(request: DoctorRequest, host: Host): Promise<DoctorResult> {
  const findings = await attempt("files", host, async () => {
    const project = await loadProject(request.config, host.cwd);
    const cases = await readCases(project.config.cases, project.dir);
    return withSetup(project, host, undefined, (setup) => examine(setup, cases, request.offline === true));
  });
  const at = (level: Diagnosis["level"]): number => findings.filter((each) => each.level === level).length;
  return { errors: at("error"), warnings: at("warning"), findings };
}

async function examine(setup: Setup, cases: Case[], offline: boolean): Promise<Diagnosis[]> {
  const patient: DoctorContext = { setup, cases, offline, defined: new Set(), called: new Set() };
  const tiers = setup.instruments.tiers.join(" + ");
  const findings = [
    ok("files", `The config and its files are sound: ${count(cases.length, "case")}, ${tiers}.`),
  ];
  for (const [name, check] of CHECKS)
    findings.push(...(await attempt(name, setup.host, () => check(patient))));
  // One damaged file can stop two checks.
  const distinct = new Map(findings.map((finding) => [finding.message, finding]));
  return maskDeep([...distinct.values()], setup.host.mask);
}
