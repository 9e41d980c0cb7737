import { Option } from "commander";
import type { PinRequest } from "../commands/pin/pin.js";
import { loadProject } from "../config/load.js";
import { type Cli, CONFIG_FLAG, countOfOneOrMore } from "./cli.js";
import { BASELINE_FLAG, TRACES_FLAG, TRIALS_FLAG } from "./record-output.js";

interface Flags extends Pick<PinRequest, "traces" | "baseline" | "trials" | "resume"> {
  config?: string;
  addTrials?: true | number;
  newCases?: boolean;
}

export function definePin(cli: Cli): void {
  cli
    .command("pin", "run every configured tier on a version that you trust, and write the baseline")
    .option(...CONFIG_FLAG)
    .option(...TRACES_FLAG)
    .option(...BASELINE_FLAG)
    .option(...TRIALS_FLAG, countOfOneOrMore)
    .option("--add-trials [number]", "pool more trials with the pinned ones", countOfOneOrMore)
    .addOption(new Option("--new-cases", "pin only the cases that the baseline lacks").conflicts("addTrials"))
    .option("--resume", "reuse the traces that an interrupted pin saved")
    .action(async ({ config, addTrials, newCases, ...flags }: Flags) => {
      const [{ executePin }, { renderPin }] = await Promise.all([
        import("../commands/pin/pin.js"),
        import("../report/pin.js"),
      ]);
      const request: PinRequest = {
        ...flags,
        add: addTrials ? "trials" : newCases ? "cases" : undefined,
        trials: typeof addTrials === "number" ? addTrials : flags.trials,
      };
      const result = await executePin(await loadProject(config, cli.host.cwd), request, cli.host);
      cli.finish({ json: result, text: () => renderPin(result, cli.style) });
    });
}
