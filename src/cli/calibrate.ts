import { InvalidArgumentError } from "commander";
import type { CalibrateRequest } from "../commands/calibrate/calibrate.js";
import type { Window } from "../commands/calibrate/window.js";
import { type Cli, CONFIG_FLAG, shareOfOne } from "./cli.js";
import { exitCodeOf } from "./saving.js";

function windowOf(value: string): Window {
  const [, size, days] = /^([1-9]\d{0,8}) ?(d|days?)?$/i.exec(value.trim()) ?? [];
  if (!size) throw new InvalidArgumentError("Give days, such as 30d, or a number of labels, such as 500.");
  return days ? { days: Number(size) } : { labels: Number(size) };
}

export function defineCalibrate(cli: Cli): void {
  cli
    .command("calibrate", "fit thresholds that keep false passes under a target")
    .argument(
      "[inputs...]",
      "run folders, baselines, labels, or tables of case_id, confidence and pass (default: the baseline, or else .tiergate/reviewed)",
    )
    .option(...CONFIG_FLAG)
    .option(
      "--false-pass <share>",
      "the share of bad traces that may pass (default: as last time, or 0.05)",
      shareOfOne,
    )
    .option(
      "--false-reject <share>",
      "the share of good traces that may be rejected (default: the same)",
      shareOfOne,
    )
    .option("--window <size>", "use only the last days (30d) or the last labels (500)", windowOf)
    .option(
      "--out <file>",
      "where to write (default: the config's calibration, or tiergate.calibration.json)",
    )
    .option("--dry-run", "show the change, and write nothing")
    .option("--force", "replace a calibration even with one that has too few labels")
    .action(async (inputs: string[], options: CalibrateRequest) => {
      const [{ calibrate }, { renderCalibration }] = await Promise.all([
        import("../commands/calibrate/calibrate.js"),
        import("../report/calibration.js"),
      ]);
      const result = await calibrate({ ...options, inputs }, cli.host);
      const exitCode = exitCodeOf(result.saved, options.out !== undefined, cli);
      cli.finish({ json: result, text: () => renderCalibration(result, cli.style), exitCode });
    });
}
