import type { Tier } from "../../cascade/signal.js";
import type { Project } from "../../config/load.js";
import type { Environment } from "../../host.js";
import type { JudgeIdentity } from "../../record/spend.js";
import { loadRubric } from "../../rubric/load.js";
import type { Rubric } from "../../rubric/rubric.js";
import { fingerprint } from "../../text/fingerprint.js";
import { PROMPT_VERSION } from "./prompt/instructions.js";
import { judgeSettings, type Settings } from "./settings.js";
import { missingVariable } from "./transport/endpoint.js";

/** The identity of a tier's judge, or null if there is none. */
export async function judgeIdentity(
  project: Project,
  tier: "L2" | "L3" = "L2",
): Promise<JudgeIdentity | null> {
  const [settings] = judgeSettings(project.config, [tier]);
  return settings ? identityOf(settings, await loadRubric(project)) : null;
}

export function identityOf(settings: Settings, { name, version, hash }: Rubric): JudgeIdentity {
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
    .flatMap(({ members }) => members.map((member) => missingVariable(member, given)))
    .find((name) => name !== undefined);
}

/** The keys and secret headers of every judge, whatever their variables are called. */
export function judgeSecrets(project: Project, env: Environment): string[] {
  const values = judgeSettings(project.config)
    .flatMap(({ members }) => members)
    .flatMap((member) => [member.api_key_env, ...Object.values(member.header_env)])
    .flatMap((name) => (name && env[name]) || []);
  // A server that complains about "Bearer abc" quotes only "abc".
  return [...new Set(values.flatMap((value) => [value, value.replace(/^(Bearer|Basic) +/i, "")]))];
}
