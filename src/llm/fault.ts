import type { Failure } from "../domain/signal.js";

/** Why a model gave no usable answer. These are released reason codes, so they say "judge" for every caller. */
export type FaultCause =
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

/** A fault of a model or its endpoint, and never of the agent. Its message is masked, and ready for a user. */
export class ModelFault extends Error {
  constructor(
    override readonly cause: FaultCause,
    detail: string,
  ) {
    super(detail);
  }

  toFinding(): Failure {
    return { status: "failed", cause: this.cause, detail: this.message };
  }
}

/** A problem goes on from the model's name: "did not answer". A fix is a whole sentence. */
export type FaultWording = Partial<Record<FaultCause, [problem: string, fix: string]>>;

/** `section` is where the model stands in the config, and `keyVariable` is where its key comes from. */
export function generalWording(
  cause: FaultCause,
  section: string,
  keyVariable: string | false,
): [string, string] {
  const wording: FaultWording = {
    judge_unreachable: ["did not answer", `Check ${section}.base_url and the server, then run again.`],
    judge_rate_limited: ["is rate limited", `Lower ${section}.concurrency, or run again later.`],
    judge_unauthorized: ["refused the key", `Check ${keyVariable || `${section}.api_key_env`}.`],
    judge_quota_spent: ["has no quota left", "Add credit or raise the account's limit, then run again."],
    judge_not_found: [
      "was not found",
      `Check ${section}.model and ${section}.base_url, which often ends in /v1.`,
    ],
    judge_trace_too_long: ["cannot read a prompt this long", "Use a model with a longer context."],
    judge_refused: ["declined to answer", "Use another model, or relax the provider's filter."],
    judge_token_limit: ["was cut off at its token limit", `Raise ${section}.max_output_tokens.`],
    judge_invalid_reply: [
      "gave no valid reply in two tries",
      "Use a stronger model, or one with JSON output.",
    ],
  };
  return wording[cause] ?? ["refused the request", `Check ${section}.model and ${section}.body.`];
}
