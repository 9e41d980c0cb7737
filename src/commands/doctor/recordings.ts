import { existsSync } from "node:fs";
import type { Agent } from "../../agent/agent.js";
import { applying, note } from "../../domain/notice.js";
import type { Diagnosis } from "../../domain/setup.js";
import { wordNotices } from "../../report/wording/notices.js";
import { baselineFile, recordingsFolder } from "../../run/pinned.js";
import { commandsOf } from "../../run/setup.js";
import { readBaseline } from "../../store/baseline.js";
import { Recordings } from "../../store/recordings.js";
import { commandsFor } from "../../text/commands.js";
import { count } from "../../text/phrases.js";
import { type DoctorContext, ok, orOk, sharedWarnings, warning } from "./context.js";

/** Whether the agent's model calls came through Tiergate, in the one trial that was run. */
export function checkRecorder({ recorder }: Agent): Diagnosis[] {
  if (!recorder) return [];
  const { spend, unreported } = recorder.meter;
  if (spend.requests === 0)
    return sharedWarnings("record", [{ code: "no_calls_seen", level: "warning", data: {} }]);
  const seen = ok("record", `${count(spend.requests, "model call")} of the agent came through Tiergate.`);
  return [
    seen,
    ...sharedWarnings(
      "record",
      applying(unreported > 0 && note("tokens_estimated", { replies: unreported })),
    ),
  ];
}

/** Whether every pinned trial has its recording. */
export async function checkRecordings({ setup, cases }: DoctorContext): Promise<Diagnosis[]> {
  const [folder, file] = [recordingsFolder(setup, undefined), baselineFile(setup, undefined)];
  if (folder === undefined || !existsSync(file)) return [];
  const { header, cases: pinned } = await readBaseline(file);
  const pin = `Run \`${commandsOf(setup).of("pin")}\` on a version of the agent that you trust.`;
  if (!header.recorded) return [warning("recordings", "The baseline was pinned without recordings.", pin)];

  const recordings = new Recordings(folder);
  const trials = cases.flatMap(({ id }) => pinned.get(id)?.trials ?? []);
  let unkept = 0;
  for (const trial of trials) {
    if ((await recordings.read(trial))?.exchanges.some(({ reply }) => !reply)) unkept++;
  }
  const findings = wordNotices(recordings.notices(false), commandsFor()).map((text) =>
    warning("recordings", text, `Restore them from git. Or: ${pin}`),
  );
  if (setup.project.config.agent.record && !header.recorded.keys) {
    findings.push(warning("recordings", "The baseline was pinned without the agent's model calls.", pin));
  }
  if (unkept > 0) {
    const message = `In ${count(unkept, "pinned trial")} the model repeats a secret, so that reply was not kept and is never replayed.`;
    findings.push(
      warning("recordings", message, "Keep secrets out of the prompts and of the tools' results."),
    );
  }
  return orOk(findings, "recordings", `Each of ${count(trials.length, "pinned trial")} has its recording.`);
}
