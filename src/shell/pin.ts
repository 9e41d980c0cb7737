import type { StageForecast } from "../commands/pin/depth.js";
import { DEPTH_STEP } from "../commands/pin/depth.js";
import { pinBaseline } from "../commands/pin/pin.js";
import type { PinRequest } from "../commands/pin/scope.js";
import type { Project } from "../config/load.js";
import type { PinResult, StageOutlook } from "../domain/baseline.js";
import type { Estimate } from "../domain/run.js";
import type { Host } from "../io/host.js";
import { addTrialsCommand } from "../report/wording/commands.js";
import { wordNotices } from "../report/wording/notices.js";
import { powerNotes } from "../report/wording/power.js";
import { commandsOf } from "../run/setup.js";
import type { Commands } from "../text/commands.js";
import { maskResult } from "../text/mask.js";
/** Pins, and puts what that found into words. */
export async function executePin(project: Project, request: PinRequest, host: Host): Promise<PinResult> {
  const { setup, figures, forecasts, advice, weaker, notices } = await pinBaseline(project, request, host);
  const commands = commandsOf(setup, request);
  const result = {
    ...figures,
    outlook: forecasts.map((forecast) => wordForecast(forecast, commands)),
    advice:
      advice.length > 0
        ? {
            cases: advice,
            command: figures.recordings ? commands.pin("--rescore") : commands.pinThisVersion(),
          }
        : undefined,
    weaker: wordNotices(weaker, commands),
    warnings: wordNotices([...weaker, ...notices], commands),
  };
  return maskResult(result, setup.host);
}

export async function executePinEstimate(
  project: Project,
  request: PinRequest,
  host: Host,
): Promise<Estimate> {
  const { estimatePin } = await import("../commands/pin/estimate.js");
  const { notices, ...estimate } = await estimatePin(project, request, host);
  return { ...estimate, warnings: wordNotices(notices, commandsOf({ project, host }, request)) };
}

export function wordForecast(
  { stage, power, deeper, notices }: StageForecast,
  commands: Commands,
): StageOutlook {
  const { pinned, needs, must_pass, ...figures } = power;
  return {
    stage,
    ...figures,
    notes: powerNotes(power),
    warnings: wordNotices(notices, commands),
    deeper: { ...deeper, command: addTrialsCommand(DEPTH_STEP, commands) },
  };
}
