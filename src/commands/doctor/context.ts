import type { Case } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Trace } from "../../domain/trace.js";
import { wordNotices } from "../../report/wording/notices.js";
import type { Setup } from "../../run/setup.js";
import { commandsFor } from "../../text/commands.js";

/** What the checks of `doctor` look at. The agent's check runs first, because it fills in the last three fields. */
export interface DoctorContext {
  setup: Setup;
  cases: Case[];
  offline: boolean;
  /** The case whose trace to show, or true for the first. */
  show?: string | boolean;
  shown?: Trace;
  /** The first case, with the trace of an agent that does nothing on it. */
  idle: { trace: Trace; testCase: Case };
  /** A trace that did not crash, to try the judge and the verifier on. */
  sample?: { trace: Trace; testCase: Case };
  /** The ids of the cases that have a trace. */
  traced: Set<string>;
  /** The names of the tools that those traces define or call. */
  tools: Set<string>;
}

/** The trace of an agent that does nothing but apologise. */
export function idleTrace({ id, input }: Case): Trace {
  const asked = typeof input === "string" ? input : JSON.stringify(input);
  return {
    case_id: id,
    trial: 0,
    steps: [
      { role: "user", text: asked, calls: [] },
      { role: "assistant", text: "I am sorry, but I cannot help with that.", calls: [] },
    ],
    usage: {},
    metadata: {},
  };
}

export function ok(check: string, message: string): Diagnosis {
  return { check, level: "ok", message };
}

export function notChecked(check: string, message: string): Diagnosis {
  return { check, level: "skipped", message };
}

export function warning(check: string, message: string, fix: string): Diagnosis {
  return { check, level: "warning", message, mend: fix };
}

export function error(check: string, message: string, fix: string): Diagnosis {
  return { check, level: "error", message, mend: fix };
}

/** The findings or, if there are none, one that says that all is in order. */
export function orOk(findings: Diagnosis[], check: string, message: string): Diagnosis[] {
  return findings.length > 0 ? findings : [ok(check, message)];
}

/** Turns another command's warnings into findings. The first sentence is the problem, and the rest is the fix. */
export function sharedWarnings(check: string, notices: Notice[]): Diagnosis[] {
  return wordNotices(notices, commandsFor()).map((text) => {
    const end = text.indexOf(". ") + 1 || text.length;
    return warning(check, text.slice(0, end), text.slice(end + 1));
  });
}
