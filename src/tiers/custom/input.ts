import type { ChecksConfig } from "../../config/checks.js";
import type { Case } from "../../domain/case.js";
import type { Tier } from "../../domain/signal.js";
import { finalAnswer, type Trace } from "../../domain/trace.js";
import { toChatRecord } from "../../traces/write.js";
import { pathReader } from "../rules/path.js";
import type { CheckInput } from "./define.js";

/** Writes a CheckInput as JSON. A module gets it parsed again, so that it cannot change what others see. */
export function inputWriter(config: ChecksConfig, tier: Tier): (trace: Trace, testCase: Case) => string {
  const pathOf = pathReader(config);
  return (trace, { id, input, scenario, must_pass, expect, metadata }) => {
    const calls: CheckInput["calls"] = pathOf(trace).calls.map(({ call, failed, agent }) => ({
      name: call.name,
      args: call.args,
      result: call.result?.text,
      failed,
      agent,
    }));
    return JSON.stringify({
      case: { ...metadata, id, input, scenario, must_pass, expect },
      trace: toChatRecord(tier === "L3" ? trace : { ...trace, outcome: undefined }),
      answer: finalAnswer(trace),
      calls,
    });
  };
}
