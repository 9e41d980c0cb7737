import { matchesAny } from "../../text/pattern.js";
import { memoize } from "./memo.js";

/** Whether a tool is among names or globs. The same few tools come up in every trace, so answers are kept. */
export function toolSet(globs: readonly string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = matchesAny(globs);
  return memoize((name) => globs.includes(name) || matches(name));
}
