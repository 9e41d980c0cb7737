import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { InvalidArgumentError, Option } from "commander";
import type { CompareOptions } from "../commands/compare/compare.js";
import type { PinRequest } from "../commands/pin/scope.js";
import { loadProject, type Project } from "../config/load.js";
import { type RunRecord, STAGES, type Stage } from "../domain/run.js";
import type { Host } from "../io/host.js";
import type { RunRequest } from "../run/context.js";
import { partRequest } from "../run/part.js";
import { parseShard } from "../run/shard.js";
import { inRunFolder, showError } from "../shell/folder.js";
import { DEFAULT_OUT, RUN_FILES, readRunFolder, readStoppedRun } from "../store/run-folder.js";
import { commandsFor } from "../text/commands.js";
import { InputError } from "../text/errors.js";
import { printable } from "../text/safe.js";
import { type Cli, oneOrMore, share, wholeNumber } from "./cli.js";

const TRACES_FLAG = ["--traces <glob...>", "recorded traces, in place of the config's agent"] as const;
const BASELINE_FLAG = ["--baseline <file>", "in place of the config's baseline"] as const;
const RECORDINGS_FLAG = ["--recordings <dir>", "in place of the config's folder of recordings"] as const;
const OUT_FLAG = ["--out <dir>", `the run's folder (default: ${DEFAULT_OUT})`] as const;
const TRIALS_FLAG = ["--trials <number>", "runs of the agent on each case", oneOrMore] as const;

type PinFlags = Omit<PinRequest, "add" | "shard"> & {
  config?: string;
  case?: string[];
  shard?: string;
  addTrials?: true | number;
  newCases?: boolean;
  dryRun?: boolean;
};
type PartFlags = { case?: string[]; scenario?: string[]; failed?: boolean };
type RunFlags = Omit<RunRequest, "shard"> & PartFlags & { config?: string; shard?: string; dryRun?: boolean };
type MergeFlags = Pick<RunFlags, "config" | "baseline" | "recordings" | "out">;

/** The commands that pin a baseline, and gate a change against one. */
export function addGatingCommands(cli: Cli): void {
  for (const add of [addPin, addRun, addMerge, addReport, addCompare]) add(cli);
}

function addPin(cli: Cli): void {
  cli
    .command("pin", "run every configured tier on a version that you trust, and write the baseline")
    .option(...TRACES_FLAG)
    .option(...BASELINE_FLAG)
    .option(...TRIALS_FLAG)
    .option("--add-trials [number]", "pool more trials with the pinned ones", oneOrMore)
    .addOption(new Option("--new-cases", "pin only the cases that the baseline lacks").conflicts("addTrials"))
    .option("--case <id...>", "pin these cases again, and run no others")
    .option("--shard <i/n>", "pin one of n shares of the cases, for --merge to unite")
    .option("--out <dir>", "the shard's folder")
    .option("--merge <dir...>", "write the baseline from the shards' folders, without running the agent")
    .option("--resume", "reuse the last pin's traces, even if it had them all")
    .option("--no-resume", "run every trial, even after a pin that did not finish")
    .option(...RECORDINGS_FLAG)
    .option("--replay", "reuse the recorded replies, so that only the trials that changed are pinned anew")
    .option("--accept-drop", "replace the baseline even if the new one is significantly worse")
    .option("--rescore", "evaluate the kept traces again, without running the agent")
    .option("--dry-run", "count the judge's calls and estimate their cost, without making them")
    .action(async ({ config, dryRun, addTrials, newCases, case: cases, shard, ...flags }: PinFlags) => {
      const { executePin, executePinEstimate } = await import("../shell/pin.js");
      const { renderPin } = await import("../report/pin.js");
      const request: PinRequest = {
        ...flags,
        cases,
        shard: shard === undefined ? undefined : parseShard(shard),
        add: addTrials ? "trials" : newCases ? "cases" : undefined,
        trials: typeof addTrials === "number" ? addTrials : flags.trials,
      };
      const project = await loadProject(config, cli.host.cwd);
      if (dryRun) {
        const { renderEstimate } = await import("../report/estimate.js");
        return cli.finish(await executePinEstimate(project, request, cli.host), renderEstimate);
      }
      cli.finish(await executePin(project, request, cli.host), (result, style) =>
        renderPin(result, style, commandsFor(cli.host.invocation)),
      );
    });
}

