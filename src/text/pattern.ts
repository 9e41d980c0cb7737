import { RE2JS } from "re2js";

export interface Pattern {
  test: (text: string) => boolean;
}

/**
 * Compiles a user's regular expression, which then matches in linear time and so cannot hang a run. Throws on
 * what RE2 does not have: back-references and look-around.
 */
export function compilePattern(source: string): Pattern {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return { test: (text) => compiled.test(text) };
}

/** Like `compilePattern`, for a function that puts `by` in place of every match. */
export function compileReplacement(source: string, by: string): (text: string) => string {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
  return (text) => (compiled.test(text) ? compiled.matcher(text).replaceAll(by) : text);
}
