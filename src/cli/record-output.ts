import { join } from "node:path";
import type { RunRecord } from "../domain/run.js";
import { DEFAULT_OUT, RUN_FILES } from "../store/run-folder.js";
import type { Cli } from "./cli.js";

export const TRACES_FLAG = ["--traces <glob...>", "recorded traces, in place of the config's agent"] as const;
export const BASELINE_FLAG = ["--baseline <file>", "in place of the config's baseline"] as const;
export const OUT_FLAG = ["--out <dir>", `the run's folder (default: ${DEFAULT_OUT})`] as const;
export const TRIALS_FLAG = ["--trials <number>", "runs of the agent on each case"] as const;

/** Prints a run's record, and where its report is. */
export async function finishRun(
  cli: Cli,
  record: RunRecord,
  out = DEFAULT_OUT,
  exitCode?: number,
): Promise<void> {
  const { renderTerminal } = await import("../report/terminal.js");
  cli.finish({
    json: record.result,
    text: () => `${renderTerminal(record, cli.style).trimEnd()}\n\nReport: ${join(out, RUN_FILES.report)}`,
    exitCode: exitCode ?? record.result.exit_code,
  });
}
