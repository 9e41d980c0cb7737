import type { Failure } from "../../domain/signal.js";

/** The reasons of a trace that a judge could not evaluate. */
export type Cause =
  | "judge_unreachable"
  | "judge_rate_limited"
  | "judge_unauthorized"
  | "judge_quota_spent"
  | "judge_not_found"
  | "judge_bad_request"
  | "judge_trace_too_long"
  | "judge_refused"
  | "judge_token_limit"
  | "judge_invalid_reply"
  | "judge_cap_reached"
  | "interrupted";

/** Thrown anywhere below a judge, which turns it into a failed finding. */
export class JudgeFault extends Error {
  constructor(
    override readonly cause: Cause,
    detail: string,
  ) {
    super(detail);
  }

  toFinding(): Failure {
    return { status: "failed", cause: this.cause, detail: this.message };
  }
}
