import { Option } from "commander";
import type { InitRequest } from "../commands/init/init.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";

export function defineInit(cli: Cli): void {
  cli
    .command("init", "write a config, cases and a workflow, overwriting nothing")
    .option(...CONFIG_FLAG)
    .option("--command <line>", "runs the agent (default: a file such as agent.py, if there is one)")
    .addOption(new Option("--url <url>", "an HTTP endpoint that runs the agent").conflicts("command"))
    .addOption(
      new Option("--module <file>", "a JavaScript module that runs it").conflicts(["command", "url"]),
    )
    .option("--input <text...>", "requests to run the agent on twice, and to draft cases from")
    .option("--traces <glob...>", "recorded traces to draft cases from")
    .option("--case-id <path>", "where those traces have their case's id (default: case_id)")
    .option("--judge <model>", "the judge's model, for L2")
    .action(async (request: InitRequest) => {
      const [{ init }, { renderInit }] = await Promise.all([
        import("../commands/init/init.js"),
        import("../report/onboarding.js"),
      ]);
      const result = await init(request, cli.host);
      cli.finish({ json: result, text: () => renderInit(result, cli.style) });
    });
}
