/**
 * Reads every conversation in the public trace-formats data, and checks its user turns, calls, arguments, results
 * and answer.
 *
 *     TIERGATE_DATA=... npx tsx bench/trace-formats.ts
 *
 * The right values owe nothing to the reader. Names are written out here, and every other value is taken
 * from the raw file by a path that is written out here.
 */
import { holds } from "./targets.js";
import { at, type Call, check, checkPaths, load, type Paths, unread } from "./trace-formats/check.js";
import "./trace-formats/exports.js";

/** For each API: the arguments and result of the two parallel calls, those of the one call, and what a response holds. */
const APIS = {
  anthropic: {
    parallel: (n: number) => [`messages/1/content/${n}/input`, `messages/2/content/${n}/content`],
    single: ["messages/1/content/0/input", "messages/2/content/0/content"],
    args: "content/0/input",
    text: "content/0/text",
  },
  "chat-completions": {
    parallel: (n: number) => [`messages/1/tool_calls/${n}/function/arguments`, `messages/${2 + n}/content`],
    single: ["messages/1/tool_calls/0/function/arguments", "messages/2/content"],
    args: "choices/0/message/tool_calls/0/function/arguments",
    text: "choices/0/message/content",
  },
  responses: {
    parallel: (n: number) => [`input/${1 + n}/arguments`, `input/${3 + n}/output`],
    single: ["input/2/arguments", "input/3/output"],
    args: "output/-1/arguments",
    text: "output/-1/content/0/text",
  },
};

for (const [api, paths] of Object.entries(APIS)) {
  for (const round of ["", "followup-"]) {
    for (const kind of ["parallelToolCallsRequest", "toolCallRequest"]) {
      const name = `lingua/snapshots/${kind}/${api}/${round}`;
      const record = { request: load(`${name}request.json`), response: load(`${name}response.json`) };
      const earlier = ([args = "", result = ""]: string[]): Call => [
        "get_weather",
        at(record.request, args),
        at(record.request, result),
      ];
      const question = at(record.request, `${api === "responses" ? "input" : "messages"}/0/content`);
      if (kind === "toolCallRequest") {
        const last: Call = ["get_weather", at(record.response, paths.args), undefined];
        await check(`${name}*`, record, [question], round ? [earlier(paths.single), last] : [last], "");
      } else {
        const asked = round ? [question, "What should I do next?"] : [question];
        const calls = [0, 1].map(paths.parallel).map(earlier);
        await check(`${name}*`, record, asked, calls, at(record.response, paths.text));
      }
    }
  }
}

const IMPORTS: Record<string, Paths> = {
  "ai-sdk-input-tool-call-tool-result": {
    asked: ["input/messages/0/content/0/text"],
    calls: [
      [
        "getWeatherInformation",
        "input/messages/1/content/0/input",
        "input/messages/2/content/0/output/value",
      ],
      ["showWeatherInformation", "output/content/0/input"],
    ],
  },
  "ai-sdk-multi-round-tool-use": {
    asked: ["input/prompt"],
    calls: [
      ["get_store_price", "output/steps/0/content/1/input", "output/steps/0/content/3/output"],
      ["get_store_price", "output/steps/0/content/2/input", "output/steps/0/content/4/output"],
      ["apply_discount", "output/steps/1/content/1/input", "output/steps/1/content/2/output"],
    ],
    answer: "output/steps/2/content/1/text",
  },
  "langchain-langgraph-dual-tool-call-repr": {
    asked: ["input/messages/0/content"],
    calls: [["get_weather", "output/messages/0/content/0/input"]],
  },
  "langchain-output-messages-wrapper-tool-loop": {
    asked: ["input/messages/0/content"],
    calls: [
      ["get_track", "output/messages/1/tool_calls/0/args", "output/messages/2/content"],
      ["get_track_credits", "output/messages/1/tool_calls/1/args", "output/messages/3/content"],
    ],
    answer: "output/messages/4/content",
  },
};

for (const [stem, paths] of Object.entries(IMPORTS)) {
  const name = `lingua/import-cases/${stem}.spans.json`;
  await checkPaths(name, at(load(name), "0"), paths);
}

/** Each call as `agent tool`, the attributes of a tool's span, and paths among the spans, by start. */
const SPANS = {
  adk: {
    asked: "2/gcp.vertex.agent.llm_request/contents/0/parts/0/text",
    calls: ["math_agent calculator"],
    args: "gcp.vertex.agent.tool_call_args",
    result: "gcp.vertex.agent.tool_response",
    answer: "-2/gcp.vertex.agent.llm_response/content/parts/0/text",
  },
  claude: {
    asked: "0/input.value",
    calls: [
      ...["ClaudeAgentSDK.query Agent", "ClaudeAgentSDK.query Agent"],
      ...["research-specialist Bash", "research-specialist Bash"],
      ...["ClaudeAgentSDK.query Agent", "math-specialist Bash"],
    ],
    args: "input.value",
    result: "output.value",
    answer: "0/output.value",
  },
  openai_agents_genai: {
    asked: "2/gen_ai.input.messages/1/parts/0/content",
    calls: [
      ...["coordinator ask_research_specialist", "research_specialist lookup_stock_price"],
      ...[
        "coordinator ask_math_specialist",
        "math_specialist multiply_numbers",
        "math_specialist multiply_numbers",
      ],
    ],
    args: "gen_ai.tool.call.arguments",
    result: "gen_ai.tool.call.result",
    answer: "-1/gen_ai.output.messages/0/parts/0/content",
  },
  openai_agents_openinference: {
    asked: "4/llm.input_messages.1.message.content",
    calls: [
      ...["coordinator ask_math_specialist", "math_specialist multiply_numbers"],
      ...["math_specialist divide_numbers", "math_specialist divide_numbers"],
    ],
    args: "input.value",
    result: "output.value",
    answer: "-1/llm.output_messages.0.message.contents.0.message_content.text",
  },
};

for (const [stem, { asked, calls, args, result, answer }] of Object.entries(SPANS)) {
  const name = `strands/${stem}_live_spans.json`;
  const spans = load(name) as { start_time: number; attributes: Record<string, unknown> }[];
  const attributes = spans.toSorted((a, b) => a.start_time - b.start_time).map((span) => span.attributes);
  const ran = attributes.filter((each) => each["tool.name"] ?? each["gen_ai.tool.name"]);
  const right = ran.map((span, index): Call => {
    const [agent, tool = ""] = calls[index]?.split(" ") ?? [];
    return [tool, at(span, args), at(span, result), agent];
  });
  await check(name, spans, [at(attributes, asked)], right, at(attributes, answer));
}

holds(`files that no check read: ${[...unread].join(", ") || "none"}`, unread.size === 0);
