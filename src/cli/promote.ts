import { Option } from "commander";
import type { PromoteRequest } from "../commands/promote/promote.js";
import { describeFineTuning, describePromotion } from "../commands/promote/summary.js";
import { loadProject } from "../config/load.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";

interface Flags extends Omit<PromoteRequest, "runs"> {
  config?: string;
  fineTune?: string;
}

export function definePromote(cli: Cli): void {
  const fineTune = new Option("--fine-tune <file>", "write the good traces as chat JSONL instead");
  cli
    .command("promote", "add labelled failures to the regression set, or export good traces")
    .argument("[runs...]", "run folders that hold the traces (default: every run that was reviewed here)")
    .option(...CONFIG_FLAG)
    .option("--to <file>", "the JSONL file that gets the cases (default: promote.to, or a file of cases)")
    .option("--passed", "also add the traces labelled as passed, expecting the calls that they made")
    .option("--must-pass", "mark the new cases must_pass")
    .addOption(fineTune.conflicts(["to", "passed", "mustPass"]))
    .option("--dry-run", "show what would be written, and write nothing")
    .action(async (runs: string[], flags: Flags) => {
      const project = await loadProject(flags.config, cli.host.cwd);
      if (flags.fineTune === undefined) {
        const { promote } = await import("../commands/promote/promote.js");
        const result = await promote(project, { ...flags, runs }, cli.host);
        return cli.finish({ json: result, text: () => describePromotion(result) });
      }
      const { exportFineTuning } = await import("../commands/promote/fine-tune.js");
      const result = await exportFineTuning(project, { ...flags, runs, file: flags.fineTune }, cli.host);
      // A job that goes on to train must not take an earlier export for this one.
      cli.finish({
        json: result,
        text: () => describeFineTuning(result),
        exitCode: result.exported > 0 ? 0 : 2,
      });
    });
}
