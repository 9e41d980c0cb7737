import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { caseFingerprint } from "../cases/record.js";
import type { AgentConfig } from "../config/agent.js";
import type { Project } from "../config/load.js";
import type { Case } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import { type Environment, type Host, withSecrets } from "../io/host.js";
import { findGaps, unmasked } from "../store/masked-trace.js";
import { type SavedLine, SavedTraces } from "../store/saved-traces.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { maskTrace } from "../text/mask.js";
import type { TraceBody } from "../traces/format.js";
import { readOneRun } from "../traces/read.js";
import { toChatRecord } from "../traces/write.js";
import { asker } from "./ask.js";
import { commandRunner } from "./command.js";
import { converse } from "./conversation.js";
import { httpRunner } from "./http.js";
import { moduleRunner } from "./module.js";
import { outageIn } from "./outage.js";
import { crashed, type Runner } from "./reply.js";

export interface Agent {
  /** A crash or a time-out is a trace. A fault of the set-up is an InputError, and ends every other run too. */
  run(testCase: Case, trial: number, round?: Round): Promise<Trace>;
  /** Ends the runs that are still going. */
  close(): Promise<void>;
}

export interface AgentOptions {
  /** A JSONL file that gets each trace, masked, as it finishes. */
  saveTo?: string;
  /** The cases whose traces are taken from that file, as far as it has them. */
  resume?: readonly Case[];
}

/** After this many outages in a row, beyond the errors that the gate allows, the agent is not run any more. */
const OUTAGES_IN_A_ROW = 8;

/** Gives the last outage in place of every further trial, once there have been `most` in a row. */
function givingUpAfter(most: number): (run: () => Promise<TraceBody>) => Promise<TraceBody> {
  let outages: string[] = [];
  return async (run) => {
    if (outages.length >= most) return crashed(outages.at(-1) as string);
    const body = await run();
    if (body.crash !== undefined && outageIn(body.crash)) outages.push(body.crash);
    else if (outages.length < most) outages = [];
    return body;
  };
}

export function agentSecrets({ config: { agent } }: Project, env: Environment): string[] {
  const key = agent.api_key_env === undefined ? undefined : env[agent.api_key_env];
  return key ? [key] : [];
}

export async function openAgent(project: Project, outer: Host, options: AgentOptions = {}): Promise<Agent> {
  const { agent } = project.config;
  const stop = new AbortController();
  const signal = AbortSignal.any([outer.signal, stop.signal]);
  setMaxListeners(0, signal);
  const host = { ...withSecrets(outer, agentSecrets(project, outer.env)), signal };
  const ask = asker(runnerFor(project, host), agent.retries, host);
  const saved = options.saveTo === undefined ? undefined : new SavedTraces(options.saveTo);
  if (options.resume) await saved?.resume(stillHolds(options.resume, agent, host.env));
  const limit = pLimit(agent.concurrency);
  const running = new Set<Promise<unknown>>();
  const unlessDown = givingUpAfter(OUTAGES_IN_A_ROW + project.config.gate.max_errors);

  const runOnce = async (testCase: Case, trial: number, round: Round): Promise<Trace> => {
    signal.throwIfAborted();
    const stamp = stampFor(testCase, agent);
    const line = saved?.find(testCase.id, trial);
    const record = line && unmasked(line, host.env);
    const [earlier] = saved && record ? readOneRun([record], { file: saved.file }) : [];
    if (earlier) return { case_id: testCase.id, trial, ...earlier, reused: true };
    const body = await unlessDown(() => converse(testCase, trial, ask));
    const trace: Trace = { case_id: testCase.id, trial, ...body };

    if (agent.model !== undefined) trace.model ??= agent.model;
    if (trace.crash !== undefined) trace.crash = host.mask(trace.crash);
    const masked = toChatRecord(maskTrace(trace, host));
    await saved?.save(masked, stamp, round, findGaps(toChatRecord(trace), masked, host.env));
    return trace;
  };
  return {
    run(testCase: Case, trial: number, round: Round = "first"): Promise<Trace> {
      const run = limit(runOnce, testCase, trial, round);
      const ended: Promise<unknown> = run
        .catch((error) => stop.abort(error))
        .finally(() => running.delete(ended));
      running.add(ended);
      return run;
    },
    async close(): Promise<void> {
      stop.abort();
      await Promise.all(running);
    },
  };
}

/** Whether a saved trace can stand for its trial. One that ended in an outage never can, nor one that stays masked. */
function stillHolds(
  cases: readonly Case[],
  agent: AgentConfig,
  env: Environment,
): (saved: SavedLine) => boolean {
  const stamps = new Map(cases.map((each) => [each.id, stampFor(each, agent)]));
  return (line) => {
    const { case_id, crash, tiergate } = line;
    if (typeof crash === "string" && outageIn(crash)) return false;
    return (stamps.get(case_id) ?? tiergate.of) === tiergate.of && unmasked(line, env) !== undefined;
  };
}

/** A saved trace is reused only while its case and these settings stay the same. */
function stampFor(testCase: Case, { command, url, module, model, version }: AgentConfig): string {
  return fingerprint([
    caseFingerprint(testCase),
    testCase.metadata,
    { command, url, module, model, version },
  ]);
}

function runnerFor(project: Project, host: Host): Runner {
  const { command, url, module } = project.config.agent;
  if (command !== undefined) return commandRunner(command, project, host);
  if (url !== undefined) return httpRunner(url, project, host);
  if (module !== undefined) return moduleRunner(module, project, host);
  const fix = "Set agent.command, agent.url or agent.module.";
  throw new InputError("The agent has only recorded traces, and cannot be run.", fix, {
    file: project.file,
  });
}
