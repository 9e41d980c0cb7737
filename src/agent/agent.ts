import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Project } from "../config/load.js";
import type { Case } from "../domain/case.js";
import type { Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import { type Environment, type Host, withSecrets } from "../io/host.js";
import { InputError } from "../text/errors.js";
import { commandRunner } from "./command.js";
import { type Ask, converse } from "./conversation.js";
import { httpRunner } from "./http.js";
import { moduleRunner } from "./module.js";
import type { Runner } from "./reply.js";
import { readReply } from "./reply.js";
import { SavedTraces } from "./saved.js";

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

const FIRST_WAIT_SECONDS = 0.5;
const LONGEST_WAIT_SECONDS = 60;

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
  const saved = options.saveTo === undefined ? undefined : new SavedTraces(options.saveTo, agent, host.mask);
  if (options.resume) await saved?.resume();
  const limit = pLimit(agent.concurrency);
  const running = new Set<Promise<unknown>>();

  const runOnce = async (testCase: Case, trial: number, round: Round): Promise<Trace> => {
    signal.throwIfAborted();
    const earlier = await saved?.find(testCase, trial);
    if (earlier) return { ...earlier, reused: true };
    const trace: Trace = { case_id: testCase.id, trial, ...(await converse(testCase, trial, ask)) };
    if (agent.model !== undefined) trace.model ??= agent.model;
    if (trace.crash !== undefined) trace.crash = host.mask(trace.crash);
    await saved?.save(testCase, trace, round);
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

function runnerFor(project: Project, host: Host): Runner {
  const { command, url, module } = project.config.agent;
  if (command !== undefined) return commandRunner(command, project, host);
  if (url !== undefined) return httpRunner(url, project, host);
  if (module !== undefined) return moduleRunner(module, project, host);
  const mend = "Set agent.command, agent.url or agent.module.";
  throw new InputError("The agent has only recorded traces, and cannot be run.", mend, {
    file: project.file,
  });
}

/** Tries again after a fault that may pass. Only the try that counts is timed. */
function asker(run: Runner, retries: number, { now, signal }: Host): Ask {
  return async (request) => {
    for (let tried = 0; ; tried++) {
      const started = now().getTime();
      const result = await run(request);
      if ("lasting" in result && tried < retries) {
        const seconds = Math.min(result.waitSeconds ?? FIRST_WAIT_SECONDS * 2 ** tried, LONGEST_WAIT_SECONDS);
        await sleep(seconds * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
        continue;
      }
      const reply = "lasting" in result ? result.lasting : result;
      if (reply instanceof Error) throw reply;
      const body = readReply(reply, request.id);
      body.usage.seconds ??= (now().getTime() - started) / 1000;
      return body;
    }
  };
}
