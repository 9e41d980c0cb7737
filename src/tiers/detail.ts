import { cut } from "../text/cut.js";
import { oneLine } from "../text/inert.js";
import type { Mask } from "../text/mask.js";

const LONGEST_DETAIL = 700;

/** A text as a signal's `detail`: masked, on one line, and short enough to keep for every trace of a run. */
export function asDetail(text: string, mask: Mask): string {
  return cut(oneLine(mask(text)), LONGEST_DETAIL);
}
