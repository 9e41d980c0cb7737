import { posix } from "node:path";
import picomatch from "picomatch";
import { compilePattern } from "./pattern.js";

/** The same options that io/globs.ts lists files with, so a glob means the same on disk and in a commit. */
const SYNTAX = { dot: true, posix: true };

/** Whether a path, with forward slashes, matches any of the globs. */
export function pathMatcher(globs: string | string[]): (path: string) => boolean {
  const matches = picomatch([globs].flat().map(withAnyCaseEnding), SYNTAX);
  return (path) => matches(path);
}

/** A glob's ending, as in `*.jsonl` or `*.{yml,yaml}`, matches in either letter case, since systems save files both ways. */
export function withAnyCaseEnding(glob: string): string {
  const anyCase = (letter: string): string => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
  return glob.replace(/(?<=\*[^/.]*)(\.(\w+|\{[\w,.]+\}))+$/, (ending) => ending.replace(/[a-z]/gi, anyCase));
}

export function isGlob(pattern: string): boolean {
  return picomatch.scan(pattern).isGlob;
}

/** Splits `labels/new/*.jsonl` into the base `labels/new` and the glob `*.jsonl`. */
export function splitGlob(pattern: string): { base: string; glob: string } {
  return picomatch.scan(pattern);
}

/** A glob inside a folder. Brackets and stars in the folder's own name stand for themselves. */
export function globInside(folder: string, pattern: string): string {
  return posix.join(folder.replace(/[()[\]{}*?!+@|]/g, "\\$&"), pattern);
}

/**
 * Whether a name that is not a path, such as a tool's, matches a glob. It runs on RE2, because the agent chooses
 * the name, and JavaScript's own engine can take hours on a long one. Throws on a glob that cannot be read.
 */
export function nameMatcher(glob: string): (name: string) => boolean {
  // A brace that is never closed stands for itself.
  const plain = asPlainName(glob).replace(/\{(?![^}]*\})/g, "\\{");
  // Without `debug`, a glob that cannot be read would match nothing, silently.
  const options = { ...SYNTAX, noglobstar: true, literalBrackets: false, fastpaths: false, debug: true };
  const { test } = compilePattern(picomatch.makeRe(plain, options).source);
  return (name) => test(asPlainName(name));
}

/**
 * Characters such as `/`, `.` and `(` mean something in a path's glob and nothing in a name, so they are swapped for
 * private-use ones. The leading `_` keeps picomatch from adding its rules for the start of a path, which RE2 lacks.
 */
function asPlainName(text: string): string {
  return `_${text.replace(/[/.\\()|+@":\0]/g, (special) => String.fromCharCode(0xe000 + special.charCodeAt(0)))}`;
}
