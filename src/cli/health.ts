import type { HealthRequest } from "../commands/health/health.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";

export function defineHealth(cli: Cli): void {
  cli
    .command("health", "find faults in the rubric from the judge's ratings, and suggest weights")
    .argument(
      "[inputs...]",
      "run folders, baselines, labels, or tables of ratings (default: the baseline, or else .tiergate/reviewed)",
    )
    .option(...CONFIG_FLAG)
    .option("--pairs <file>", "suggest weights from a table of choices: more, less and, optionally, times")
    .action(async (inputs: string[], options: HealthRequest) => {
      const [{ health }, { renderHealth }] = await Promise.all([
        import("../commands/health/health.js"),
        import("../report/health.js"),
      ]);
      const result = await health({ ...options, inputs }, cli.host);
      cli.finish({ json: result, text: () => renderHealth(result, cli.style) });
    });
}
