import { stringify } from "yaml";
import { type Need, RECORDINGS_FOLDER } from "../../domain/setup.js";
import type { ToolKinds } from "../../tiers/rules/tool-kinds.js";

export interface ConfigPlan extends ToolKinds {
  cases: string;
  /** The keys of the `agent` section. */
  agent: Record<string, unknown>;
  /** The model that judges, and that meets what else the cases need. */
  judge?: string;
  needs: Need[];
  /** Whether the traces carry their `outcome`. */
  outcome: boolean;
  /** The path of the config's JSON Schema, where an editor can reach it. */
  schema?: string;
}

const flow = (value: unknown): string =>
  stringify(value, {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
  }).trimEnd();

/** A key with its value or, where there is none, commented out with an example. */
function setting(key: string, value: unknown, example: string): string {
  const isSet = value !== undefined && !(Array.isArray(value) && value.length === 0);
  return isSet ? `  ${key}: ${flow(value)}` : `  # ${key}: ${example}`;
}

/** A section, commented out whole unless it is on. */
function section(on: boolean, lines: string[]): string {
  return lines.map((line) => (on ? line : `# ${line}`)).join("\n");
}

const ABOUT_RECORD = `  # The agent's calls go through Tiergate's proxy. It builds the trace from the model's, and replays them in a pull
  # request. Tools really run, but calls to the hosts in \`record: {services: [...]}\` are replayed too.`;

/** A new `tiergate.yml`, which explains itself. */
export function configText(plan: ConfigPlan): string {
  const agent = Object.entries(plan.agent).flatMap(([key, value]) => [
    ...(key === "record" ? [ABOUT_RECORD] : []),
    setting(key, value, ""),
  ]);
  const model = flow(plan.judge ?? "your-judge-model");
  const meets = (need: Need): boolean => plan.judge !== undefined && plan.needs.includes(need);
  const verify = [
    section(plan.outcome || meets("verify.judge"), ["verify:"]),
    section(plan.outcome, ["  outcome: true"]),
    ...(plan.needs.includes("verify.judge")
      ? [section(meets("verify.judge"), [`  judge: {model: ${model}}`])]
      : []),
  ];
  const user = `
# Plays the user in cases with a goal.
${section(meets("user.model"), ["user:", `  model: ${model}`])}
`;
  return `${plan.schema ? `# yaml-language-server: $schema=${plan.schema}\n` : ""}# Paths are relative to this file. The \`doctor\` command checks it.

# The regression set, in JSONL, JSON, YAML or CSV.
cases: ${flow(plan.cases)}

# Tool definitions, in OpenAI, Anthropic or MCP form. With them, every call's arguments are checked.
# tools: tools.json

# One of command, url, module and traces. A command gets {"id": ..., "input": ...} on standard input,
# and prints its answer, or a trace such as {"messages": [...]}.
agent:
${agent.join("\n")}${"traces" in plan.agent ? "" : "\n  # reset: ./reset-db.sh   # runs before each trial"}

# The baseline gets as many trials of each case as the agent's noise calls for, from 4 to 20.
pin:
  trials: auto

# \`pin\` keeps each trial in this folder, to be committed. These files hold whole conversations: prompts, users'
# words and tool results. Secrets and card numbers are masked, and other personal data is not.
${section(!("traces" in plan.agent), [`recordings: ${RECORDINGS_FOLDER}`])}

# L1: free rules, on every push.
checks:
  # Calls to these change nothing, so the agent may make them in any case.
${setting("read_only_tools", plan.read_only_tools, '["get_*", "search_*"]')}
  # These give the task to a person. A rise in their use is tested like any other change for the worse.
${setting("handover_tools", plan.handover_tools, "[escalate]")}
  # forbidden_tools: [delete_account]

# L2: a judge for pull requests, on any OpenAI-compatible endpoint. It should be clearly stronger than the agent.
${section(plan.judge !== undefined, ["judge:", `  model: ${model}`, "  api_key_env: OPENAI_API_KEY", "  # base_url: http://localhost:8080/v1"])}

# agent-quality, tool-use, knowledge-qa, multi-agent, or the path of your own.
# rubric: agent-quality

# L3: the truth, on release tags. One or more of outcome, command, judge and labels.
${verify.join("\n")}
${plan.needs.includes("user.model") ? user : ""}`;
}
