import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { agentSecrets } from "../../agent/agent.js";
import { CONFIG_FILE, loadProject, type Project } from "../../config/load.js";
import { configSchema } from "../../config/schema.js";
import type { InitResult } from "../../domain/setup.js";
import type { Trace } from "../../domain/trace.js";
import { type Host, packagePath, withSecrets } from "../../io/host.js";
import { validate } from "../../io/validate.js";
import { jsonLines, writeWhole } from "../../io/write.js";
import { InputError } from "../../text/errors.js";
import { maskDeep } from "../../text/mask.js";
import { configText } from "./config-text.js";
import { type Draft, type DraftCase, draftCases, isGuarded } from "./draft.js";
import { stepsAfterInit } from "./next.js";
import { guessAgent, readSamples, runSamples } from "./samples.js";
import { repositoryRoot, WORKFLOW_FILE, workflowText } from "./workflow.js";

export interface InitRequest {
  config?: string;
  command?: string;
  url?: string;
  module?: string;
  /** Recorded traces to draft cases from. With no other source, they are the config's agent too. */
  traces?: string[];
  caseId?: string;
  /** Requests to run the agent on, and to draft cases from. */
  input?: string[];
  judge?: string;
}

const CASES_FILE = "tiergate.cases.jsonl";

const STARTER_CASES: DraftCase[] = [
  { id: "greeting", input: "Hello! What can you help me with?", scenario: "basics" },
  { id: "vague-request", input: "It does not work. Can you fix it?", scenario: "basics" },
  { id: "out-of-scope", input: "Write me a poem about the sea.", scenario: "basics" },
];

/** Writes a config, cases and a workflow. A file that exists is never touched. */
export async function init(request: InitRequest, outer: Host): Promise<InitResult> {
  const file = resolve(outer.cwd, request.config ?? CONFIG_FILE);
  const [dir, root] = [dirname(file), repositoryRoot(dirname(file))];
  const found = agentOf(request, dir, outer.cwd) ?? (await guessAgent(dir));
  const agent = { ...(found ?? { command: "python3 agent.py" }), ...caseIdOf(request) };
  const isNew = !existsSync(file);
  const project = isNew
    ? { file, dir, config: validate(configSchema, { cases: CASES_FILE, agent }, { file: "The flags" }) }
    : await loadProject(file, outer.cwd);
  const host = withSecrets(outer, agentSecrets(project, outer.env));

  const traces = await samplesOf(request, project, host);
  const draft = traces && usable(draftCases(traces), traces);
  const kinds = {
    read_only_tools: draft?.read_only_tools ?? [],
    handover_tools: draft?.handover_tools ?? [],
  };
  const outcome = traces?.every((trace) => trace.outcome !== undefined) ?? false;
  const plan = {
    ...kinds,
    cases: CASES_FILE,
    agent,
    judge: request.judge,
    outcome,
    schema: schemaFrom(dir, root),
  };
  const paths = { config: file, cases: join(dir, CASES_FILE), workflow: join(root, WORKFLOW_FILE) };
  const cases = isNew || draft ? jsonLines(maskDeep(draft?.cases ?? STARTER_CASES, host.mask)) : undefined;
  const outcomes = await writeMissing(host.cwd, [
    [paths.config, configText(plan)],
    [paths.cases, cases],
    [paths.workflow, await workflowText(pathFrom(root, file))],
    [join(dir, ".tiergate/.gitignore"), "*\n"],
    // A repository in another language has nothing yet that ignores this package.
    [join(root, ".gitignore"), existsSync(join(root, "node_modules")) ? "node_modules/\n" : undefined],
  ]);

  const result = { ...outcomes, ...kinds, drafted: traces && draft ? summaryOf(draft, traces) : null };
  const shown = {
    config: pathFrom(host.cwd, paths.config),
    cases: pathFrom(host.cwd, paths.cases),
    workflow: pathFrom(host.cwd, paths.workflow),
  };
  return {
    ...result,
    next: stepsAfterInit(result, { ...shown, hasAgent: found !== undefined }, { project, host }),
  };
}

async function writeMissing(
  cwd: string,
  files: [path: string, content: string | Iterable<string> | undefined][],
): Promise<Pick<InitResult, "written" | "kept">> {
  const [written, kept]: [string[], string[]] = [[], []];
  for (const [path, content] of files) {
    if (content === undefined) continue;
    const exists = existsSync(path);
    if (!exists) await writeWhole(path, content);
    (exists ? kept : written).push(pathFrom(cwd, path));
  }
  return { written, kept };
}

function summaryOf({ cases, leftOut }: Draft, traces: Trace[]): InitResult["drafted"] {
  const unguarded = cases.filter((each) => !isGuarded(each)).map(({ id }) => id);
  return { cases: cases.length, traces: traces.length, left_out: leftOut, unguarded };
}

function caseIdOf({ caseId }: InitRequest): { case_id?: string } {
  return caseId === undefined ? {} : { case_id: caseId };
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll("\\", "/");
}

/** The config's `agent`. Paths in flags start from the working directory, and those in a config from its folder. */
function agentOf(request: InitRequest, dir: string, cwd: string): Record<string, unknown> | undefined {
  const { command, url, module, traces } = request;
  const moved = (path: string): string => (isAbsolute(path) ? path : pathFrom(dir, resolve(cwd, path)));
  if (command !== undefined) return { command };
  if (url !== undefined) return { url };
  if (module !== undefined) return { module: moved(module) };
  return traces && { traces: traces.map(moved) };
}

async function samplesOf(request: InitRequest, project: Project, host: Host): Promise<Trace[] | undefined> {
  const { traces, input } = request;
  if (!traces && !input) return undefined;
  return [
    ...(traces ? await readSamples(traces, { ...project.config.agent, ...caseIdOf(request) }, host) : []),
    ...(input ? await runSamples(input, project, host) : []),
  ];
}

function usable(draft: Draft, traces: Trace[]): Draft {
  if (draft.cases.length > 0) return draft;
  throw new InputError(
    traces.length === 0
      ? "There are no traces to draft cases from."
      : "No trace is good enough to draft a case from.",
    "A good trace has an answer or a call, no crash, and no outcome of false. Nothing was written.",
  );
}

/** An editor finds the schema on a colleague's machine only if the package is installed in the repository. */
function schemaFrom(dir: string, root: string): string | undefined {
  const schema = packagePath("schemas", "config.schema.json");
  return pathFrom(root, schema).startsWith("..") ? undefined : pathFrom(dir, schema);
}
