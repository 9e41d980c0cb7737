import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { agentSecrets } from "../../agent/agent.js";
import { readTools } from "../../cases/tools.js";
import type { AgentConfig } from "../../config/agent.js";
import { loadProject, type Project, parseConfig } from "../../config/load.js";
import { configSchema } from "../../config/schema.js";
import { applying, type Notice, warning } from "../../domain/notice.js";
import type { InitContext } from "../../domain/setup.js";
import { ACTION, type InitResult } from "../../domain/setup.js";
import type { Trace } from "../../domain/trace.js";
import { type Host, packagePath, repositoryRoot, withEnvFiles, withSecrets } from "../../io/host.js";
import { validate } from "../../io/validate.js";
import { jsonLines, writeWhole } from "../../io/write.js";
import { commandsOf } from "../../run/setup.js";
import { UnreadCounts } from "../../run/unread-counts.js";
import type { Commands } from "../../text/commands.js";
import { CONFIG_FILE } from "../../text/commands.js";
import { InputError } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import type { Masks } from "../../text/mask.js";
import { type Draft, type DraftCase, draftCases } from "./draft.js";
import { withoutNearDates } from "./draft-facts.js";
import { type Imported, importCases } from "./import/import.js";
import { areMostlyUnchecked, isMet, needsOf, unguarded } from "./needs.js";
import { withoutPrivateData } from "./private-data.js";
import { type AgentUse, guessAgent, readSamples, runSamples } from "./samples.js";
import { configText } from "./templates.js";
import { planWorkflow, WORKFLOW_FILE, workflowText } from "./workflow.js";

