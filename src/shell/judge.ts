// `agree` and `calibrate`, with what they found put into words.

import { type AgreeRequest, agree } from "../commands/agree/agree.js";
import { type CalibrateRequest, calibrate } from "../commands/calibrate/calibrate.js";
import type { AgreeResult, SavedFile } from "../domain/agree.js";
import type { CalibrateResult } from "../domain/calibrate.js";
import type { Notice } from "../domain/notice.js";
import type { Host } from "../io/host.js";
import { describeFit } from "../report/wording/calibration.js";
import { noStandingWords } from "../report/wording/labels.js";
import { wordNotice, wordNotices } from "../report/wording/notices.js";
import { type Commands, commandsFor } from "../text/commands.js";

export async function executeAgree(request: AgreeRequest, host: Host): Promise<AgreeResult> {
  const { standing, notices, saved, ...figures } = await agree(request, host);
  const commands = commandsFor({ ...host.invocation, config: request.config });
  return {
    ...figures,
    standing:
      standing.state === "undetermined" ? { ...standing, why: noStandingWords(standing.why) } : standing,
    warnings: wordNotices(notices, commands),
    saved: saved && wordSaved(saved, commands),
  };
}

export async function executeCalibrate(request: CalibrateRequest, host: Host): Promise<CalibrateResult> {
  const { notices, saved, ...figures } = await calibrate(request, host);
  const commands = commandsFor({ ...host.invocation, config: request.config });
  return {
    ...figures,
    message: describeFit(figures.fit.accept, figures.evidence.traces),
    warnings: wordNotices(notices, commands),
    saved: wordSaved(saved, commands),
  };
}

function wordSaved(saved: SavedFile<Notice>, commands: Commands): SavedFile {
  return saved.state === "written" ? saved : { ...saved, why: wordNotice(saved.why, commands) };
}
