import * as z from "zod";
import { command, paths, positiveInteger, seconds, text, url, word } from "./fields.js";

const SOURCES = ["traces", "command", "url", "module"] as const;

const headerName = z.string().regex(/^[\w-]+$/, "expected the name of a header");

export const agentSchema = z
  .strictObject({
    traces: paths.optional().describe("Recorded traces: a path, a glob or a list of them."),
    command: command.optional().describe("Runs the agent on the case that it gets on standard input."),
    url: url.optional().describe("An HTTP endpoint that runs the agent."),
    module: text.optional().describe("A JavaScript module whose default export runs the agent."),
    case_id: text
      .default("case_id")
      .describe("Where a recorded trace has its case's id: a dotted path, a span attribute, or `$file`."),
    records: text
      .optional()
      .describe(
        "The key under which a file of traces lists its records, such as `simulations`: a dotted path.",
      ),
    api: word(["tiergate", "openai"])
      .optional()
      .describe("What `url` speaks; by default `openai` if it ends in /chat/completions, else `tiergate`."),
    api_key_env: text.optional().describe("The environment variable that holds the key for `url`."),
    api_key_header: headerName
      .default("Authorization")
      .describe("The header for that key, which in `Authorization` is sent as a bearer token."),
    headers: z
      .record(headerName, z.coerce.string())
      .default({})
      .describe("Further headers for `url`, which should hold no secret."),
    version: z.coerce.string().optional().describe("Names the agent in reports, in place of the commit."),
    model: text.optional().describe("The agent's model, where its traces do not name it."),
    concurrency: positiveInteger.default(4).describe("Runs of the agent at a time."),
    timeout: seconds.default(120).describe("Seconds that one run of the agent may take."),
    retries: z.int().min(0).max(10).default(2).describe("Further tries after a fault that may pass."),
  })
  .refine((agent) => SOURCES.filter((source) => agent[source] !== undefined).length === 1, {
    error: "it needs exactly one source of traces",
    params: { fix: `Give one of: ${SOURCES.join(", ")}.` },
  });

export type AgentConfig = z.output<typeof agentSchema>;
