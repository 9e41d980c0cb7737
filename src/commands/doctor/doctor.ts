import { existsSync } from "node:fs";
import { changedUser } from "../../agent/user-settings.js";
import { readCases } from "../../cases/read.js";
import { loadProject } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis, DoctorResult } from "../../domain/setup.js";
import type { Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { powerNotes } from "../../report/wording/power.js";
import { refuseUnreadExpectations } from "../../run/expectations.js";
import { endedQuarantines } from "../../run/notices.js";
import { baselineFile, differences } from "../../run/pinned.js";
import { wasEdited } from "../../run/results.js";
import { commandsOf, type Setup, withSetup } from "../../run/setup.js";
import { readBaseline } from "../../store/baseline.js";
import { describePlace, InputError, placeFrom } from "../../text/errors.js";
import { maskResult, maskTrace } from "../../text/mask.js";
import { count, list } from "../../text/phrases.js";
import { stageForecasts } from "../pin/depth.js";
import { checkAgent, checkUser, findShown } from "./agent.js";
import { type DoctorContext, error, idleTrace, ok, orOk, sharedWarnings, warning } from "./context.js";
import { checkAnchors, checkJudge, checkLabels, checkVerifier } from "./judges.js";
import { checkRecordings } from "./recordings.js";
import { checkCoverage, checkCritical, checkIdleAgent } from "./rules.js";
import { checkTools } from "./tools.js";

export interface DoctorRequest {
  config?: string;
  /** Run neither the agent, a judge nor the verifier. */
  offline?: boolean;
  /** Also give one trace as it was read: that of this case, or the first. */
  show?: string | boolean;
}

const CHECKS: [name: string, examine: (context: DoctorContext) => Diagnosis[] | Promise<Diagnosis[]>][] = [
  ["agent", checkAgent],
  ["agent", findShown],
  ["user", checkUser],
  ["judge", (context) => checkJudge(context, "L2")],
  ["judge", (context) => checkJudge(context, "L3")],
  ["verifier", checkVerifier],
  ["tools", checkTools],
  ["cases", checkExpectations],
  ["idle", checkIdleAgent],
  ["anchors", checkAnchors],
  ["critical", checkCritical],
  ["coverage", checkCoverage],
  ["quarantine", ({ setup, cases }) => sharedWarnings("quarantine", endedQuarantines(setup, cases))],
  ["baseline", checkBaseline],
  ["recordings", checkRecordings],
  ["labels", checkLabels],
];

/** Checks the set-up. It runs the agent, the simulated user and each judge on one case, and writes nothing. */
export async function doctor(request: DoctorRequest, host: Host): Promise<DoctorResult> {
  let trace: Trace | undefined;
  const findings = await attempt("files", host, async () => {
    const project = await loadProject(request.config, host.cwd);
    const cases = await readCases(project.config.cases, project.dir);
    const found = await withSetup(project, host, undefined, (setup) => examine(setup, cases, request));
    trace = found.trace;
    return found.findings;
  });
  const at = (level: Diagnosis["level"]): number => findings.filter((each) => each.level === level).length;
  return { errors: at("error"), warnings: at("warning"), findings, ...(trace && { trace }) };
}

async function examine(
  setup: Setup,
  cases: Case[],
  { offline = false, show }: DoctorRequest,
): Promise<Pick<DoctorResult, "findings" | "trace">> {
  const testCase = cases[0] as Case;
  const idle = { trace: idleTrace(testCase), testCase };
  const context: DoctorContext = { setup, cases, offline, show, idle, traced: new Set(), tools: new Set() };
  const tiers = setup.instruments.tiers.join(" + ");
  const findings = [
    ok("files", `The config and its files are sound: ${count(cases.length, "case")}, ${tiers}.`),
  ];
  for (const [name, check] of CHECKS)
    findings.push(...(await attempt(name, setup.host, () => check(context))));
  // One damaged file can stop two checks with the same message, which is shown once.
  const distinct = new Map(findings.map((finding) => [finding.message, finding]));
  const { shown } = context;
  const trace = shown?.place ? { ...shown, place: placeFrom(setup.host.cwd, shown.place) } : shown;
  return {
    findings: maskResult([...distinct.values()], setup.host),
    trace: trace && maskTrace(trace, setup.host),
  };
}

/** What cases expect, and nothing checks. */
function checkExpectations({ setup, cases }: DoctorContext): Diagnosis[] {
  refuseUnreadExpectations(setup, cases);
  return [];
}

/** Whether the baseline still fits the config and the cases, and has enough trials. */
async function checkBaseline({ setup, cases, sample }: DoctorContext): Promise<Diagnosis[]> {
  const pin = (...flags: string[]): string =>
    `Run \`${commandsOf(setup).of("pin", ...flags)}\` on a version of the agent that you trust.`;
  const file = baselineFile(setup, undefined);
  if (!existsSync(file))
    return [warning("baseline", "There is no baseline yet, so a run has nothing to compare with.", pin())];
  const baseline = await readBaseline(file);
  const found = differences(baseline.header, setup.instruments, setup.instruments.tiers);
  if (found.length > 0) return [error("baseline", `The baseline is stale: ${list(found)}.`, pin())];

  const added = cases.filter(({ id }) => !baseline.cases.has(id));
  const edited = cases.filter((each) => wasEdited(each, baseline));
  const leftOut = (some: Case[], why: string, fix: string): Diagnosis[] => {
    const message = `${count(some.length, "case")} ${why} cannot be compared: ${list(some.map(({ id }) => id))}.`;
    return some.length > 0 ? [warning("baseline", message, fix)] : [];
  };
  const findings = [
    ...leftOut(added, "added since the pin", pin("--new-cases")),
    ...leftOut(edited, "edited since the pin", pin()),
    ...sharedWarnings("baseline", changedUser(setup.project.config, cases, baseline.header)),
  ];
  const [model, pinned] = [sample?.trace.model, baseline.header.agent_models];
  if (model && pinned.length > 0 && !pinned.includes(model)) {
    const message = `The baseline is of ${list(pinned)} and the agent uses ${model}, so its false-pass risk is stale.`;
    findings.push(warning("baseline", message, "Once the new model has passed the gate, pin again."));
  }
  const forecasts = await stageForecasts(setup, cases, baseline);
  const weak = sharedWarnings(
    "trials",
    forecasts.flatMap(({ notices }) => notices),
  );
  return [
    ...orOk(findings, "baseline", "The baseline fits the config and the cases."),
    ...orOk(weak, "trials", `At release: ${forecasts.map(({ power }) => powerNotes(power)[0]).at(-1)}`),
  ];
}

/** Bad input is one more finding, so that it does not hide the others. */
async function attempt(
  check: string,
  { cwd }: Host,
  examine: () => Diagnosis[] | Promise<Diagnosis[]>,
): Promise<Diagnosis[]> {
  try {
    return await examine();
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    const where = fault.place ? `${describePlace(placeFrom(cwd, fault.place))}: ` : "";
    return [error(check, where + fault.problem, fault.mend)];
  }
}
