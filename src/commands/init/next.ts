import type { InitResult } from "../../domain/setup.js";
import { commandLine } from "../../run/command-line.js";
import type { Setup } from "../../run/setup.js";
import { list } from "../../text/phrases.js";
import { ACTION } from "./workflow.js";

interface Written {
  config: string;
  cases: string;
  workflow: string;
  /** Whether the agent was named or found. */
  hasAgent: boolean;
}

/** What is left to do after `init`, in order. */
export function stepsAfterInit(
  result: Omit<InitResult, "next">,
  files: Written,
  setup: Pick<Setup, "project" | "host">,
): string[] {
  const wrote = (file: string): boolean => result.written.includes(file);
  const command = (name: string): string => `\`${commandLine(name, setup)}\``;
  const steps = [
    wrote(files.config) && !files.hasAgent && `Set \`agent.command\` in ${files.config}: no agent was found.`,
    aboutCases(result, files),
    result.read_only_tools.length > 0 &&
      `${wrote(files.config) ? "Check" : "Set"} \`checks.read_only_tools\` in ${files.config}. By their names, these change nothing: ${list(result.read_only_tools, 20)}.`,
    `Run ${command("pin")} on a version of the agent that you trust, then ${command("run")} after each change. ${command("doctor")} finds weak spots.`,
    wrote(files.workflow) &&
      `In ${files.workflow}, replace OWNER in \`${ACTION}\` with the account that hosts Tiergate, and install what your agent needs.`,
  ];
  return steps.filter((step) => typeof step === "string");
}

function aboutCases(
  { drafted, written }: Omit<InitResult, "next">,
  { cases, config }: Written,
): string | undefined {
  if (!written.includes(cases))
    return drafted ? `The drafts were not saved, as ${cases} exists. Move it away to get them.` : undefined;
  if (!drafted) {
    return `Replace the starter cases in ${cases} with real requests, and give each an \`expect\`. As they are, they only check that the agent answers.`;
  }
  const weak =
    drafted.unguarded.length > 0
      ? ` An idle agent would pass ${list(drafted.unguarded)}: add \`expect.contains\` or \`expect.calls\` there, or a judge.`
      : "";
  const use = written.includes(config) ? "" : ` Name that file under \`cases\` in ${config}.`;
  return `Read the drafts in ${cases}. They expect what the agent did, right or wrong.${weak}${use}`;
}
