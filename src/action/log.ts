import { type AnnotationProperties, error, info, warning } from "@actions/core";
import type { Mask } from "../text/mask.js";
import { cut, printable, withoutCommands } from "../text/safe.js";

const ANNOTATION_LENGTH = 4000;

/** The only way to the job's log. Whatever goes through it is masked, and is no command to the runner. */
export interface Log {
  info: (text: string) => void;
  warning: (text: string, where?: AnnotationProperties) => void;
  error: (text: string, where?: AnnotationProperties) => void;
}

export function createLog(mask: Mask): Log {
  const inert = (text: string): string => withoutCommands(printable(mask(text)));
  const annotate =
    (write: typeof warning): Log["warning"] =>
    (text, where = {}) =>
      write(cut(inert(text), ANNOTATION_LENGTH), { ...where, title: inert(where.title ?? "Tiergate") });
  return { info: (text) => info(inert(text)), warning: annotate(warning), error: annotate(error) };
}
