// Checks the samples that Langfuse, any-agent, Jaeger and Inspect exported.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { recordedTraces } from "../../src/agent/recorded.js";
import { holds } from "../targets.js";
import { at, type Call, check, checkPaths, data, load, type Paths } from "./check.js";

/** Paths start at an observation's id. */
const LANGFUSE: Record<string, Paths> = {
  "crewai-2025-07-11": {
    asked: ["231c43964b7e7e63/input/messages/1/content"],
    calls: [],
    answer: "231c43964b7e7e63/output",
  },
  "csharp-agent-with-gemini-2026-03-09": {
    asked: ["5b9ba1e61e2e10fc/input"],
    calls: [
      ["get_custom_report", "5977f5594f537b9e/input", "5977f5594f537b9e/output"],
      ["final_result", "390601577d7e35c2/input", "390601577d7e35c2/output"],
    ],
    // A tool ends this run, so the answer is what the program gave.
    answer: "5b9ba1e61e2e10fc/output",
  },
  "google-adk-2025-08-28": {
    asked: ["f6e4c65297e40c96/input/contents/0/parts/0/text"],
    calls: [
      [
        "say_hello",
        "f6e4c65297e40c96/output/content/parts/0/function_call/args",
        "bded677884f031ce/input/contents/2/parts/0/function_response/response",
        "hello_agent",
      ],
    ],
    answer: "bded677884f031ce/output/content/parts/0/text",
  },
  "langgraph-python-2025-08-22": {
    // This agent sends its instructions with the user's role.
    asked: ["4f6535aaebcda355/input/0/content", "4f6535aaebcda355/input/1/content"],
    calls: [
      [
        "Web-Search",
        "4f6535aaebcda355/output/additional_kwargs/tool_calls/0/function/arguments",
        "21441266a9f21251/output/content",
      ],
    ],
    answer: "5ba09605e0929d78/output/content",
  },
  "openai-agents-2025-09-30": {
    asked: ["98870087af69bf06/input/0/content"],
    calls: [["get_weather", "5b99c3e3411ed17b/input", "5b99c3e3411ed17b/output", "Hello world"]],
    answer: "90d94774e8e3724d/output/output/0/content/0/text",
  },
  "pydantic-ai-with-gemini-2025-12-24": {
    asked: ["8ffb64580a84a3f0/input/0/parts/0/content"],
    calls: [],
    answer: "8ffb64580a84a3f0/output/0/parts/0/content",
  },
};

for (const [stem, paths] of Object.entries(LANGFUSE)) {
  const name = `langfuse/${stem}.trace.json`;
  const observations = at(load(name), "observations") as { id: string }[];
  await checkPaths(name, Object.fromEntries(observations.map((each) => [each.id, each])), paths);
}

/** Model and tool take turns in these files. The spans of Google's agent do not name their parent. */
const ANY_AGENT = {
  GOOGLE: { last: ["final_output"], agent: undefined },
  OPENAI: { last: [], agent: "any_agent" },
  SMOLAGENTS: { last: ["final_answer"], agent: "any_agent" },
};

for (const [stem, { last, agent }] of Object.entries(ANY_AGENT)) {
  const name = `any-agent/${stem}_trace.json`;
  const record = load(name);
  const inSpan = (index: number, path: string): unknown => at(record, `spans/${index}/attributes/${path}`);
  const calls = ["get_current_time", "write_file", ...last].map(
    (tool, turn): Call => [
      tool,
      inSpan(2 * turn + 1, "gen_ai.tool.args"),
      inSpan(2 * turn + 1, "gen_ai.output"),
      agent,
    ],
  );
  await check(
    name,
    record,
    [inSpan(0, "gen_ai.input.messages/1/content")],
    calls,
    at(record, "final_output"),
  );
}

const tags = at(load("jaeger/helm_2.json"), "data/0/spans/0/tags") as { key: string; value: unknown }[];
await checkPaths("jaeger/helm_2.json", Object.fromEntries(tags.map(({ key, value }) => [key, value])), {
  asked: ["gen_ai.prompt.1.content"],
  calls: [],
  answer: "gen_ai.completion.0.content",
});

await checkPaths("inspect/log_formats.json", load("inspect/log_formats.json"), {
  asked: ["samples/0/input"],
  calls: [],
  answer: "samples/0/messages/2/content",
});

// This log was cut down to the results of 11 calls. They must be kept, and the missing calls noted.
const CUT_LOG = "inspect/log_tool_call_error.json";
await checkPaths(CUT_LOG, undefined, { asked: [], calls: [] });
for await (const { steps, unread } of recordedTraces([join(data, CUT_LOG)], { case_id: "case_id" })) {
  const results = at(load(CUT_LOG), "samples/0/messages") as { content: string }[];
  const right = [results.map(({ content }) => content), [{ kind: "result", name: "bash" }]];
  holds(
    `${CUT_LOG}: its results and a warning`,
    isDeepStrictEqual([steps.map(({ text }) => text), unread], right),
  );
}
