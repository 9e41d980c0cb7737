import { InvalidArgumentError } from "commander";
import { loadProject } from "../config/load.js";
import { STAGES, type Stage } from "../domain/run.js";
import type { RunRequest } from "../run/request.js";
import { parseShard } from "../run/shard.js";
import { type Cli, CONFIG_FLAG, countOfOneOrMore, wholeNumber } from "./cli.js";
import { BASELINE_FLAG, finishRun, OUT_FLAG, TRACES_FLAG, TRIALS_FLAG } from "./record-output.js";

interface Flags
  extends Pick<RunRequest, "stage" | "traces" | "out" | "seed" | "trials" | "resume" | "rulesOnly"> {
  config?: string;
  baseline?: string;
  shard?: string;
  dryRun?: boolean;
}

function stageNamed(value: string): Stage {
  const stage = STAGES.find((name) => name === value.toLowerCase());
  if (!stage) throw new InvalidArgumentError(`The stages are ${STAGES.join(", ")}.`);
  return stage;
}

function requestOf({ config: _config, dryRun: _dryRun, shard, ...flags }: Flags): RunRequest {
  const { traces, baseline, trials, rulesOnly } = flags;
  return {
    ...flags,
    shard: shard === undefined ? undefined : parseShard(shard),
    flags: [
      ...(traces ? ["--traces", ...traces] : []),
      ...(baseline ? ["--baseline", baseline] : []),
      ...(trials ? ["--trials", String(trials)] : []),
      ...(shard ? ["--shard", shard] : []),
      ...(rulesOnly ? ["--rules-only"] : []),
    ],
  };
}

export function defineRun(cli: Cli): void {
  cli
    .command("run", "evaluate the agent and compare it with the baseline")
    .option(...CONFIG_FLAG)
    .option("--stage <stage>", STAGES.join(", "), stageNamed, "pr")
    .option(...TRACES_FLAG)
    .option(...BASELINE_FLAG)
    .option(...OUT_FLAG)
    .option(...TRIALS_FLAG, countOfOneOrMore)
    .option("--shard <i/n>", "evaluate one part of the cases, for `merge` to decide")
    .option("--seed <number>", "fixes every random choice", wholeNumber)
    .option("--resume", "reuse the traces that an interrupted run saved")
    .option("--rules-only", "gate on L1 alone, whatever the stage allows")
    .option("--dry-run", "count the judge's calls and estimate their cost, without making them")
    .action(async (flags: Flags) => {
      const request = requestOf(flags);
      const project = await loadProject(flags.config, cli.host.cwd);
      if (!flags.dryRun) {
        const { executeRun } = await import("../run/run.js");
        return finishRun(cli, await executeRun(project, request, cli.host), flags.out);
      }
      const [{ estimateRun }, { renderEstimate }] = await Promise.all([
        import("../commands/run.js"),
        import("../report/estimate.js"),
      ]);
      const estimate = await estimateRun(project, request, cli.host);
      cli.finish({ json: estimate, text: () => renderEstimate(estimate, cli.style) });
    });
}
