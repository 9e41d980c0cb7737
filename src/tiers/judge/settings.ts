import type { JudgeConfig } from "../../config/judge.js";
import type { Config } from "../../config/schema.js";
import type { Tier } from "../../domain/signal.js";
import type { FaultWording } from "../../llm/fault.js";
import type { CallerSettings, EndpointSettings } from "../../llm/settings.js";

/** The L2 and the L3 judge in one shape. */
export interface JudgeSettings
  extends Omit<JudgeConfig, keyof EndpointSettings | "panel" | "limits">,
    CallerSettings {
  tier: "L2" | "L3";

  /** The judge's own model, then its panel. */
  members: [EndpointSettings, ...EndpointSettings[]];
}

/** The configured judges of some tiers. */
export function judgeSettings({ judge, verify }: Config, tiers: Tier[] = ["L2", "L3"]): JudgeSettings[] {
  const all: JudgeSettings[] = [];
  if (judge) {
    const panel = judge.panel.map((member) => (member.base_url ? member : withJudgesEndpoint(judge, member)));
    all.push({
      ...judge,
      ...asCaller("judge", "Lower judge.max_trace_chars, or use"),
      tier: "L2",
      members: [judge, ...panel],
    });
  }
  if (verify?.judge) {
    all.push({
      ...verify.judge,
      ...asCaller("verify.judge", "Use"),
      tier: "L3",
      members: [verify.judge],
      background: verify.judge.background ?? judge?.background,
      max_trace_chars: Number.POSITIVE_INFINITY,
      vote_on: "all",
      per_dimension: false,
    });
  }
  return all.filter(({ tier }) => tiers.includes(tier));
}

/** `use` starts the advice for a trace that is too long, since only L2 can cut one. */
function asCaller(section: string, use: string): Pick<CallerSettings, "name" | "section" | "wording"> {
  const wording: FaultWording = {
    judge_trace_too_long: ["cannot read a trace this long", `${use} a model with a longer context.`],
    judge_refused: ["declined to judge the trace", "Use another model, or relax the provider's filter."],
  };
  return { name: "The judge", section, wording };
}

function withJudgesEndpoint(judge: EndpointSettings, member: EndpointSettings): EndpointSettings {
  return {
    ...member,
    base_url: judge.base_url,
    api_key_env: judge.api_key_env,
    api_version: member.api_version ?? judge.api_version,
    headers: { ...judge.headers, ...member.headers },
    header_env: { ...judge.header_env, ...member.header_env },
  };
}
