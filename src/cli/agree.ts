import type { AgreeRequest } from "../commands/agree/agree.js";
import { type Cli, CONFIG_FLAG } from "./cli.js";
import { exitCodeOf } from "./saving.js";

export function defineAgree(cli: Cli): void {
  cli
    .command("agree", "measure how well the judge agrees with people, by weighted kappa")
    .argument(
      "[a]",
      "a run's folder, a baseline, labels, or a table of case_id and ratings (default: .tiergate/reviewed)",
    )
    .argument("[b]", "another of those (default: the project's labels)")
    .option(...CONFIG_FLAG)
    .option("--blind", "count only labels given without seeing the judge's scores")
    .option("--record", "take table [a] as the configured judge's ratings, and record its standing")
    .option("--no-record", "leave the judge's standing as it is")
    .option(
      "--out <file>",
      "where to record it (default: the config's agreement, or tiergate.agreement.json)",
    )
    .action(async (a: string | undefined, b: string | undefined, options: Omit<AgreeRequest, "a" | "b">) => {
      const [{ agree }, { renderAgreement }] = await Promise.all([
        import("../commands/agree/agree.js"),
        import("../report/agreement.js"),
      ]);
      const result = await agree({ ...options, a, b }, cli.host);
      const exitCode = exitCodeOf(result.saved, options.out !== undefined || options.record === true, cli);
      cli.finish({ json: result, text: () => renderAgreement(result, cli.style), exitCode });
    });
}
