import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { caseFingerprint } from "../cases/record.js";
import type { AgentConfig } from "../config/agent.js";
import type { Project } from "../config/load.js";
import type { Case } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import { type Environment, type Host, withSecrets } from "../io/host.js";
import { LONGEST_BACKOFF_MS, type RetryWait, withRetries } from "../io/retry.js";
import { SavedTraces } from "../store/saved-traces.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { maskDeep } from "../text/mask.js";
import { readOneRun } from "../traces/read.js";
import { toChatRecord } from "../traces/write.js";
import { commandRunner } from "./command.js";
import { type Ask, converse } from "./conversation.js";
import { httpRunner } from "./http.js";
import { moduleRunner } from "./module.js";
import { type AgentReply, type PassingFault, type Runner, readReply } from "./reply.js";

export interface Agent {
  /** A crash or a time-out is a trace. A fault of the set-up is an InputError, and ends every other run too. */
  run(testCase: Case, trial: number, round?: Round): Promise<Trace>;
  /** Ends the runs that are still going. */
  close(): Promise<void>;
}

export interface AgentOptions {
  /** A JSONL file that gets each trace, masked, as it finishes. */
  saveTo?: string;
  /** Whether to use the traces that are in that file already. */
  resume?: boolean;
}

const FIRST_WAIT_MS = 500;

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
  if (options.resume) await saved?.resume();
  const limit = pLimit(agent.concurrency);
  const running = new Set<Promise<unknown>>();

  const runOnce = async (testCase: Case, trial: number, round: Round): Promise<Trace> => {
    signal.throwIfAborted();
    const stamp = stampFor(testCase, agent);
    const record = await saved?.find(testCase.id, trial, stamp);
    const [earlier] = saved && record ? readOneRun([record], { file: saved.file }) : [];
    if (earlier) return { case_id: testCase.id, trial, ...earlier, reused: true };
    const trace: Trace = { case_id: testCase.id, trial, ...(await converse(testCase, trial, ask)) };
    if (agent.model !== undefined) trace.model ??= agent.model;
    if (trace.crash !== undefined) trace.crash = host.mask(trace.crash);
    await saved?.save(toChatRecord({ ...maskDeep(trace, host.mask), case_id: testCase.id }), stamp, round);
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

/** Tries again after a fault that may pass. Only the try that counts is timed. */
function asker(run: Runner, retries: number, { now, signal }: Host): Ask {
  return async (request) => {
    let started = 0;
    const attempt = (): Promise<AgentReply | PassingFault> => {
      started = now().getTime();
      return run(request);
    };
    const result = await withRetries(attempt, { retries, signal, waitAfter });
    const reply = "ifItLasts" in result ? result.ifItLasts : result;
    if (reply instanceof Error) throw reply;
    const body = readReply(reply, request.id);
    body.usage.seconds ??= (now().getTime() - started) / 1000;
    return body;
  };
}

function waitAfter(result: AgentReply | PassingFault): RetryWait | undefined {
  if (!("ifItLasts" in result)) return undefined;
  return { askedMs: result.waitMs && Math.min(result.waitMs, LONGEST_BACKOFF_MS), firstMs: FIRST_WAIT_MS };
}
