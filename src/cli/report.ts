import { resolve } from "node:path";
import { DEFAULT_OUT, readRunFolder } from "../store/run-folder.js";
import type { Cli } from "./cli.js";
import { finishRun } from "./record-output.js";

export function defineReport(cli: Cli): void {
  cli
    .command("report", "render a run's comment, page and JUnit file again, without evaluating")
    .argument("[dir]", `the run's folder (default: that of --out, or ${DEFAULT_OUT})`)
    .option("--out <dir>", "where to write them (default: the run's folder)")
    .action(async (given: string | undefined, flags: { out?: string }) => {
      const { writeReports } = await import("../run/publish.js");
      const dir = given ?? flags.out ?? DEFAULT_OUT;
      const out = flags.out ?? dir;
      const record = await readRunFolder(resolve(cli.host.cwd, dir));
      await writeReports(resolve(cli.host.cwd, out), record);
      // Rendering succeeded, whatever the verdict was.
      await finishRun(cli, record, out, 0);
    });
}
