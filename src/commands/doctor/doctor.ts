import { existsSync } from "node:fs";
import { changedUser } from "../../agent/user-settings.js";
import { readCases } from "../../cases/read.js";
import { loadProject } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Checkup } from "../../domain/checkup.js";
import type { Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { refuseUnreadExpectations } from "../../run/expectations.js";
import { endedQuarantines } from "../../run/notices.js";
import { baselineFile, differences } from "../../run/pinned.js";
import { wasEdited } from "../../run/results.js";
import { commandsOf, type Setup, withSetup } from "../../run/setup.js";
import { withFailures } from "../../run/transcripts.js";
import { readBaseline } from "../../store/baseline.js";
import { type Commands, commandsFor } from "../../text/commands.js";
import { describePlace, InputError, placeFrom, withCommands } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { type Masks, maskTrace } from "../../text/mask.js";
import { stageForecasts } from "../pin/depth.js";
import { checkAgent, checkUser, findShown } from "./agent.js";
import { type DoctorContext, found, fromNotices, idleTrace, orElse } from "./context.js";
import { checkAnchors, checkJudge, checkLabels, checkVerifier } from "./judges.js";
import { checkPlanted } from "./planted.js";
import { checkRecordings } from "./recordings.js";
import { checkCoverage, checkCritical } from "./rules.js";
import { checkTools } from "./tools.js";

export interface DoctorRequest {
  config?: string;
  /** Run neither the agent, a judge nor the verifier. */
  offline?: boolean;
  /** Also give one trace as it was read: that of this case, or the first. */
  show?: string | boolean;
}

const CHECKS: [name: string, examine: (context: DoctorContext) => Checkup[] | Promise<Checkup[]>][] = [
  ["agent", checkAgent],
  ["agent", findShown],
  ["user", checkUser],
  ["judge", (context) => checkJudge(context, "L2")],
  ["judge", (context) => checkJudge(context, "L3")],
  ["verifier", checkVerifier],
  ["tools", checkTools],
  ["cases", checkExpectations],
  ["planted", checkPlanted],
  ["anchors", checkAnchors],
  ["critical", checkCritical],
  ["coverage", checkCoverage],
  ["quarantine", ({ setup, cases }) => fromNotices("quarantine", "cases", endedQuarantines(setup, cases))],
  ["baseline", checkBaseline],
  ["recordings", checkRecordings],
  ["labels", checkLabels],
];

export interface DoctorOutcome {
  checkups: Checkup[];
  /** The trace that `show` asked for, masked. */
  trace?: Trace;
  commands: Commands;
  masks: Masks;
}

/** Checks the set-up. It runs the agent, the simulated user and each judge on one case, and writes nothing. */
export async function doctor(request: DoctorRequest, host: Host): Promise<DoctorOutcome> {
  try {
    const project = await loadProject(request.config, host.cwd);
    const cases = await readCases(project.config.cases, project.dir);
    return await withSetup(project, host, undefined, (setup) => examine(setup, cases, request));
  } catch (fault) {
    return {
      checkups: [badInput("files", fault, host)],
      commands: commandsFor(host.invocation),
      masks: host,
    };
  }
}

async function examine(
  setup: Setup,
  cases: Case[],
  { offline = false, show }: DoctorRequest,
): Promise<DoctorOutcome> {
  const { host, instruments } = setup;
  const testCase = cases[0] as Case;
  const idle = { trace: idleTrace(testCase), testCase };
  const context: DoctorContext = { setup, cases, offline, show, idle, traced: new Set(), tools: new Set() };
  const checkups = [found("files", "files_sound", { cases: cases.length, tiers: instruments.tiers })];
  for (const [name, check] of CHECKS) {
    try {
      checkups.push(...(await check(context)));
    } catch (fault) {
      checkups.push(badInput(name, fault, host));
    }
  }
  // One damaged file can stop two checks in the same way, which is shown once.
  const distinct = new Map(checkups.map((each) => [fingerprint([each.code, each.data]), each]));
  const { shown } = context;
  const trace = shown?.place ? { ...shown, place: placeFrom(host.cwd, shown.place) } : shown;
  return {
    checkups: [...distinct.values()],
    trace: trace && maskTrace({ ...trace, steps: withFailures(trace.steps, setup) }, host),
    commands: commandsOf(setup),
    masks: host,
  };
}

/** What cases expect, and nothing checks. */
function checkExpectations({ setup, cases }: DoctorContext): Checkup[] {
  refuseUnreadExpectations(setup, cases);
  return [];
}

/** Whether the baseline still fits the config and the cases, and has enough trials. */
async function checkBaseline({ setup, cases, sample }: DoctorContext): Promise<Checkup[]> {
  const file = baselineFile(setup, undefined);
  if (!existsSync(file)) return [found("baseline", "no_baseline", {})];
  const baseline = await readBaseline(file);
  const changes = differences(baseline.header, setup.instruments, setup.instruments.tiers);
  if (changes.length > 0) return [found("baseline", "baseline_stale", { changes })];

  const notPinned = (why: "added" | "edited", some: Case[]): Checkup[] =>
    some.length > 0 ? [found("baseline", "not_pinned", { why, ids: some.map(({ id }) => id) })] : [];
  const findings = [
    ...notPinned(
      "added",
      cases.filter(({ id }) => !baseline.cases.has(id)),
    ),
    ...notPinned(
      "edited",
      cases.filter((each) => wasEdited(each, baseline)),
    ),
    ...fromNotices("baseline", "agents", changedUser(setup.project.config, cases, baseline.header)),
  ];
  const [model, pinned] = [sample?.trace.model, baseline.header.agent_models];
  if (model && pinned.length > 0 && !pinned.includes(model))
    findings.push(found("baseline", "other_model", { pinned, model }));
  const forecasts = await stageForecasts(setup, cases, baseline);
  const weak = fromNotices(
    "trials",
    "methods",
    forecasts.flatMap(({ notices }) => notices),
  );
  const outlook = forecasts.map(({ stage, power }) => found("trials", "enough_trials", { stage, power }));
  return [...orElse(findings, found("baseline", "baseline_fits", {})), ...(weak.length > 0 ? weak : outlook)];
}

/** Bad input is one more finding, so that it does not hide the others. Any other fault is thrown on. */
function badInput(check: string, fault: unknown, { cwd, invocation }: Host): Checkup {
  if (!(fault instanceof InputError)) throw fault;
  const place = fault.place && describePlace(placeFrom(cwd, fault.place));
  return found(check, "bad_input", {
    place,
    problem: fault.problem,
    fix: withCommands(fault, invocation).mend,
  });
}
