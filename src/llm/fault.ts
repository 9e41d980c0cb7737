import type { EndpointConfig } from "../config/judge.js";
import type { Failure } from "../domain/signal.js";
import type { Mask } from "../text/mask.js";
import { cut, oneLine } from "../text/safe.js";
import type { JudgeSettings } from "../tiers/judge/settings.js";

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

export interface Subject {
  config: EndpointConfig;
  url: string;
  settings: JudgeSettings;
  mask: Mask;
}

/** A fault as a user reads it: what happened, what the server said, and the mend. */
export function explain(cause: Cause, said: string, { config, url, settings, mask }: Subject): JudgeFault {
  const { section } = settings;
  const shorter = settings.tier === "L2" ? "Lower judge.max_trace_chars, or use" : "Use";
  const wording: Partial<Record<Cause, [problem: string, mend: string]>> = {
    judge_unreachable: ["did not answer", `Check ${section}.base_url and the server, then run again.`],
    judge_rate_limited: ["is rate limited", `Lower ${section}.concurrency, or run again later.`],
    judge_unauthorized: ["refused the key", `Check ${config.api_key_env || `${section}.api_key_env`}.`],
    judge_quota_spent: ["has no quota left", "Add credit or raise the account's limit, then run again."],
    judge_not_found: [
      "was not found",
      `Check ${section}.model and ${section}.base_url, which often ends in /v1.`,
    ],
    judge_trace_too_long: ["cannot read a trace this long", `${shorter} a model with a longer context.`],
    judge_refused: ["declined to judge the trace", "Use another model, or relax the provider's filter."],
    judge_token_limit: ["was cut off at its token limit", `Raise ${section}.max_output_tokens.`],
    judge_invalid_reply: [
      "gave no valid reply in two tries",
      "Use a stronger model, or one with JSON output.",
    ],
  };
  const [problem, mend] = wording[cause] ?? [
    "refused the request",
    `Check ${section}.model and ${section}.body.`,
  ];
  const words = cut(oneLine(mask(said)), 300).replace(/\.$/, "");
  return new JudgeFault(cause, `The judge ${config.model} at ${mask(url)} ${problem}: ${words}. ${mend}`);
}
