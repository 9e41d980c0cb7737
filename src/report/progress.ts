import type { Progress } from "../domain/run.js";

const STREAMED_STEP = 5000;

/** Progress for a log: a line at each quarter of a phase, or every so many traces where the total is unknown. */
export function progressLines(write: (line: string) => void): (progress: Progress) => void {
  return ({ phase, done, total }) => {
    const step = total === undefined ? STREAMED_STEP : Math.ceil(total / 4);
    if (done === 0 || (done % step !== 0 && done !== total)) return;
    write(total === undefined ? `${phase}: ${done} traces` : `${phase}: ${done} of ${total}`);
  };
}
