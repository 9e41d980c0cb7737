import type { Case } from "../../domain/case.js";
import type { Trace } from "../../domain/trace.js";
import type { Setup } from "../../run/setup.js";

/** What the checks of `doctor` look at. The check of the agent fills in the last three, so it goes first. */
export interface DoctorContext {
  setup: Setup;
  cases: Case[];
  offline: boolean;
  /** A trace that did not crash, to try the judge and the verifier on. */
  sample?: { trace: Trace; testCase: Case };
  /** The names of the tools that the traces define. */
  defined: Set<string>;
  /** The names of the tools that recorded traces call. */
  called: Set<string>;
}

/** What an agent that does nothing would leave: an apology. */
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