function addRun(cli: Cli): void {
  cli
    .command("run", "evaluate the agent and compare it with the baseline")
    .option("--stage <stage>", STAGES.join(", "), stageName, "pr")
    .option(...TRACES_FLAG)
    .option(...BASELINE_FLAG)
    .option(...OUT_FLAG)
    .option(...TRIALS_FLAG)
    .option("--case <id...>", "run only these cases, and print their conversations")
    .option("--scenario <name...>", "the same for the cases of these scenarios")
    .option("--failed", "the same for the cases that failed or blocked in the last whole run")
    .option("--shard <i/n>", "evaluate one of n shares of the cases, for `merge` to decide")
    .option("--seed <number>", "fixes every random choice", wholeNumber)
    .option("--resume", "reuse the traces that an interrupted run saved")
    .option(...RECORDINGS_FLAG)
    .option("--no-replay", "ask the agent's model live, whatever was recorded")
    .option("--replay-only", "spend nothing: a call that was not recorded is an error")
    .option("--rules-only", "gate on L1 alone, whatever the stage allows")
    .option("--dry-run", "count the judge's calls and estimate their cost, without making them")
    .action(async ({ config, dryRun, ...flags }: RunFlags) => {
      const { executeEstimate, executeRun } = await import("../shell/run.js");
      const start = async <T>(
        command: (project: Project, request: RunRequest, host: Host) => Promise<T>,
      ): Promise<T> => {
        const request = runRequest(flags);
        return command(await loadProject(config, cli.host.cwd), request, cli.host);
      };
      const folder = { out: flags.out, isPart: Boolean(flags.case || flags.scenario || flags.failed) };
      if (!dryRun)
        return finishRun(cli, await inRunFolder(cli.host, folder, () => start(executeRun)), flags.out);
      const { renderEstimate } = await import("../report/estimate.js");
      cli.finish(await start(executeEstimate), renderEstimate);
    });
}

function runRequest({ shard, case: cases, scenario: scenarios, failed, ...flags }: RunFlags): RunRequest {
  return {
    ...flags,
    shard: shard === undefined ? undefined : parseShard(shard),
    part: partRequest({ cases, scenarios, failed }),
  };
}

function addMerge(cli: Cli): void {
  cli
    .command("merge", "give one verdict from the shards of a run")
    .argument("<folders...>", "the shards' folders, or a folder that holds them")
    .option(...BASELINE_FLAG)
    .option(...OUT_FLAG)
    .option(...RECORDINGS_FLAG)
    .action(async (folders: string[], { config, baseline, recordings, out }: MergeFlags) => {
      const { executeMerge } = await import("../shell/run.js");
      const record = await inRunFolder(cli.host, { out, merges: true }, async () =>
        executeMerge(
          await loadProject(config, cli.host.cwd),
          folders,
          { baseline, recordings, out },
          cli.host,
        ),
      );
      await finishRun(cli, record, out);
    });
}

function addReport(cli: Cli): void {
  cli
    .bareCommand("report", "render a run's comment, page and JUnit file again, without evaluating")
    .argument("[dir]", `the run's folder (default: that of --out, or ${DEFAULT_OUT})`)
    .option("--out <dir>", "where to write them (default: the run's folder)")
    .action(async (given: string | undefined, flags: { out?: string }) => {
      const { writeErrorReports, writeReports } = await import("../shell/publish.js");
      const dir = given ?? flags.out ?? DEFAULT_OUT;
      const out = flags.out ?? dir;
      const stopped = await readStoppedRun(resolve(cli.host.cwd, dir));
      if (stopped) {
        await writeErrorReports(resolve(cli.host.cwd, out), stopped);
        return cli.finish(
          stopped,
          ({ error }) => `Error: the last run stopped, and nothing was evaluated.\n${printable(error)}`,
        );
      }
      const record = await readRunFolder(resolve(cli.host.cwd, dir));
      await writeReports(resolve(cli.host.cwd, out), record);
      // Rendering succeeded, whatever the verdict was.
      await finishRun(cli, record, out, 0);
    });
}

