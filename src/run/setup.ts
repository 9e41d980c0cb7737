import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { agentSecrets } from "../agent/agent.js";
import { readTools } from "../cases/tools.js";
import type { Project } from "../config/load.js";
import type { Instruments } from "../domain/baseline.js";
import type { Case } from "../domain/case.js";
import { TIERS } from "../domain/signal.js";
import { type Host, withSecrets } from "../io/host.js";
import { fingerprint } from "../text/fingerprint.js";
import { judgeIdentity, judgeSecrets } from "../tiers/judge/identity.js";
import { createRules, type Rules } from "../tiers/rules/index.js";
import { labelLookup } from "./labels.js";

/** What every command that evaluates traces starts from. Loading it calls neither the agent nor a judge. */
export interface Setup {
  project: Project;
  host: Host;
  rules: Rules;
  instruments: Instruments;
  labelOf: Awaited<ReturnType<typeof labelLookup>>;
}

/** Loads the setup, lends it to `use`, and ends whatever users' own checks started. */
export async function withSetup<T>(
  project: Project,
  outer: Host,
  apiKey: string | undefined,
  use: (setup: Setup) => Promise<T>,
): Promise<T> {
  const { config, dir } = project;
  const done = new AbortController();
  const signal = AbortSignal.any([outer.signal, done.signal]);
  setMaxListeners(0, signal);
  const secrets = [apiKey, ...judgeSecrets(project, outer.env), ...agentSecrets(project, outer.env)];
  const host = withSecrets({ ...outer, signal }, secrets);
  const tools = config.tools === undefined ? undefined : await readTools(resolve(dir, config.tools));
  const rules = await createRules(project, tools, host);
  try {
    const instruments = await instrumentsOf(project, rules);
    const labelOf = config.verify?.labels ? await labelLookup(project) : () => undefined;
    return await use({ project, host, rules, instruments, labelOf });
  } finally {
    // After bad input halfway through, agents and requests are still under way.
    done.abort();
    await rules.close();
  }
}

async function instrumentsOf(project: Project, rules: Rules): Promise<Instruments> {
  const { judge, verify } = project.config;
  const has = { L1: true, L2: judge !== undefined, L3: verify !== undefined };
  const verifying = verify?.judge ? await judgeIdentity(project, "L3") : null;
  const sources = [verify?.outcome, verify?.command, verifying?.fingerprint];
  return {
    tiers: TIERS.filter((tier) => has[tier] || rules.evaluators.some((check) => check.tier === tier)),
    checks: rules.fingerprint,
    judge: judge ? await judgeIdentity(project) : null,
    verify: verify ? { fingerprint: fingerprint(sources), judge: verifying } : null,
  };
}

/** The quarantine of a case, if it still holds today. */
export function quarantineOf({ quarantine }: Case, now: Date): Case["quarantine"] {
  return quarantine && now.toISOString().slice(0, 10) <= quarantine.until ? quarantine : undefined;
}
