import { isDeepStrictEqual } from "node:util";
import type { Restart } from "../../domain/gate.js";
import type { Day } from "../../gate/input.js";
import type { HistoryLine } from "../../store/history.js";

/** What two runs must share to be compared. A rate from another judge or bar is another quantity. */
const YARDSTICKS: Record<string, (line: HistoryLine) => unknown> = {
  "the config file": ({ config }) => config,
  "the tiers": ({ tiers }) => tiers,
  "the judge or its rubric": ({ judge_fingerprint }) => judge_fingerprint,
  "whether the judge is advisory": ({ judge_advisory }) => judge_advisory,
  "the checks": ({ checks_fingerprint }) => checks_fingerprint,
  "the thresholds": ({ thresholds }) => thresholds,
};

function changesBetween(a: HistoryLine, b: HistoryLine): string[] {
  return Object.entries(YARDSTICKS).flatMap(([name, of]) => (isDeepStrictEqual(of(a), of(b)) ? [] : name));
}

/** The patrol runs that were measured as `today` is. */
export function daysLike(today: HistoryLine, lines: HistoryLine[]): Day[] {
  return lines.flatMap((line) =>
    line.patrol && changesBetween(line, today).length === 0
      ? [{ ...line.patrol, verdict: line.verdict }]
      : [],
  );
}

/** Why the other patrol runs do not count: what changed since the latest. Another config's come last as a cause. */
export function restartOf(today: HistoryLine, lines: HistoryLine[]): Restart | undefined {
  const unlike = lines.filter((line) => line.patrol && changesBetween(line, today).length > 0);
  const own = unlike.filter(({ config }) => config === today.config);
  const runs = own.length > 0 ? own : unlike;
  const last = runs.at(-1);
  return last && { runs: runs.length, changed: changesBetween(last, today) };
}
