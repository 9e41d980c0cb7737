import type { Mask } from "../text/mask.js";
import { head, oneLine, tail } from "../text/safe.js";

const KEPT_AT_EACH_END = 400;

/**
 * A text as a signal's `detail`: masked, on one line, and short enough to keep for every trace of a run. The
 * middle is what goes, since a stack trace names its error at one end or the other.
 */
export function asDetail(text: string, mask: Mask): string {
  const line = oneLine(mask(text));
  if (line.length <= 2 * KEPT_AT_EACH_END) return line;
  // Joining copies the two ends. Concatenated slices would keep the whole text in memory.
  return [head(line, KEPT_AT_EACH_END), tail(line, KEPT_AT_EACH_END)].join(" … ");
}
