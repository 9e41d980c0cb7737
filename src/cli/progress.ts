import { SingleBar } from "cli-progress";
import type { Progress } from "../domain/run.js";
import { progressLines } from "../report/progress.js";

export interface ProgressDisplay {
  update: (progress: Progress) => void;
  /** Takes the bar off the screen, before anything else is printed. */
  clear: () => void;
}

export function progressDisplay(stream: NodeJS.WritableStream, interactive: boolean): ProgressDisplay {
  if (!interactive) return { update: progressLines((line) => stream.write(`${line}\n`)), clear: () => {} };
  let shown: { bar: SingleBar; phase: string } | undefined;
  const clear = (): void => {
    shown?.bar.stop();
    shown = undefined;
  };
  const update = ({ phase, done, total }: Progress): void => {
    if (shown?.phase !== phase) clear();
    if (!shown) {
      const format = total === undefined ? `${phase}: {value} traces` : `${phase} {bar} {value}/{total}`;
      const look = { format, barsize: 30, barCompleteChar: "█", barIncompleteChar: "░" };
      shown = { phase, bar: new SingleBar({ ...look, stream, clearOnComplete: true, linewrap: true }) };
      shown.bar.start(total ?? Number.MAX_SAFE_INTEGER, done);
    }
    shown.bar.update(done);
  };
  return { update, clear };
}
