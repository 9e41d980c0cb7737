import type { Case } from "../../domain/case.js";
import type { Checkup, CheckupData } from "../../domain/checkup.js";
import type { Notice } from "../../domain/notice.js";
import type { Trace } from "../../domain/trace.js";
import type { Setup } from "../../run/setup.js";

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

export function found<Code extends keyof CheckupData>(
  check: string,
  code: Code,
  data: CheckupData[Code],
): Checkup {
  return { check, code, data } as Checkup;
}

/** The findings or, if there are none, the one that says that all is in order. */
export function orElse(findings: Checkup[], inOrder: Checkup): Checkup[] {
  return findings.length > 0 ? findings : [inOrder];
}

/** Notices that other commands give too. `page` is the page of the docs that says more. */
export function fromNotices(check: string, page: string, notices: Notice[]): Checkup[] {
  return notices.map((notice) => found(check, "notice", { notice, page }));
}
