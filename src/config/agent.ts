import { z } from "zod";
import { command, paths, positiveInteger, seconds, text, url } from "./fields.js";

const SOURCES = ["traces", "command", "url", "module"] as const;

export const agentSchema = z
  .strictObject({
    traces: paths.optional().describe("Recorded traces: a path, a glob or a list of them."),
    command: command.optional().describe("Runs the agent on the case that it gets on standard input."),
    url: url.optional().describe("An HTTP endpoint that runs the agent."),
    module: text.optional().describe("A JavaScript module whose default export runs the agent."),
    version: z.coerce.string().optional().describe("Names the agent in reports, in place of the commit."),
    model: text.optional().describe("The agent's model, where its traces do not name it."),
    concurrency: positiveInteger.default(4).describe("Runs of the agent at a time."),
    timeout: seconds.default(120).describe("Seconds that one run of the agent may take."),
  })
  .refine((agent) => SOURCES.filter((source) => agent[source] !== undefined).length === 1, {
    error: "it needs exactly one source of traces",
    params: { mend: `Give one of: ${SOURCES.join(", ")}.` },
  });

export type AgentConfig = z.output<typeof agentSchema>;
