import type { JudgeConfig } from "../../config/judge.js";
import type { Project } from "../../config/load.js";
import { loadRubric, type Rubric } from "../../config/rubric.js";
import type { Config } from "../../config/schema.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Tier } from "../../domain/signal.js";
import type { Environment } from "../../io/host.js";
import { endpointSecrets, missingVariable } from "../../llm/endpoint.js";
import type { FaultWording } from "../../llm/fault.js";
import type { CallerSettings, EndpointSettings } from "../../llm/settings.js";
import { fingerprint } from "../../text/fingerprint.js";
import { PROMPT_VERSION } from "./instructions.js";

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
      criteria: judge?.criteria ?? [],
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
    judge_trace_too_long: ["cannot read a conversation this long", `${use} a model with a longer context.`],
    judge_refused: [
      "declined to judge the conversation",
      "Use another model, or relax the provider's filter.",
    ],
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

/** The identity of a tier's judge, or null if there is none. */
export async function judgeIdentity(
  project: Project,
  tier: "L2" | "L3" = "L2",
): Promise<JudgeIdentity | null> {
  const [settings] = judgeSettings(project.config, [tier]);
  return settings ? identifyJudge(settings, await loadRubric(project)) : null;
}

export function identifyJudge(settings: JudgeSettings, { name, version, hash }: Rubric): JudgeIdentity {
  const { members, background, criteria, max_trace_chars, votes, vote_on, per_dimension } = settings;
  return {
    model: members.map(({ model }) => model).join(" + "),
    rubric: { name, version, hash },
    fingerprint: fingerprint({
      prompt: PROMPT_VERSION,
      rubric: { version, hash },
      members: members.map(({ model, body }) => ({ model, body })),
      background,
      criteria: criteria.length > 0 ? criteria.toSorted() : undefined,
      max_trace_chars,
      votes: votes > 1 ? { votes, vote_on } : undefined,
      per_dimension,
    }),
  };
}

/** The environment, with a key that was given directly in the variable that the first judge reads. */
export function withKey({ config }: Project, env: Environment, apiKey: string | undefined): Environment {
  const members = judgeSettings(config).flatMap((settings) => settings.members);
  const variable = members.map((member) => member.api_key_env).find((name) => name !== false);
  return apiKey && variable ? { ...env, [variable]: apiKey } : env;
}

/** The name of a variable that a judge of these tiers needs, and that is not set. */
export function missingKey(
  project: Project,
  env: Environment,
  tiers: Tier[],
  apiKey?: string,
): string | undefined {
  const given = withKey(project, env, apiKey);
  return judgeSettings(project.config, tiers)
    .flatMap(({ members, name }) => members.map((member) => missingVariable(member, given, name)))
    .find((name) => name !== undefined);
}

/** The keys and secret headers of every judge, whatever their variables are called. */
export function judgeSecrets(project: Project, env: Environment): string[] {
  const members = judgeSettings(project.config).flatMap((settings) => settings.members);
  return [...new Set(members.flatMap((member) => endpointSecrets(member, env)))];
}
