import { InputError } from "../../text/errors.js";
import { memoize } from "../../text/keys.js";
import { compilePattern, type Pattern } from "../../text/pattern.js";

const PIECE = /\{([^{}]*,[^{}]*)\}|\[([!^]?)([\w-]+)\]|[$()*+.?[\\\]^{|}]/g;
const WILDCARDS: Record<string, string> = { "*": ".*", "?": "." };

/** Whether a tool is among names or globs. The same few tools come up in every trace, so answers are kept. */
export function toolSet(globs: readonly string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.filter((glob) => /[*?{[]/.test(glob)).map(compileGlob);
  return memoize((name) => globs.includes(name) || patterns.some(({ test }) => test(name)));
}

/** On RE2, since the agent picks the name, and a glob library's expression backtracks for hours on a long one. */
const compileGlob = memoize((glob: string): Pattern => {
  try {
    return compilePattern(`(?s)^${sourceOf(glob)}$`);
  } catch {
    throw new InputError(`The glob of tools "${glob}" cannot be read.`, "Write each range like [a-z].");
  }
});

function sourceOf(glob: string): string {
  return glob.replace(PIECE, (piece, choices?: string, negated?: string, characters?: string) => {
    if (choices) return `(?:${choices.split(",").map(sourceOf).join("|")})`;
    if (characters) return `[${negated && "^"}${characters}]`;
    return WILDCARDS[piece] ?? `\\${piece}`;
  });
}
