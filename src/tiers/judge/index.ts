import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import type { Signal, Tier } from "../../domain/signal.js";
import { type Host, withSecrets } from "../../io/host.js";
import { ReplyCache } from "../../store/judge-cache.js";
import { InputError } from "../../text/errors.js";
import { judgeSecrets, missingKey, withKey } from "./identity.js";
import { Judge } from "./judge.js";
import { judgeSettings } from "./settings.js";

export interface JudgeOptions {
  tiers: Tier[];
  /** Stands in for the variable that the first judge reads its key from. */
  apiKey?: string;
  /** `write` stores replies but takes none from earlier runs. */
  cache: "use" | "write";
  /** Whether signals put a trace near a threshold, for `vote_on: close`. */
  isClose: (signals: Signal[]) => boolean;
  /** Only estimates will be asked for, so no key is needed. */
  dryRun?: boolean;
}

export interface Judges {
  L2?: Judge;
  L3?: Judge;
}

/** The configured judges of some tiers. Nothing is sent, and `openai` is not loaded, until a reply is needed. */
export async function openJudges(project: Project, host: Host, options: JudgeOptions): Promise<Judges> {
  const wanted = judgeSettings(project.config, options.tiers);
  if (wanted.length === 0) return {};
  const missing = options.dryRun ? undefined : missingKey(project, host.env, options.tiers, options.apiKey);
  if (missing) {
    const fix = `Set ${missing}. For an endpoint that needs no key, write api_key_env: false.`;
    throw new InputError(`The judge needs ${missing}, which is not set.`, fix, { file: project.file });
  }
  const rubric = await loadRubric(project);
  const env = withKey(project, host.env, options.apiKey);
  const judgeHost = { ...withSecrets(host, judgeSecrets(project, env)), env };
  const folder = project.config.cache && resolve(project.dir, project.config.cache);
  const judges: Judges = {};
  for (const settings of wanted) {
    const maxBytes = settings.cache_mb * 2 ** 20;
    const cache = folder
      ? new ReplyCache(resolve(folder, settings.tier), options.cache, maxBytes)
      : undefined;
    judges[settings.tier] = new Judge({
      settings,
      rubric,
      cache,
      host: judgeHost,
      isClose: options.isClose,
    });
  }
  return judges;
}