function addCompare(cli: Cli): void {
  cli
    .bareCommand("compare", "gate two runs, or two sets of results from any harness")
    .argument("<base>", "a run's folder, results of promptfoo or Inspect, or a table with case_id and pass")
    .argument("<candidate>", "the same for the version under test")
    .option("--alpha <share>", "how often an unchanged agent may be blocked (default: 0.05)", alpha)
    .option("--margin <share>", "the drop that a pass must have ruled out (default: 0.1)", share)
    .option("--min-drop <share>", "block only a drop that is larger than this (default: 0)", share)
    .option("--max-errors <n>", "how many rows may have an empty pass (default: 0)", wholeNumber)
    .option("--fail-on-inconclusive", "exit 1 when a drop of the margin is not ruled out")
    .option("--early-stop", "replay the cases in a seeded order, and stop once a drop is certain")
    // Removed. It is still read, so that its error can give the upgrade step.
    .addOption(new Option("--early-pass").hideHelp())
    .option("--seed <n>", "fixes that order (default: 1)", wholeNumber)
    .option("--allow-missing", "report cases that the candidate lacks as removed, not as an error")
    .option("--lower-is-better <columns>", "numeric columns in which a rise is worse, with commas", columns)
    .option("--ignore <columns>", "numeric columns that are not dimensions, with commas", columns)
    .action(async (base: string, candidate: string, options: CompareOptions) => {
      const { compareResults } = await import("../shell/compare.js");
      const { renderGate } = await import("../report/terminal.js");
      const { cwd } = cli.host;
      const result = await compareResults(resolve(cwd, base), resolve(cwd, candidate), options);
      cli.finish(result, renderGate, result.exit_code);
    });
}

/** A mistyped flag stops a run too, so the folder that the command line names must not go on saying "passed". */
export async function showFlagError({ host }: Cli, args: string[], { message }: Error): Promise<void> {
  const [command] = args;
  if ((command !== "run" && command !== "merge") || args.includes("--dry-run")) return;
  const { out } = parseArgs({ args, strict: false, options: { out: { type: "string" } } }).values;
  const isPart = args.some((word) => /^--(case|scenario|failed)(=|$)/.test(word));
  const error = new InputError(
    message.replace(/^error: /, ""),
    ({ of }) => `See \`${of(command, "--help")}\`.`,
  );
  await showError(
    host,
    { out: typeof out === "string" ? out : undefined, merges: command === "merge", isPart },
    error,
  );
}

/** Prints a run's result, and where its report is. */
async function finishRun(cli: Cli, record: RunRecord, out = DEFAULT_OUT, exitCode?: number): Promise<void> {
  const { renderTerminal } = await import("../report/terminal.js");
  const render = record.result.part ? (await import("../report/part.js")).renderPart : renderTerminal;
  cli.finish(
    record.result,
    (_, style) => `${render(record, style).trimEnd()}\n\nReport: ${join(out, RUN_FILES.report)}`,
    exitCode ?? record.result.exit_code,
  );
}

function stageName(value: string): Stage {
  const stage = STAGES.find((name) => name === value.toLowerCase());
  if (!stage) throw new InvalidArgumentError(`The stages are ${STAGES.join(", ")}.`);
  return stage;
}

function alpha(value: string): number {
  const number = share(value);
  if (number > 0 && number <= 0.5) return number;
  throw new InvalidArgumentError("Give a share over 0 and up to 0.5, such as 0.05.");
}

function columns(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",")];
}
