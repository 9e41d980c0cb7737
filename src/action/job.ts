import { type AnnotationProperties, error, info, warning } from "@actions/core";
import type { RunRecord } from "../domain/run.js";
import type { Host } from "../io/host.js";
import type { Mask } from "../text/mask.js";
import { cut, printable, withoutCommands } from "../text/safe.js";
import type { Event } from "./event.js";
import type { GitHubApi } from "./github.js";
import type { Checkout } from "./repository/checkout.js";

/** What the parts of the Action share. All of it is known before the config is read. */
export interface Job {
  event: Event;
  checkout: Checkout;
  api: GitHubApi;
  host: Host;
  log: Log;
}

/** The only way to write to the job's log. It masks secrets, and keeps the runner from reading text as a command. */
export interface Log {
  info: (text: string) => void;
  warning: (text: string, where?: AnnotationProperties) => void;
  error: (text: string, where?: AnnotationProperties) => void;
}

const ANNOTATION_LENGTH = 4000;

export function createLog(mask: Mask): Log {
  const inert = (text: string): string => withoutCommands(printable(mask(text)));
  const annotate =
    (write: typeof warning): Log["warning"] =>
    (text, where = {}) =>
      write(cut(inert(text), ANNOTATION_LENGTH), { ...where, title: inert(where.title ?? "Tiergate") });
  return { info: (text) => info(inert(text)), warning: annotate(warning), error: annotate(error) };
}

/** How the step ended. */
export type Outcome =
  | { kind: "evaluated"; record: RunRecord; folder: string }
  | { kind: "not_evaluated"; why: string }
  | { kind: "failed"; error: unknown };

/** The exit code of an outcome that is `failed`. */
export const FAILED = 2;
