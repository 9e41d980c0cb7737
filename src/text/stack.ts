// Reports cut a long text at its end, and a log is kept from its end. Either can lose what a stack trace is about.

import { cut, tail } from "./safe.js";

const LONGEST_EXCEPTION = 300;
/** An exception that starts within this many characters is in view already. */
const IN_VIEW = 60;

const PYTHON_FRAME = /^\s+File ".*", line \d/;
/** As Node, Java, .NET and others start a stack trace. */
const NAMED = /^(Uncaught |Exception in thread ".{0,80}" )?[\w.$]{0,80}(Error|Exception)\b/;

/** The line of a stack trace that names the exception. Python's follows its frames, and Node's goes before them. */
export function exceptionIn(text: string): string | undefined {
  const lines = text.split(/\r?\n/);
  const lastFrame = lines.findLastIndex((line) => PYTHON_FRAME.test(line));
  const python = lastFrame < 0 ? undefined : lines.slice(lastFrame).find((line) => /^\S/.test(line));
  return python ?? lines.findLast((line) => NAMED.test(line));
}

/** The exception, and then the last `most` characters of the text. */
export function exceptionFirst(text: string, most = text.length): string {
  const [found, end] = [exceptionIn(text), tail(text, most)];
  if (found === undefined) return end;
  const exception = cut(found, LONGEST_EXCEPTION);
  const at = text.length > most ? -1 : text.indexOf(found.slice(0, IN_VIEW));
  return at >= 0 && at <= IN_VIEW ? end : `${exception}\n…\n${end}`;
}
