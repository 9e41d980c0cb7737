import * as z from "zod";
import { isFields } from "../text/json.js";
import {
  agentPrices,
  command,
  parseSwitch,
  paths,
  pattern,
  positiveInteger,
  seconds,
  spendLimits,
  text,
  texts,
  url,
  word,
} from "./fields.js";

const SOURCES = ["traces", "command", "url", "module"] as const;

const headerName = z.string().regex(/^[\w-]+$/, "expected the name of a header");

const variableName = z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable");

/** People paste a whole address, of which only the host counts. */
const serviceHost = z
  .string()
  .transform((given) =>
    given
      .trim()
      .toLowerCase()
      .replace(/^https?:\/\//, "")
      .replace(/\/.*/, ""),
  )
  .refine(
    (host) =>
      /^(\*\.)?[\w.-]+(:\d+)?$|^\[[\da-f:]+\](:\d+)?$/.test(host) &&
      URL.canParse(`https://${host.replace("*", "a")}`),
    "expected a host, such as api.stripe.com, *.example.com or 127.0.0.1:8081",
  );

const recordSchema = z.strictObject({
  services: z
    .preprocess((given) => (typeof given === "string" ? [given] : (given ?? [])), z.array(serviceHost))
    .default([])
    .describe("The hosts of the tools' HTTP back ends, which are recorded and replayed like the model."),
  variables: z
    .union([z.array(variableName), variableName, z.record(variableName, url.nullable())], {
      error: "expected names of environment variables, alone or each with its provider's URL",
    })
    .default([])
    .transform(
      (given): Record<string, string | null> =>
        isFields(given) ? given : Object.fromEntries([given].flat().map((name) => [name, null])),
    )
    .describe(
      "For a client that ignores proxies: the variables that hold its base URL. A list, or each with the URL to use where it is not set.",
    ),
  ignore: z
    .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(pattern))
    .default([])
    .describe("Patterns for text that may differ between requests that match."),
  ignore_fields: texts
    .default([])
    .describe(
      "Fields of a request that may differ, as dotted paths such as `seed`, `messages.*.id` or `headers.x-run`.",
    ),
});

export type RecordConfig = z.output<typeof recordSchema>;

const agentFields = z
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
    reset: command.optional().describe("Runs before each trial, to reset a database or other state."),
    concurrency: positiveInteger
      .default(4)
      .describe("Runs of the agent at a time. With `reset`, the default is 1."),
    timeout: seconds.default(120).describe("Seconds that one run of the agent may take."),
    retries: z.int().min(0).max(10).default(2).describe("Further tries after a fault that may pass."),
    keep_alive: z
      .preprocess((given) => parseSwitch(given) ?? given, z.boolean())
      .optional()
      .describe(
        "`true` keeps the processes of `command` or `module` running: a line of JSON in, a line out.",
      ),
    record: z
      .preprocess(
        (given) => (given === null ? true : (parseSwitch(given) ?? given)),
        z.union([recordSchema, z.boolean()]).optional(),
      )
      .transform((given) => (given === true ? recordSchema.parse({}) : given || undefined))
      .optional()
      .describe("`true` sends the agent's model calls through Tiergate, which records and replays them."),
    prices: agentPrices
      .optional()
      .describe("What the agent's model costs, which makes cost a measure. It needs `record`."),
    limits: spendLimits
      .optional()
      .describe(
        "Caps on the live model calls of the agent and the simulated user. Trials past a cap are errors. It needs `record`.",
      ),
  })
  .refine((agent) => SOURCES.filter((source) => agent[source] !== undefined).length === 1, {
    error: "it needs exactly one source of traces",
    params: { fix: `Give one of: ${SOURCES.join(", ")}.` },
  })
  .refine(({ record, traces }) => !(record && traces), {
    path: ["record"],
    error: "an agent that Tiergate does not run makes no calls to record",
    params: { fix: "Remove it. `recordings` keeps the traces without it." },
  })
  .refine(({ reset, traces }) => !(reset && traces), {
    path: ["reset"],
    error: "an agent that Tiergate does not run has no trials to reset",
    params: { fix: "Remove it." },
  })
  .refine(
    ({ url, record }) => !(url && record?.services.length && Object.keys(record.variables).length === 0),
    {
      path: ["record", "services"],
      error: "an agent behind a URL gets no proxy, so its calls to these would not be seen",
      params: {
        fix: "Name each service's base URL under record.variables, and have the agent take it from base_urls.",
      },
    },
  )
  .refine(({ keep_alive, url, traces }) => !(keep_alive && (url || traces)), {
    path: ["keep_alive"],
    error: "Tiergate starts processes only for a command or a module",
    params: { fix: "Remove it." },
  })
  .refine(({ record, prices, limits }) => record || !(prices || limits), {
    error: "prices and limits apply to the model calls that Tiergate sees",
    params: { fix: "Add record: true, or remove them." },
  })
  .refine(({ limits, prices }) => limits?.usd === undefined || prices, {
    path: ["limits", "usd"],
    error: "a cap on cost needs prices",
    params: { fix: "Give agent.prices, or cap tokens instead." },
  });

/** A reset would pull the state from under the trials that run beside it. */
export const agentSchema = z.preprocess(
  (given) => (isFields(given) && given.reset ? { concurrency: 1, ...given } : given),
  agentFields,
);

export type AgentConfig = z.output<typeof agentSchema>;
