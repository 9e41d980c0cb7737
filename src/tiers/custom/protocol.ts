import * as z from "zod";
import type { ChecksConfig } from "../../config/checks.js";
import type { Case } from "../../domain/case.js";
import type { Failure, Signal, Tier } from "../../domain/signal.js";
import { finalAnswer, type Trace } from "../../domain/trace.js";
import { exactJson, keepDigits } from "../../text/long-integers.js";
import type { Mask } from "../../text/mask.js";
import { toChatRecord } from "../../traces/write.js";
import { asDetail } from "../evaluator.js";
import { pathReader } from "../rules/path.js";
import { asAnswer, namesReasoning } from "../rules/reasoning.js";
import type { CheckFinding, CheckInput } from "./define.js";

/**
 * Writes a CheckInput as JSON. A module gets it parsed again, so that it cannot change what others see. A check whose
 * `code` names the marks around reasoning deals with them itself, and gets the answer as it was written.
 */
export function inputWriter(
  config: ChecksConfig,
  tier: Tier,
  code: string,
): (trace: Trace, testCase: Case) => string {
  const readPath = pathReader(config);
  const answerOf = namesReasoning(code) ? finalAnswer : lastWords;
  return (trace, { id, input, scenario, must_pass, expect, metadata }) => {
    const calls: CheckInput["calls"] = readPath(trace).calls.map(({ call, failed, agent }) => ({
      name: call.name,
      args: call.args,
      result: call.result?.text,
      failed,
      agent,
    }));
    return exactJson({
      case: keepDigits({ ...metadata, id, input, scenario, must_pass, expect }, metadata),
      trace: toChatRecord(tier === "L3" ? trace : { ...trace, outcome: undefined }),
      answer: answerOf(trace),
      calls,
      state: trace.state,
    });
  };
}

/** The last thing that the agent said outside its reasoning. */
function lastWords({ steps }: Trace): string {
  const last = steps.findLast(({ role, text }) => role === "assistant" && asAnswer(text).trim() !== "");
  return asAnswer(last?.text ?? "");
}

/** What came of running a user's check or verifier. `problem` goes on from its name: "timed out after 5 s". */
export type CheckReply =
  | { status: "found"; finding: CheckFinding }
  | { status: "skipped" }
  | { status: "broken"; problem: string; fix: string };

const findingSchema = z.object({
  pass: z.boolean().optional(),
  passed: z.boolean().optional(),
  score: z.number().min(0).max(1).nullish(),
  detail: z.unknown().optional(),
  reason: z.unknown().optional(),
  error: z.unknown().optional(),
  agent: z.string().nullish(),
});

/** Reads what a module returned or a command printed. Undefined if that is no result. */
export function readResult(value: unknown): CheckReply | undefined {
  if (value === null) return { status: "skipped" };
  if (typeof value === "boolean") return { status: "found", finding: { pass: value } };
  const { data } = findingSchema.safeParse(value);
  const pass = data?.pass ?? data?.passed;
  if (data === undefined || pass === undefined || data.passed === !pass) return undefined;
  if (pass && typeof data.error === "string" && data.error.trim() !== "") {
    const fix = 'A pass must have no "error". Where the check cannot be made, exit with 2 or throw.';
    return { status: "broken", problem: `gave a pass with the error ${JSON.stringify(data.error)}`, fix };
  }
  const said = data.detail ?? data.reason ?? "";
  const detail = typeof said === "string" ? said : JSON.stringify(said);
  return {
    status: "found",
    finding: { pass, detail, score: data.score ?? undefined, agent: data.agent ?? undefined },
  };
}

export function toSignal(
  { name, tier, critical }: Pick<Signal, "name" | "tier" | "critical">,
  { pass, score = Number(pass), detail, agent }: CheckFinding,
  mask: Mask,
): Signal {
  const text = detail || (pass ? "" : "It failed, and gave no detail.");
  const signal = { name, tier, passed: pass, score, critical, detail: asDetail(text, mask) };
  if (agent === undefined || pass) return signal;
  return { ...signal, detail: asDetail(`Agent ${agent}: ${text}`, mask), agent: mask(agent) };
}

/** `who` starts the sentence, such as "The verifier". */
export function toFailure(
  cause: string,
  who: string,
  { problem, fix }: Extract<CheckReply, { status: "broken" }>,
  mask: Mask,
): Failure {
  return {
    status: "failed",
    cause,
    detail: `${asDetail(`${who} ${problem}`, mask).replace(/\.$/, "")}. ${fix}`,
  };
}
