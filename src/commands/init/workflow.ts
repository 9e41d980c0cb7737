// Fits the example workflow to a project, so that it works as it is written.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import type { AgentConfig } from "../../config/agent.js";
import type { Config } from "../../config/schema.js";
import { ACTION } from "../../domain/setup.js";
import { type Host, packagePath } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { CONFIG_FILE } from "../../text/commands.js";
import type { AgentUse } from "./samples.js";

export const WORKFLOW_FILE = ".github/workflows/tiergate.yml";

export interface WorkflowPlan {
  /** The config's path, from the top of the repository. */
  config: string;
  action: string;
  /** The variables that hold the agent's keys. Each comes from the secret of its name. */
  keys: string[];
  /** The variables that hold its models' addresses, with their values. */
  addresses: Record<string, string>;
  /** Commands that install what the agent needs, each with its folder. */
  installs: { run: string; "working-directory"?: string }[];
  /** Where the config reads recorded traces, if Tiergate does not run the agent. */
  traces?: string[];
}

/** For each language, the first of these files that a project has tells how to install it. */
const PYTHON = {
  "uv.lock": 'pipx install uv && uv sync --frozen && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',
  "poetry.lock":
    'pipx install poetry && poetry install && echo "$(poetry env info --path)/bin" >> "$GITHUB_PATH"',
  "requirements.txt": "pip install -r requirements.txt",
  "pyproject.toml": "pip install .",
};
const NODE = {
  "pnpm-lock.yaml": "corepack enable && pnpm install",
  "yarn.lock": "corepack enable && yarn install",
  "package-lock.json": "npm ci",
  "package.json": "npm install",
};

const USUAL_KEYS = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"];
const OTHER_PROVIDERS_KEY =
  /^((AZURE(_OPENAI)?|GOOGLE(_GENERATIVE_AI)?|MISTRAL|GROQ|COHERE|DEEPSEEK|XAI|OPENROUTER|TOGETHER|FIREWORKS)_API_KEY|ANTHROPIC_AUTH_TOKEN)$/;
/** GitHub allows no secret whose name starts with its own. */
const SECRET_NAME = /^(?!GITHUB_)[a-z_]\w*$/i;
/** A line of a `.env` file that sets a key. */
const KEY_IN_FILE = /(?<=^(?:export +)?)[A-Z][A-Z\d_]*_(?:KEY|TOKEN)(?= *=)/gm;

/** `config` is the config file's path from `root`, the top of the repository. */
export async function planWorkflow(
  { agent }: Config,
  root: string,
  config: string,
  { env, mask }: Host,
  use: AgentUse,
): Promise<WorkflowPlan> {
  const folders = [...new Set([dirname(config), "."])];
  const found = (names: string[]): { folder: string; name: string }[] =>
    folders
      .flatMap((folder) => names.map((name) => ({ folder, name })))
      .filter(({ folder, name }) => existsSync(join(root, folder, name)));
  const textOf = async (...names: string[]): Promise<string> =>
    (await Promise.all(found(names).map(({ folder, name }) => readText(join(root, folder, name))))).join(
      "\n",
    );

  const installs = languagesOf(agent).flatMap((commands) =>
    found(Object.keys(commands))
      .slice(0, 1)
      .map(({ folder, name }) => ({
        run: commands[name] as string,
        "working-directory": folder === "." ? undefined : folder,
      })),
  );
  // Without its base URL, a client would send a gateway's key to the provider's own address.
  const addresses = Object.entries(env).flatMap(([name, value = ""]) => {
    const url = /_(URL|BASE|ENDPOINT|HOST)$/.test(name) && URL.canParse(value) ? new URL(value) : undefined;
    if (!url || !use.modelHosts.includes(url.host)) return [];
    return [
      { name, value, isSecret: Boolean(url.username || url.password || url.search) || mask(value) !== value },
    ];
  });
  const keys = agent.url
    ? [agent.api_key_env ?? []].flat()
    : [
        ...USUAL_KEYS,
        ...Object.keys(env).filter((name) => OTHER_PROVIDERS_KEY.test(name)),
        ...((await textOf(".env", ".env.example")).match(KEY_IN_FILE) ?? []),
        ...use.keys,
        ...addresses.filter(({ isSecret }) => isSecret).map(({ name }) => name),
      ].filter((name) => SECRET_NAME.test(name));
  const [, repository] =
    /"tiergate":\s*"(?:github:|[^"]*github\.com[:/])([\w-]+\/[\w.-]+?)(?:\.git)?["#]/.exec(
      await textOf("package.json"),
    ) ?? [];
  const action = repository ? ACTION.replace(/^[^@]+/, repository) : ACTION;
  const plain = addresses.filter(({ isSecret }) => !isSecret && !agent.url);
  return {
    config,
    action,
    keys: [...new Set(keys)],
    addresses: Object.fromEntries(plain.map(({ name, value }) => [name, value])),
    installs,
    traces: agent.traces,
  };
}

/** A project in Python has a package.json too, if Tiergate was installed in it. The Action does not need that. */
function languagesOf({ command, module }: AgentConfig): Record<string, string>[] {
  if (module !== undefined) return [NODE];
  if (command === undefined) return [];
  const line = [command].flat().join(" ");
  if (/\b(python3?|uv|poetry)\b|\.py\b/.test(line)) return [PYTHON];
  return /\b(node|npx|npm|pnpm|yarn|tsx)\b/.test(line) ? [NODE] : [PYTHON, NODE];
}

const PREPARE = /^ +# Here, install .*\n/gm;
const AGENTS_KEYS = /^ +env:\n(?: {10}.*\n)+/gm;
const GATE_INPUTS = /^( +- uses: OWNER.*\n(?: +id: .*\n)?)(?: +with:\n)?/gm;

/** The recipe is edited as text, which keeps its comments where they are. */
export async function workflowText(plan: WorkflowPlan): Promise<string> {
  const recipe = await readText(packagePath("examples", "workflows", "tiergate.yml"));
  const secrets = Object.fromEntries(plan.keys.map((key) => [key, `\${{ secrets.${key} }}`]));
  const env = { ...secrets, ...plan.addresses };
  const isRun = plan.traces === undefined;
  const withConfig = (step: string, start: string): string =>
    plan.config === CONFIG_FILE ? step : start + yamlLines({ with: { config: plan.config } }, "        ");
  return recipe
    .replace(AGENTS_KEYS, () => (isRun && plan.keys.length > 0 ? yamlLines({ env }, "        ") : ""))
    .replace(PREPARE, (comment) => stepsBeforeGate(plan, env) ?? comment)
    .replace(GATE_INPUTS, withConfig)
    .replaceAll(ACTION, plan.action);
}

function stepsBeforeGate({ traces, installs }: WorkflowPlan, env: object): string | undefined {
  if (!traces) return installs.length > 0 ? yamlLines(installs, "      ") : undefined;
  const step = { name: "Record the agent's traces", run: "./record-traces.sh", env };
  const about = `Here, run this commit's agent on every case, and write its traces to ${JSON.stringify(traces.join(", "))}:`;
  return `      # ${about}\n${yamlLines([step], "      # ")}`;
}

function yamlLines(value: unknown, lead: string): string {
  return stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, lead);
}
