import type { DoctorRequest } from "../commands/doctor/doctor.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";

export function defineDoctor(cli: Cli): void {
  cli
    .command("doctor", "check the set-up, and say how to mend what is broken or weak")
    .option(...CONFIG_FLAG)
    .option("--offline", "run neither the agent, the judge nor the verifier")
    .action(async (request: DoctorRequest) => {
      const [{ doctor }, { renderDoctor }] = await Promise.all([
        import("../commands/doctor/doctor.js"),
        import("../report/onboarding.js"),
      ]);
      const result = await doctor(request, cli.host);
      cli.finish({
        json: result,
        text: () => renderDoctor(result, cli.style),
        exitCode: result.errors > 0 ? 2 : 0,
      });
    });
}
