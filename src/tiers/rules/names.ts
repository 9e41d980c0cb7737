import { InputError } from "../../text/errors.js";
import { nameMatcher } from "../../text/glob.js";
import { memoize } from "../../text/keys.js";

/** Whether a tool is among names or globs. The same few tools come up in every trace, so answers are kept. */
export function toolSet(globs: readonly string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = globs.filter((glob) => /[*?{[]/.test(glob)).map(compileGlob);
  return memoize((name) => globs.includes(name) || matchers.some((matches) => matches(name)));
}

const compileGlob = memoize((glob: string) => {
  try {
    return nameMatcher(glob);
  } catch {
    throw new InputError(`The glob of tools "${glob}" cannot be read.`, "Write each range like [a-z].");
  }
});
