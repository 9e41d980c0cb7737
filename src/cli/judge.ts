import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import type { AgreeRequest } from "../commands/agree/agree.js";
import type { CalibrateRequest } from "../commands/calibrate/calibrate.js";
import type { LabelWindow } from "../commands/calibrate/inputs.js";
import type { HealthRequest } from "../commands/health/health.js";
import type { SavedFile } from "../domain/agree.js";
import { commandsFor } from "../text/commands.js";
import { type Cli, share } from "./cli.js";

/** The commands that measure the judge and its rubric. */
export function addJudgeCommands(cli: Cli): void {
  cli
    .command("calibrate", "fit thresholds that keep false passes under a target")
    .argument(
      "[inputs...]",
      "run folders, baselines, labels, or tables of case_id, confidence and pass (default: the baseline, or else .tiergate/reviewed)",
    )
    .option(
      "--false-pass <share>",
      "the share of bad traces that may pass (default: as last time, or 0.05)",
      share,
    )
    .option(
      "--false-reject <share>",
      "the share of good traces that may be rejected (default: the same)",
      share,
    )
    .option("--window <size>", "use only the last days (30d) or the last labels (500)", windowSize)
    .option(
      "--out <file>",
      "where to write (default: the config's calibration, or tiergate.calibration.json)",
    )
    .option("--dry-run", "show the change, and write nothing")
    .option("--force", "replace a calibration even with one that has too few labels")
    .action(async (inputs: string[], options: CalibrateRequest) => {
      const { executeCalibrate } = await import("../shell/judge.js");
      const { renderCalibration } = await import("../report/calibration.js");
      const result = await executeCalibrate({ ...options, inputs }, cli.host);
      cli.finish(result, renderCalibration, checkSaved(cli, result.saved, options.out !== undefined));
    });
  cli
    .command("agree", "measure how well the judge agrees with people, by weighted kappa")
    .argument(
      "[a]",
      "a run's folder, a baseline, labels, or a table of case_id and ratings (default: the judge's ratings of the labelled traces)",
    )
    .argument("[b]", "another of those (default: the project's labels)")
    .option("--blind", "count only labels given without seeing the judge's scores")
    .option("--record", "take table [a] as the configured judge's ratings, and record its standing")
    .option("--no-record", "leave the judge's standing as it is")
    .option(
      "--out <file>",
      "where to record it (default: the config's agreement, or tiergate.agreement.json)",
    )
    .action(async (a: string | undefined, b: string | undefined, options: Omit<AgreeRequest, "a" | "b">) => {
      const { executeAgree } = await import("../shell/judge.js");
      const { renderAgreement } = await import("../report/agreement.js");
      const result = await executeAgree({ ...options, a, b }, cli.host);
      const wasAskedFor = options.out !== undefined || options.record === true;
      cli.finish(result, renderAgreement, checkSaved(cli, result.saved, wasAskedFor));
    });
  cli
    .command("health", "find faults in the rubric from the judge's ratings, and suggest weights")
    .argument(
      "[inputs...]",
      "run folders, baselines, labels, or tables of ratings (default: the baseline, or else .tiergate/reviewed)",
    )
    .option("--pairs <file>", "suggest weights from a table of choices: more, less and, optionally, times")
    .action(async (inputs: string[], options: HealthRequest) => {
      const { health } = await import("../commands/health/health.js");
      const { renderHealth, wordHealth } = await import("../report/health.js");
      const commands = commandsFor(cli.host.invocation);
      const found = await health({ ...options, inputs }, cli.host);
      cli.finish(wordHealth(found, commands), (result, style) => renderHealth(result, style, commands));
    });
}

/**
 * Tells the user if a command's file was not written, and returns the exit code. It is an error if they asked for the
 * file, or if an older one stays in use. Otherwise the printed result may be all that they wanted.
 */
function checkSaved(cli: Cli, saved: SavedFile | null, wasAskedFor: boolean): number {
  if (saved?.state !== "failed") return 0;
  const matters = wasAskedFor || existsSync(resolve(cli.host.cwd, saved.file));
  cli.say(`${matters ? "Error" : "Warning"}: ${saved.file} was not written. ${saved.why}`);
  return matters ? 2 : 0;
}

function windowSize(value: string): LabelWindow {
  const [, size, days] = /^([1-9]\d{0,8}) ?(d|days?)?$/i.exec(value.trim()) ?? [];
  if (!size) throw new InvalidArgumentError("Give days, such as 30d, or a number of labels, such as 500.");
  return days ? { days: Number(size) } : { labels: Number(size) };
}
