import { createContext, Script } from "node:vm";
import { compilePattern, type Pattern } from "../../text/pattern.js";

const TIME_LIMIT_MS = 1000;

/**
 * A pattern inside a JSON Schema. RE2 runs all that it can. Generated schemas also use look-ahead (zod's
 * `email` does), which users cannot rewrite, so those run on JavaScript's engine and throw past a time limit.
 */
export function schemaPattern(source: string): Pattern {
  try {
    return compilePattern(source);
  } catch {
    return timedPattern(source);
  }
}

function timedPattern(source: string): Pattern {
  const context = createContext({ pattern: new RegExp(source, /\\[pP]\{|\\u\{/.test(source) ? "u" : "") });
  const script = new Script("pattern.test(text)");
  return {
    test: (text) => {
      context.text = text;
      try {
        return script.runInContext(context, { timeout: TIME_LIMIT_MS }) === true;
      } catch {
        throw new Error(`the pattern ${source} takes over ${TIME_LIMIT_MS} ms to match`);
      }
    },
  };
}
