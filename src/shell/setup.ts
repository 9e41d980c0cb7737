import { type DoctorRequest, doctor } from "../commands/doctor/doctor.js";
import { type InitRequest, init } from "../commands/init/init.js";
import type { DoctorResult, InitResult } from "../domain/setup.js";
import type { Host } from "../io/host.js";
import { stepsAfterInit } from "../report/onboarding.js";
import { wordCheckup } from "../report/wording/doctor.js";
import { wordNotices } from "../report/wording/notices.js";
import { maskResult } from "../text/mask.js";

/** Checks the set-up, and puts what that found into words. */
export async function executeDoctor(request: DoctorRequest, host: Host): Promise<DoctorResult> {
  const { checkups, trace, commands, masks } = await doctor(request, host);
  const findings = maskResult(
    checkups.map((each) => wordCheckup(each, commands)),
    masks,
  );
  const at = (level: string): number => findings.filter((each) => each.level === level).length;
  return { errors: at("error"), warnings: at("warning"), findings, ...(trace && { trace }) };
}

/** Sets a project up, and says what is left to do. */
export async function executeInit(request: InitRequest, host: Host): Promise<InitResult> {
  const { result, context, notices, masks } = await init(request, host);
  const warnings = wordNotices(notices, context.commands).map((text) => masks.mask(text));
  return { ...result, next: [...warnings, ...stepsAfterInit(result, context, context.commands)] };
}
