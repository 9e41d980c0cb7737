import { loadProject } from "../config/load.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";
import { BASELINE_FLAG, finishRun, OUT_FLAG } from "./record-output.js";

export function defineMerge(cli: Cli): void {
  cli
    .command("merge", "give one verdict from the shards of a run")
    .argument("<folders...>", "the shards' folders, or a folder that holds them")
    .option(...CONFIG_FLAG)
    .option(...BASELINE_FLAG)
    .option(...OUT_FLAG)
    .action(
      async (
        folders: string[],
        { config, baseline, out }: { config?: string; baseline?: string; out?: string },
      ) => {
        const { mergeShards } = await import("../commands/merge.js");
        const project = await loadProject(config, cli.host.cwd);
        await finishRun(cli, await mergeShards(project, folders, { baseline, out }, cli.host), out);
      },
    );
}
