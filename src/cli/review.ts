import { Option } from "commander";
import type { ReviewRequest } from "../commands/review/review.js";
import {
  describeExport,
  describeImport,
  describeOpening,
  describeReview,
} from "../commands/review/summary.js";
import { loadProject } from "../config/load.js";
import { type Cli, CONFIG_FLAG, wholeNumber } from "./cli.js";

interface Flags extends Omit<ReviewRequest, "run"> {
  config?: string;
  open: boolean;
  export?: string;
  import?: string;
}

export function defineReview(cli: Cli): void {
  cli
    .command("review", "label the traces that a run queued, in a browser or a spreadsheet")
    .argument("[run]", "a run's folder, or its review.jsonl (default: .tiergate/run)")
    .option(...CONFIG_FLAG)
    .option("--by <name>", "who gives the labels (default: git's user.name)")
    .option("--blind", "hide the judge's scores, for measuring agreement")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)", wholeNumber)
    .option("--no-open", "print the page's address, and open no browser")
    .addOption(new Option("--export <file>", "write the queue to a CSV file instead").conflicts("port"))
    .addOption(
      new Option("--import <file>", "save the labels in such a file").conflicts(["export", "blind", "port"]),
    )
    .action(async (run: string | undefined, flags: Flags) => {
      const { host } = cli;
      const project = await loadProject(flags.config, host.cwd);
      const request = { ...flags, run };
      if (flags.export !== undefined) {
        const { exportSheet } = await import("../commands/review/sheet-out.js");
        const result = await exportSheet(project, { ...request, file: flags.export }, host);
        return cli.finish({ json: result, text: () => describeExport(result) });
      }
      if (flags.import !== undefined) {
        const { importSheet } = await import("../commands/review/sheet-in.js");
        const result = await importSheet(project, { ...request, file: flags.import }, host);
        return cli.finish({ json: result, text: () => describeImport(result) });
      }
      const [{ review }, { openInBrowser }] = await Promise.all([
        import("../commands/review/review.js"),
        import("../commands/review/browser.js"),
      ]);
      const result = await review(project, request, host, (url, state) => {
        cli.say(describeOpening(url, state));
        if (flags.open) openInBrowser(url, host.env);
      });
      cli.finish({ json: result, text: () => describeReview(result) });
    });
}
