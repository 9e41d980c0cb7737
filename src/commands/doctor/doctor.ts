import { readCases } from "../../cases/read.js";
import { loadProject } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis, DoctorResult } from "../../domain/setup.js";
import type { Host } from "../../io/host.js";
import { type Setup, withSetup } from "../../run/setup.js";
import { maskDeep } from "../../text/mask.js";
import { count } from "../../text/phrases.js";
import { checkAgent, checkTools } from "./agent.js";
import { checkBaseline, checkQuarantines } from "./baseline.js";
import { attempt, type DoctorContext, ok } from "./context.js";
import { checkAnchors, checkJudge, checkLabels, checkVerifier } from "./judges.js";
import { checkCoverage, checkCritical, checkIdleAgent } from "./rules.js";

export interface DoctorRequest {
  config?: string;
  /** Run neither the agent, a judge nor the verifier. */
  offline?: boolean;
}

const CHECKS: [name: string, examine: (context: DoctorContext) => Diagnosis[] | Promise<Diagnosis[]>][] = [
  ["agent", checkAgent],
  ["judge", (context) => checkJudge(context, "L2")],
  ["judge", (context) => checkJudge(context, "L3")],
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

/** Checks the set-up. It runs the agent and each judge on one case, and writes nothing. */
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
  const context: DoctorContext = { setup, cases, offline, defined: new Set(), called: new Set() };
  const tiers = setup.instruments.tiers.join(" + ");
  const findings = [
    ok("files", `The config and its files are sound: ${count(cases.length, "case")}, ${tiers}.`),
  ];
  for (const [name, check] of CHECKS)
    findings.push(...(await attempt(name, setup.host, () => check(context))));
  // One damaged file can stop two checks with the same message, which is shown once.
  const distinct = new Map(findings.map((finding) => [finding.message, finding]));
  return maskDeep([...distinct.values()], setup.host.mask);
}
