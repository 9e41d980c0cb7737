import { existsSync } from "node:fs";
import { join } from "node:path";
import { openAgent } from "../../agent/agent.js";
import type { OtherHost } from "../../agent/record/services.js";
import { recordedTraces } from "../../agent/recorded.js";
import type { AgentConfig } from "../../config/agent.js";
import type { Project } from "../../config/load.js";
import { note } from "../../domain/notice.js";
import type { Trace } from "../../domain/trace.js";
import { findFiles } from "../../io/globs.js";
import type { Host } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { InputError } from "../../text/errors.js";
import { idFrom } from "../../text/phrases.js";
import { isGood } from "./draft.js";

/** Two runs show which arguments and numbers stay the same. */
const TRIALS = 2;

const USUAL_AGENTS = ["agent", "src/agent", "main"].flatMap((name) => [
  { file: `${name}.py`, command: `python3 ${name}.py` },
  { file: `${name}.js`, command: `node ${name}.js` },
  { file: `${name}.mjs`, command: `node ${name}.mjs` },
  { file: `${name}.ts`, command: `npx tsx ${name}.ts` },
  { file: `${name}.mts`, command: `npx tsx ${name}.mts` },
  { file: `${name}.cjs`, command: `node ${name}.cjs` },
]);

const DEFAULT_EXPORT =
  /^\s*(export\s+default\b|export\s*\{[^}]*\bdefault\s*[,}]|module\.exports\s*=\s*(async\b|function\b|\(|\w+\s*=>))/m;

/** The config's `agent` for a file in `dir` that is named like one. A default export makes it a module. */
export async function guessAgent(dir: string): Promise<{ command: string } | { module: string } | undefined> {
  const found = USUAL_AGENTS.find(({ file }) => existsSync(join(dir, file)));
  if (!found) return undefined;
  const isModule = DEFAULT_EXPORT.test(await readText(join(dir, found.file)));
  return isModule ? { module: found.file } : { command: found.command };
}

export async function readSamples(globs: string[], agent: AgentConfig, host: Host): Promise<Trace[]> {
  const files = await findFiles(globs, host.cwd, "traces");
  const traces: Trace[] = [];
  for await (const trace of recordedTraces(files, agent)) traces.push(trace);
  return traces;
}

/** What the proxy saw the agent use. */
export interface AgentUse {
  hosts: OtherHost[];
  modelHosts: string[];
  /** The variables whose values it sent as keys. */
  keys: string[];
}

/** Runs the agent on each of a user's requests. If it fails on all of them, `init` stops before it writes. */
export async function runSamples(
  inputs: string[],
  project: Project,
  host: Host,
): Promise<{ traces: Trace[]; use?: AgentUse }> {
  host.say(note("tools_will_run", { services: project.config.agent.record?.services }));
  const agent = await openAgent(project, host);
  const place = { file: project.file };
  const newId = idMaker();
  const ids = inputs.map((input) => newId(idFrom(host.maskKeepingWords(input), 5)));
  const runs = inputs.flatMap((input, at) => {
    const testCase = { id: ids[at] as string, input, must_pass: false, expect: {}, metadata: {}, place };
    return Array.from({ length: TRIALS }, (_, trial) => agent.run(testCase, trial));
  });
  const traces = await Promise.all(runs).finally(() => agent.close());
  const [first] = traces;
  if (first && !traces.some(isGood)) {
    const fix = 'It gets {"id": ..., "input": ...} as JSON, and must print its answer. Nothing was written.';
    throw new InputError(
      `The agent (${project.config.agent.command ?? project.config.agent.module ?? "agent.url"}) failed on every input. ${first.crash ?? "It gave no answer."}`,
      fix,
    );
  }
  if (!agent.recorder) return { traces };
  const { calls, keys } = agent.recorder;
  const modelHosts = [...calls.others.ofModels];
  return { traces, use: { hosts: calls.others.all(), modelHosts, keys: [...keys.sent].sort() } };
}

/** Gives each id that is asked for, with a number after it where it is taken. */
export function idMaker(): (wanted: string) => string {
  const copies = new Map<string, number>();
  return (wanted) => {
    let [id, copy] = [wanted, copies.get(wanted) ?? 1];
    while (copies.has(id)) id = `${wanted}-${++copy}`;
    copies.set(wanted, copy).set(id, id === wanted ? copy : 1);
    return id;
  };
}
