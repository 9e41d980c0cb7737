import type { Fact } from "../../domain/case.js";

/**
 * What a check gets. A command gets the same, as JSON on standard input. `Item` is the type of the case's facts:
 * give `Fact` where cases use `word`, `any` or `pattern`.
 */
export interface CheckInput<Item extends Fact = string> {
  /** The case as it is written, with its `expect` and any fields of your own. */
  case: {
    id: string;
    input: unknown;
    scenario?: string;
    must_pass: boolean;
    expect: {
      calls?: { name: string; args?: Record<string, unknown> }[];
      contains?: Item[];
      answer?: string;
      state?: Record<string, unknown>;
      criteria?: string[];
    };
    [field: string]: unknown;
  };
  /** The trace with OpenAI chat messages, whatever format it was recorded in. Only L3 gets `outcome`. */
  trace: {
    case_id: string;
    trial: number;
    messages: Record<string, unknown>[];
    outcome?: boolean;
    [field: string]: unknown;
  };
  /** The last thing that the agent said, or "". Reasoning is left out, unless the check's own file names its tag. */
  answer: string;
  /** Every tool call, in order, with its arguments parsed. */
  calls: { name: string; args: unknown; result?: string; failed: boolean; agent?: string }[];
  /** The trace's `state`, if it has one. */
  state?: Record<string, unknown>;
}

export interface CheckFinding {
  pass: boolean;
  /** From 0 to 1. Without it, 1 for a pass and 0 for a failure. */
  score?: number;
  /** What was wrong, for the reports. */
  detail?: string;
  /** The agent at fault, in a trace of several. */
  agent?: string;
}

/** `null` means that the check does not apply to this trace, and gives no signal. */
export type CheckResult = boolean | CheckFinding | null;

/** A check of your own. What `tiergate.yml` says of its name, tier and criticality comes first. */
export interface Check<Item extends Fact = string> {
  /** The name of its signal. */
  name: string;
  /** L1 unless given. */
  tier?: "L1" | "L2" | "L3";
  /** Whether a failure rejects the trace. True unless given. */
  critical?: boolean;
  /** If it throws, the trace could not be evaluated: that is an error, and neither a pass nor a rejection. */
  run: (input: CheckInput<Item>) => CheckResult | Promise<CheckResult>;
}

/** Gives a check its types. Export the result as a module's default, and name the module in `checks.custom`. */
export function defineCheck<Item extends Fact = string>(check: Check<Item>): Check<Item> {
  return check;
}
