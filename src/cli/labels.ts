import { Option } from "commander";
import type { PromoteRequest } from "../commands/promote/promote.js";
import type { ReviewRequest } from "../commands/review/session.js";
import { loadProject } from "../config/load.js";
import { type Cli, wholeNumber } from "./cli.js";

type ReviewFlags = Omit<ReviewRequest, "run"> & {
  config?: string;
  port?: number;
  open: boolean;
  export?: string;
  import?: string;
  reattach?: true | string[];
};
type PromoteFlags = Omit<PromoteRequest, "runs"> & { config?: string; fineTune?: string };

/** The commands that label traces, and turn the labelled ones into cases. */
export function addLabelCommands(cli: Cli): void {
  cli
    .command("review", "label the traces that a run queued, in a browser or a spreadsheet")
    .argument("[run]", "a run's folder, its zip from CI, or its review.jsonl (default: .tiergate/run)")
    .option("--by <name>", "who gives the labels (default: git's user.name)")
    .option("--blind", "hide the judge's scores on every trace, and not only on every second")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)", wholeNumber)
    .option("--no-open", "print the page's address, and open no browser")
    .addOption(new Option("--export <file>", "write the queue to a CSV file instead").conflicts("port"))
    .addOption(
      new Option("--import <file>", "save the labels in such a file").conflicts(["export", "blind", "port"]),
    )
    .addOption(
      new Option(
        "--reattach [traces...]",
        "tie an earlier release's labels to the recorded traces that they were given on (default: agent.traces)",
      ).conflicts(["export", "import", "blind", "port", "by"]),
    )
    .action((run: string | undefined, flags: ReviewFlags) => runReview(cli, { ...flags, run }));
  const fineTune = new Option("--fine-tune <file>", "write the good traces as chat JSONL instead");
  cli
    .command("promote", "add labelled failures to the regression set, or export good traces")
    .argument("[runs...]", "run folders that hold the traces (default: every run that was reviewed here)")
    .option("--to <file>", "the JSONL file that gets the cases (default: promote.to, or a file of cases)")
    .option("--passed", "also add the traces labelled as passed, expecting the calls that they made")
    .option("--must-pass", "mark the new cases must_pass")
    .addOption(fineTune.conflicts(["to", "passed", "mustPass"]))
    .option("--dry-run", "show what would be written, and write nothing")
    .action((runs: string[], flags: PromoteFlags) => runPromote(cli, { ...flags, runs }));
}

async function runReview(cli: Cli, request: ReviewFlags & ReviewRequest): Promise<void> {
  const { host } = cli;
  const project = await loadProject(request.config, host.cwd);
  const summary = await import("../report/review.js");
  if (request.reattach) {
    const { reattach } = await import("../commands/review/reattach.js");
    const traces = request.reattach === true ? undefined : request.reattach;
    return cli.finish(await reattach(project, traces, host), summary.describeReattached);
  }
  const commands = (await import("../run/setup.js")).commandsOf({ project, host });
  if (request.import !== undefined) {
    const { importSheet } = await import("../commands/review/sheet.js");
    const imported = await importSheet(project, { ...request, file: request.import }, host);
    return cli.finish(imported, () => summary.describeImport(imported, commands));
  }
  const { exportSheet, openInBrowser, review } = await import("../shell/review/review.js");
  if (request.export !== undefined) {
    const exported = await exportSheet(project, { ...request, file: request.export }, host);
    return cli.finish(exported, () => summary.describeExport(exported, commands));
  }
  const result = await review(project, request, host, (url, state) => {
    cli.say(summary.describeOpening(url, state));
    if (request.open) openInBrowser(url, host.env);
  });
  cli.finish(result, () => summary.describeReview(result, commands));
}

async function runPromote(cli: Cli, request: PromoteFlags & PromoteRequest): Promise<void> {
  const project = await loadProject(request.config, cli.host.cwd);
  const { describeFineTuning, describePromotion } = await import("../report/promote.js");
  if (request.fineTune === undefined) {
    const { promote } = await import("../commands/promote/promote.js");
    const commands = (await import("../run/setup.js")).commandsOf({ project, host: cli.host });
    return cli.finish(await promote(project, request, cli.host), (result) =>
      describePromotion(result, commands),
    );
  }
  const { exportFineTuning } = await import("../commands/promote/fine-tune.js");
  const result = await exportFineTuning(project, { ...request, file: request.fineTune }, cli.host);
  // An empty export fails, so that a job which goes on to train does not use an older file.
  cli.finish(result, describeFineTuning, result.exported > 0 ? 0 : 2);
}
