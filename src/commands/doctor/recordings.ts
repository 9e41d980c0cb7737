import { existsSync } from "node:fs";
import type { Agent } from "../../agent/agent.js";
import type { Checkup } from "../../domain/checkup.js";
import { warning } from "../../domain/notice.js";
import { baselineFile, recordingsFolder } from "../../run/pinned.js";
import { readBaseline } from "../../store/baseline.js";
import { Recordings } from "../../store/recordings.js";
import { type DoctorContext, found, fromNotices, orElse } from "./context.js";

/** Whether the agent's model calls came through Tiergate, in the one trial that was run. */
export function checkRecorder({ recorder }: Agent): Checkup[] {
  if (!recorder) return [];
  const calls = recorder.meter.spend.requests;
  if (calls === 0)
    return fromNotices("record", "replay", [warning("no_calls_seen", {}), ...recorder.notices()]);
  return [found("record", "calls_seen", { calls }), ...fromNotices("record", "replay", recorder.notices())];
}

/** Whether every pinned trial has its recording. */
export async function checkRecordings({ setup, cases }: DoctorContext): Promise<Checkup[]> {
  const [folder, file] = [recordingsFolder(setup, undefined), baselineFile(setup, undefined)];
  if (folder === undefined || !existsSync(file)) return [];
  const { header, cases: pinned } = await readBaseline(file);
  if (!header.recorded) return [found("recordings", "pinned_without", { lacks: "recordings" })];

  const recordings = new Recordings(folder);
  const trials = cases.flatMap(({ id }) => pinned.get(id)?.trials ?? []);
  let lacking = 0;
  for (const trial of trials) {
    if ((await recordings.read(trial))?.exchanges.some(({ reply }) => !reply)) lacking++;
  }
  const findings = recordings
    .notices(false)
    .map((notice) => found("recordings", "recordings_lost", { notice }));
  if (setup.project.config.agent.record && !header.recorded.keys)
    findings.push(found("recordings", "pinned_without", { lacks: "calls" }));
  if (lacking > 0) findings.push(found("recordings", "replies_not_stored", { trials: lacking }));
  return orElse(findings, found("recordings", "all_recorded", { trials: trials.length }));
}
