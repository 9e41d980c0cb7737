/**
 * Reads every conversation in the public trace-formats data, and checks its calls, arguments, results and answer.
 *
 *     TIERGATE_DATA=... npx tsx bench/trace-formats.ts
 *
 * The right values owe nothing to the reader. Names are written out here, and every other value is taken
 * from the raw file by a path that is written out here.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { recordedTraces } from "../src/agent/recorded.js";
import { finalAnswer, type Trace } from "../src/domain/trace.js";
import { dataFolder, scratchFolder } from "./data.js";
import { holds } from "./targets.js";

type Call = [name: string, args: unknown, result: unknown, agent?: string];

const data = dataFolder("trace-formats");
const scratch = scratchFolder();
const unread = new Set(
  readdirSync(data, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json")),
);

function load(name: string): unknown {
  unread.delete(join(name));
  return JSON.parse(readFileSync(join(data, name), "utf8"));
}

/** Formats differ in whether data is JSON text. */
function parsed(value: unknown): unknown {
  return typeof value === "string" && /^[[{]/.test(value) ? JSON.parse(value) : value;
}

/** The value at a path of keys, in which -1 is a list's last item. A path that leads nowhere is an error. */
function at(root: unknown, path: string): unknown {
  return path.split("/").reduce((outer, key) => {
    const holder = parsed(outer);
    const value = Array.isArray(holder) ? holder.at(Number(key)) : (holder as Record<string, unknown>)[key];
    if (value === undefined) throw new Error(`There is no ${key} in ${path}.`);
    return value;
  }, root);
}

async function check(name: string, record: unknown, calls: Call[], answer: unknown): Promise<void> {
  const file = join(scratch, "trace.json");
  writeFileSync(file, JSON.stringify(record));
  const traces: Trace[] = [];
  for await (const trace of recordedTraces([file], { case_id: "$file" })) traces.push(trace);
  const found = traces.map((trace) => ({
    calls: trace.steps.flatMap(({ calls, agent }) =>
      calls.map((call) => [call.name, call.args, parsed(call.result?.text), agent]),
    ),
    answer: finalAnswer(trace),
  }));
  const right = [
    {
      calls: calls.map(([tool, args, result, agent]) => [tool, parsed(args), parsed(result), agent]),
      answer,
    },
  ];
  const isRight = isDeepStrictEqual(found, right);
  holds(`${name}: ${calls.length} calls`, isRight);
  if (!isRight) console.dir({ found, right }, { depth: 6 });
}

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
      if (kind === "toolCallRequest") {
        const last: Call = ["get_weather", at(record.response, paths.args), undefined];
        await check(`${name}*`, record, round ? [earlier(paths.single), last] : [last], "");
      } else {
        await check(
          `${name}*`,
          record,
          [0, 1].map(paths.parallel).map(earlier),
          at(record.response, paths.text),
        );
      }
    }
  }
}

const IMPORTS: Record<string, { calls: [name: string, args: string, result?: string][]; answer?: string }> = {
  "ai-sdk-input-tool-call-tool-result": {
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
    calls: [
      ["get_store_price", "output/steps/0/content/1/input", "output/steps/0/content/3/output"],
      ["get_store_price", "output/steps/0/content/2/input", "output/steps/0/content/4/output"],
      ["apply_discount", "output/steps/1/content/1/input", "output/steps/1/content/2/output"],
    ],
    answer: "output/steps/2/content/1/text",
  },
  "langchain-langgraph-dual-tool-call-repr": {
    calls: [["get_weather", "output/messages/0/content/0/input"]],
  },
  "langchain-output-messages-wrapper-tool-loop": {
    calls: [
      ["get_track", "output/messages/1/tool_calls/0/args", "output/messages/2/content"],
      ["get_track_credits", "output/messages/1/tool_calls/1/args", "output/messages/3/content"],
    ],
    answer: "output/messages/4/content",
  },
};

for (const [stem, { calls, answer }] of Object.entries(IMPORTS)) {
  const name = `lingua/import-cases/${stem}.spans.json`;
  const list = load(name);
  const raw = (path: string | undefined): unknown => path && at(list, `0/${path}`);
  await check(
    name,
    list,
    calls.map(([tool, args, result]) => [tool, raw(args), raw(result)]),
    raw(answer) ?? "",
  );
}

/** Each call as `agent tool`, the attributes of a tool's span, and the answer's path among the spans, by start. */
const SPANS = {
  adk: {
    calls: ["math_agent calculator"],
    args: "gcp.vertex.agent.tool_call_args",
    result: "gcp.vertex.agent.tool_response",
    answer: "-2/gcp.vertex.agent.llm_response/content/parts/0/text",
  },
  claude: {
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
    calls: [
      ...["coordinator ask_math_specialist", "math_specialist multiply_numbers"],
      ...["math_specialist divide_numbers", "math_specialist divide_numbers"],
    ],
    args: "input.value",
    result: "output.value",
    answer: "-1/llm.output_messages.0.message.contents.0.message_content.text",
  },
};

for (const [stem, { calls, args, result, answer }] of Object.entries(SPANS)) {
  const name = `strands/${stem}_live_spans.json`;
  const spans = load(name) as { start_time: number; attributes: Record<string, unknown> }[];
  const attributes = spans.toSorted((a, b) => a.start_time - b.start_time).map((span) => span.attributes);
  const ran = attributes.filter((each) => each["tool.name"] ?? each["gen_ai.tool.name"]);
  const right = ran.map((span, index): Call => {
    const [agent, tool = ""] = calls[index]?.split(" ") ?? [];
    return [tool, at(span, args), at(span, result), agent];
  });
  await check(name, spans, right, at(attributes, answer));
}

holds(`files that no check read: ${[...unread].join(", ") || "none"}`, unread.size === 0);
