import { setMaxListeners } from "node:events";
import { relative, resolve } from "node:path";
import { agentSecrets } from "../agent/agent.js";
import { readTools } from "../cases/tools.js";
import type { Project } from "../config/load.js";
import { RULES_VERSION } from "../domain/baseline.js";
import { applying, type Notice, warning } from "../domain/notice.js";
import type { Shard, Stage } from "../domain/run.js";
import { TIERS } from "../domain/signal.js";
import type { ToolDefinition } from "../domain/trace.js";
import type { Instruments, SetHeader } from "../domain/trial.js";
import { repositoryOf } from "../io/git.js";
import { type Host, withEnvFiles, withSecrets } from "../io/host.js";
import type { Commands } from "../text/commands.js";
import { commandsFor } from "../text/commands.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { list, nearest } from "../text/phrases.js";
import { judgeIdentity, judgeSecrets } from "../tiers/judge/settings.js";
import { createRules, type Rules } from "../tiers/rules/index.js";
import { Labels } from "./labels.js";

/** What every command that evaluates traces starts from. Loading it calls neither the agent nor a judge. */
export interface Setup {
  project: Project;
  host: Host;
  tools: ToolDefinition[] | undefined;
  rules: Rules;
  instruments: Instruments;
  labels: Labels;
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
  const host = withEnvFiles(withSecrets({ ...outer, signal }, secrets), dir);
  const tools = config.tools === undefined ? undefined : await readTools(resolve(dir, config.tools));
  const rules = await createRules(project, tools, host);
  try {
    refuseUnknownChecks(project, rules);
    const instruments = await instrumentsOf(project, rules);
    return await use({
      project,
      host,
      tools,
      rules,
      instruments,
      labels: await Labels.of(project, host),
    });
  } finally {
    // After bad input halfway through, agents and requests are still under way.
    done.abort();
    await rules.close();
  }
}

/** A mistyped name in `gate.never` or `gate.scores` would never block. */
function refuseUnknownChecks({ config, file }: Project, { names, ownNames }: Rules): void {
  for (const [key, known, what] of [
    ["never", names, "check"],
    ["scores", ownNames, "check of your own"],
  ] as const) {
    const unknown = config.gate[key]?.find((name) => !known.includes(name));
    if (unknown === undefined) continue;
    const guess = nearest(unknown, known);
    const all =
      known.length > 0 ? `The checks that are on: ${list(known, 30)}.` : "Add it under checks.custom.";
    const cause = `gate.${key} names "${unknown}", and no such ${what} is on.`;
    throw new InputError(cause, guess ? `Did you mean "${guess}"?` : all, { file });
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

/** The header of a set that this setup is about to measure. */
export function headerOf(
  { project, instruments }: Setup,
  agent_version: string | null,
  shard?: Shard,
): SetHeader {
  const { thresholds, gate, stages } = project.config;
  const policy = fingerprint([thresholds, gate, stages]);
  return { rules: RULES_VERSION, shard, agent_version, agent_models: [], ...instruments, policy, thresholds };
}

/** The config's name for the agent, else the shell's, else the checked-out tag or commit. */
export async function agentVersion(
  { project, host }: Setup,
  given: string | undefined,
): Promise<string | null> {
  const named = project.config.agent.version ?? given;
  if (named !== undefined) return named;
  const repository = await repositoryOf(project.dir, host.env);
  return (await repository?.ask(["describe", "--tags", "--always"]))?.trim() ?? null;
}

export function configPath({ project, host }: Pick<Setup, "project" | "host">): string {
  return relative(host.cwd, project.file).replaceAll("\\", "/");
}

/** Files hold as many trials as were recorded, so a number of trials that was asked for changes nothing. */
export function unusedTrials(
  { project }: Setup,
  asked: { traces?: string[]; trials?: number; stage?: Stage },
): Notice[] {
  const isFromFiles = (asked.traces ?? project.config.agent.traces) !== undefined || asked.stage === "patrol";
  return applying(isFromFiles && asked.trials !== undefined && warning("trials_not_used", {}));
}

/** The commands that a user can paste into a shell for this project. `traces` are those that a run or a pin read. */
export function commandsOf(
  setup: Pick<Setup, "project" | "host">,
  { traces }: { traces?: string[] } = {},
): Commands {
  const started = { ...setup.host.invocation, config: configPath(setup), traces };
  return commandsFor(started, setup.project.config.agent.traces !== undefined);
}
