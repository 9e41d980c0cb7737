import { Option } from "commander";
import type { DoctorRequest } from "../commands/doctor/doctor.js";
import type { InitRequest } from "../commands/init/init.js";
import type { Cli } from "./cli.js";

/** The commands that set a project up. */
export function addSetupCommands(cli: Cli): void {
  cli
    .command("init", "write a config, cases and a workflow, overwriting nothing")
    .option("--command <line>", "runs the agent (default: a file such as agent.py, if there is one)")
    .addOption(new Option("--url <url>", "an HTTP endpoint that runs the agent").conflicts("command"))
    .addOption(
      new Option("--module <file>", "a JavaScript module that runs it").conflicts(["command", "url"]),
    )
    .option("--input <text...>", "requests to run the agent on twice, and to draft cases from")
    .option("--traces <glob...>", "recorded traces to draft cases from")
    .option("--from <file...>", "tests of promptfoo, DeepEval or ADK to turn into cases")
    .option("--case-id <path>", "where those traces have their case's id (default: case_id)")
    .option("--records <path>", "the key under which those files list their records")
    .option("--judge <model>", "the judge's model, for L2")
    .action(async (request: InitRequest) => {
      const { executeInit } = await import("../shell/setup.js");
      const { renderInit } = await import("../report/onboarding.js");
      cli.finish(await executeInit(request, cli.host), renderInit);
    });
  cli
    .command("doctor", "check the set-up, and say how to fix what is broken or weak")
    .option("--offline", "run neither the agent, the judge nor the verifier")
    .option("--show [case]", "also show one trace as it was read (default: the first)")
    .action(async (request: DoctorRequest) => {
      const { executeDoctor } = await import("../shell/setup.js");
      const { renderDoctor } = await import("../report/onboarding.js");
      const result = await executeDoctor(request, cli.host);
      cli.finish(result, renderDoctor, result.errors > 0 ? 2 : 0);
    });
}
