import type { Project } from "../../config/load.js";
import { loadRubric, type Rubric } from "../../config/rubric.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Tier } from "../../domain/signal.js";
import type { Environment } from "../../io/host.js";
import { endpointSecrets, missingVariable } from "../../llm/endpoint.js";
import { fingerprint } from "../../text/fingerprint.js";
import { PROMPT_VERSION } from "./instructions.js";
import { type JudgeSettings, judgeSettings } from "./settings.js";

/** The identity of a tier's judge, or null if there is none. */
export async function judgeIdentity(
  project: Project,
  tier: "L2" | "L3" = "L2",
): Promise<JudgeIdentity | null> {
  const [settings] = judgeSettings(project.config, [tier]);
  return settings ? identifyJudge(settings, await loadRubric(project)) : null;
}

export function identifyJudge(settings: JudgeSettings, { name, version, hash }: Rubric): JudgeIdentity {
  const { members, background, max_trace_chars, votes, vote_on, per_dimension } = settings;
  return {
    model: members.map(({ model }) => model).join(" + "),
    rubric: { name, version, hash },
    fingerprint: fingerprint({
      prompt: PROMPT_VERSION,
      rubric: { version, hash },
      members: members.map(({ model, body }) => ({ model, body })),
      background,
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
