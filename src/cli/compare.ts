import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import type { CompareOptions } from "../commands/compare/compare.js";
import { type Cli, shareOfOne, wholeNumber } from "./cli.js";

function alpha(value: string): number {
  const share = shareOfOne(value);
  if (share === 0 || share > 0.5)
    throw new InvalidArgumentError("Give a share over 0 and up to 0.5, such as 0.05.");
  return share;
}

function columns(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",")];
}

export function defineCompare(cli: Cli): void {
  cli
    .command("compare", "gate two tables of results from any harness")
    .argument(
      "<base>",
      "a CSV, JSON or JSONL table: case_id, pass, and optionally trial, scenario and scores",
    )
    .argument("<candidate>", "the same table for the version under test")
    .option("--alpha <share>", "how often an unchanged agent may be blocked (default: 0.05)", alpha)
    .option("--margin <share>", "the drop that a pass must have ruled out (default: 0.1)", shareOfOne)
    .option("--min-drop <share>", "block only a drop that is larger than this (default: 0)", shareOfOne)
    .option("--max-errors <n>", "how many rows may have an empty pass (default: 0)", wholeNumber)
    .option("--fail-on-inconclusive", "exit 1 when a drop of the margin is not ruled out")
    .option("--early-stop", "replay the cases in a seeded order, and stop once a drop is certain")
    .option("--early-pass", "stop early also once a drop is ruled out")
    .option("--seed <n>", "fixes that order (default: 1)", wholeNumber)
    .option("--allow-missing", "report cases that the candidate lacks as removed, not as an error")
    .option("--lower-is-better <columns>", "numeric columns in which a rise is worse, with commas", columns)
    .option("--ignore <columns>", "numeric columns that are not dimensions, with commas", columns)
    .action(async (base: string, candidate: string, options: CompareOptions) => {
      const [{ compareTables }, { renderGate }] = await Promise.all([
        import("../commands/compare/compare.js"),
        import("../report/terminal.js"),
      ]);
      const { cwd } = cli.host;
      const result = await compareTables(resolve(cwd, base), resolve(cwd, candidate), options);
      cli.finish({ json: result, text: () => renderGate(result, cli.style), exitCode: result.exit_code });
    });
}
