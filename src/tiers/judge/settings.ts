import type { EndpointConfig, JudgeConfig } from "../../config/judge.js";
import type { Config } from "../../config/schema.js";
import type { Tier } from "../../domain/signal.js";

/** The L2 and the L3 judge in one shape. */
export interface JudgeSettings extends Omit<JudgeConfig, keyof EndpointConfig | "panel"> {
  tier: "L2" | "L3";
  /** Where the judge stands in the config, for messages. */
  section: "judge" | "verify.judge";
  /** The judge's own model, then its panel. */
  members: [EndpointConfig, ...EndpointConfig[]];
}

/** The configured judges of some tiers. */
export function judgeSettings({ judge, verify }: Config, tiers: Tier[] = ["L2", "L3"]): JudgeSettings[] {
  const all: JudgeSettings[] = [];
  if (judge) {
    const panel = judge.panel.map((member) => (member.base_url ? member : atEndpointOf(judge, member)));
    all.push({ ...judge, tier: "L2", section: "judge", members: [judge, ...panel] });
  }
  if (verify?.judge) {
    all.push({
      ...verify.judge,
      tier: "L3",
      section: "verify.judge",
      members: [verify.judge],
      background: verify.judge.background ?? judge?.background,
      max_trace_chars: Number.POSITIVE_INFINITY,
      vote_on: "all",
      per_dimension: false,
    });
  }
  return all.filter(({ tier }) => tiers.includes(tier));
}

function atEndpointOf(judge: EndpointConfig, member: EndpointConfig): EndpointConfig {
  return {
    ...member,
    base_url: judge.base_url,
    api_key_env: judge.api_key_env,
    api_version: member.api_version ?? judge.api_version,
    headers: { ...judge.headers, ...member.headers },
    header_env: { ...judge.header_env, ...member.header_env },
  };
}
