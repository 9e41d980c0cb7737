import { FORMATS } from "./conversation.js";

const { spans } = FORMATS["GenAI spans"];
const date = (seconds) => new Date(seconds * 1000).toISOString();

/** Each span as Langfuse takes it in: the content moves out of the attributes. */
export const langfuseObservations = spans.map(({ attributes, ...each }) => ({
  id: each.span_id,
  traceId: "t",
  parentObservationId: each.parent_span_id,
  type: { chat: "GENERATION", execute_tool: "TOOL" }[attributes["gen_ai.operation.name"]] ?? "SPAN",
  name: attributes["gen_ai.tool.name"] ?? each.name,
  startTime: date(each.start_time),
  endTime: date(each.end_time),
  level: each.status?.code === "ERROR" ? "ERROR" : "DEFAULT",
  input: attributes["gen_ai.input.messages"] ?? attributes["gen_ai.tool.call.arguments"] ?? null,
  output: attributes["gen_ai.output.messages"] ?? attributes["gen_ai.tool.call.result"] ?? null,
  metadata: each.parent_span_id ? {} : { case_id: "a" },
}));

const inSnakeCase = (record) =>
  Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]),
  );

const tags = (fields) => Object.entries(fields).map(([key, value]) => ({ key, value }));

const jaegerTrace = (traceID, list) => ({
  traceID,
  processes: { p1: { serviceName: "trips", tags: tags({ case_id: "a" }) } },
  spans: list.map((each) => ({
    traceID,
    spanID: each.span_id,
    operationName: each.name,
    references: each.parent_span_id ? [{ refType: "CHILD_OF", spanID: each.parent_span_id }] : [],
    startTime: each.start_time * 1e6,
    duration: (each.end_time - each.start_time) * 1e6,
    tags: tags({ ...each.attributes, error: each.status?.code === "ERROR" }),
    processID: "p1",
  })),
});

const trace = { id: "t", timestamp: date(1.7e9), bookmarked: false };

/** The conversation of STEPS as the records of each export, for the case "a". */
export const EXPORTS = {
  "a trace of Langfuse's API": [{ ...trace, observations: langfuseObservations }],
  "a download from Langfuse's page": [
    {
      trace: {
        ...trace,
        observations: langfuseObservations.map((each) => ({ ...each, input: null, output: null })),
      },
      observations: langfuseObservations,
    },
  ],
  "a page of Langfuse's observations": [{ data: langfuseObservations, meta: { page: 1 } }],
  "Langfuse's observations in blob storage": langfuseObservations.map(inSnakeCase),
  "Jaeger, beside a health check": [
    { data: [jaegerTrace("health", spans.slice(-1)), jaegerTrace("t", spans)] },
  ],
};