export interface InitRequest {
  config?: string;
  command?: string;
  url?: string;
  module?: string;
  /** Recorded traces to draft cases from. With no other source, they are the config's agent too. */
  traces?: string[];
  caseId?: string;
  records?: string;
  /** Files of another tool, whose tests become cases. */
  from?: string[];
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

const NOTHING_SEEN: AgentUse = { hosts: [], modelHosts: [], keys: [] };

export interface InitOutcome {
  result: Omit<InitResult, "next">;
  context: InitContext & { commands: Commands };
  notices: Notice[];
  masks: Masks;
}

/** Writes a config, cases and a workflow. A file that exists is never touched. */
export async function init(request: InitRequest, outer: Host): Promise<InitOutcome> {
  const file = resolve(outer.cwd, request.config ?? CONFIG_FILE);
  const [dir, root = dir] = [dirname(file), repositoryRoot(dirname(file))];
  const found = agentFromFlags(request, dir, outer.cwd) ?? (await guessAgent(dir));
  const agent = recordedIfRun({ ...(found ?? { command: "python3 agent.py" }), ...howToRead(request) });
  const isNew = !existsSync(file);
  const project = isNew
    ? { file, dir, config: validate(configSchema, { cases: CASES_FILE, agent }, { file: "The flags" }) }
    : await loadProject(file, outer.cwd);
  const host = withSecrets(withEnvFiles(outer, dir), agentSecrets(project, outer.env));

  const imported = await importCases(request.from, host);
  const { traces, draft, use = NOTHING_SEEN } = await draftFromSamples(request, project, host);
  const { hosts } = use;
  // A server on this machine may be built from the code under test, and replaying it would hide a change there.
  const services = isNew ? hosts.filter(({ isLocal }) => !isLocal).map((each) => each.host) : [];
  const { read_only_tools = [], handover_tools = [] } = draft ?? {};
  const own = ownCases(imported, draft);
  const needs = needsOf(own ?? []);
  const config = configText({
    cases: CASES_FILE,
    agent: services.length > 0 ? { ...agent, record: { services } } : agent,
    read_only_tools,
    handover_tools,
    judge: request.judge,
    needs,
    outcome: traces.length > 0 && traces.every((trace) => trace.outcome !== undefined),
    schema: schemaPath(dir, root),
  });
  const inForce = isNew ? parseConfig(config, file) : project.config;

  const [casesFile, workflowFile] = [join(dir, CASES_FILE), join(root, WORKFLOW_FILE)];
  const cases = isNew || own ? jsonLines(own ?? STARTER_CASES) : undefined;
  const workflow = await planWorkflow(inForce, root, pathFrom(root, file), host, use);
  const files = await writeMissing(host.cwd, [
    [file, config],
    [casesFile, cases],
    [workflowFile, await workflowText(workflow)],
    // A repository in another language does not ignore the folder that this package was installed in.
    [join(root, ".gitignore"), existsSync(join(root, "node_modules")) ? "node_modules/\n" : undefined],
  ]);
  const result = {
    ...files,
    read_only_tools,
    handover_tools,
    drafted: summarize(draft, traces),
    imported: summarizeImport(imported),
  };
  const context = {
    config: pathFrom(host.cwd, file),
    cases: pathFrom(host.cwd, casesFile),
    workflow: pathFrom(host.cwd, workflowFile),
    hasAgent: found !== undefined,
    missing: needs.filter((need) => !isMet(need, inForce)),
    areMostlyUnchecked: areMostlyUnchecked(own, inForce),
    runsAgent: workflow.traces === undefined,
    keys: workflow.keys,
    installs: workflow.installs.length > 0,
    knowsAction: workflow.action !== ACTION,
    services,
    commands: commandsOf({ project, host }),
  };
  const written = hosts
    .filter((each) => each.wrote && !services.includes(each.host))
    .map((each) => each.host);
  const notices = [
    ...unreadNotices(traces, host),
    ...applying(written.length > 0 && warning("other_hosts", { hosts: written })),
  ];
  return { result, context, notices, masks: host };
}

/** An agent behind a URL must be changed to use the proxy, and recorded traces make no calls. */
function recordedIfRun(agent: Record<string, unknown>): Record<string, unknown> {
  return "command" in agent || "module" in agent ? { ...agent, record: true } : agent;
}

/** The config's settings for reading recorded traces. */
function howToRead({ caseId, records }: InitRequest): Partial<AgentConfig> {
  return { ...(caseId !== undefined && { case_id: caseId }), ...(records !== undefined && { records }) };
}

function unreadNotices(traces: Trace[], { cwd }: Host): Notice[] {
  const unread = new UnreadCounts();
  for (const trace of traces) unread.add(trace);
  return unread.notices(cwd);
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

function summarize(draft: Draft | undefined, traces: Trace[]): InitResult["drafted"] {
  if (!draft) return null;
  const { cases, leftOut } = draft;
  return { cases: cases.length, traces: traces.length, left_out: leftOut, unguarded: unguarded(cases) };
}

/** What a team wrote outranks a draft of the same case. */
function ownCases(imported: Imported | undefined, draft: Draft | undefined): DraftCase[] | undefined {
  if (!imported) return draft?.cases;
  const ids = new Set(imported.cases.map(({ id }) => id));
  return [...imported.cases, ...(draft?.cases.filter(({ id }) => !ids.has(id)) ?? [])];
}

function summarizeImport(imported: Imported | undefined): InitResult["imported"] {
  if (!imported) return undefined;
  const { cases, notCarried } = imported;
  return { cases: cases.length, unguarded: unguarded(cases), not_carried_over: notCarried };
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll("\\", "/");
}

/** The config's `agent`. Paths in flags start from the working directory, and those in a config from its folder. */
function agentFromFlags(request: InitRequest, dir: string, cwd: string): Record<string, unknown> | undefined {
  const { command, url, module, traces } = request;
  const moved = (path: string): string => (isAbsolute(path) ? path : pathFrom(dir, resolve(cwd, path)));
  if (command !== undefined) return { command };
  if (url !== undefined) return { url };
  if (module !== undefined) return { module: moved(module) };
  return traces && { traces: traces.map(moved) };
}

/** Traces from files may be real users', and are redacted. `--input` is the team's own words. */
async function draftFromSamples(
  request: InitRequest,
  project: Project,
  host: Host,
): Promise<{ traces: Trace[]; draft?: Draft; use?: AgentUse }> {
  if (!request.traces && !request.input) return { traces: [] };
  const logged = await readSamples(
    request.traces ?? [],
    { ...project.config.agent, ...howToRead(request) },
    host,
  );
  const run = request.input && (await runSamples(request.input, project, host));
  const traces = [...logged, ...(run?.traces ?? [])];
  const { tools, promote } = project.config;
  const draft = draftCases(traces, tools === undefined ? [] : await readTools(resolve(project.dir, tools)));
  if (draft.cases.length === 0) {
    throw new InputError(
      traces.length === 0
        ? "There are no traces to draft cases from."
        : "No trace is good enough to draft a case from.",
      "A good trace has an answer or a call, no crash, and no outcome of false. Nothing was written.",
    );
  }
  const byCase = groupBy(traces, ({ case_id }) => case_id);
  const loggedIds = new Set(logged.map(({ case_id }) => case_id));
  const cases = draft.cases.map((each) => {
    const redact = loggedIds.has(each.id) ? promote.redact : { ...promote.redact, kinds: ["card" as const] };
    const lasting = { ...each, expect: withoutNearDates(each.expect, host.now()) };
    return withoutPrivateData(lasting, byCase.get(each.id) ?? [], redact, host, draft.read_only_tools);
  });
  return { traces, draft: { ...draft, cases }, use: run?.use };
}

/** An editor finds the schema on a colleague's machine only if the package is installed in the repository. */
function schemaPath(dir: string, root: string): string | undefined {
  const schema = packagePath("schemas", "config.schema.json");
  return pathFrom(root, schema).startsWith("..") ? undefined : pathFrom(dir, schema);
}
