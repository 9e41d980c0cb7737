// One weather agent on each Node client. It knows nothing of Tiergate, and prints only its answer.
import { json } from "node:stream/consumers";

const model = "scripted";
const SYSTEM = "You compare the weather of cities.";
const SCHEMA = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const TOOL = { name: "get_weather", description: "Gives a city's weather." };
const getWeather = ({ city }) => `${city} has ${city.length} degrees.`;

const AGENTS = {
  /** The SDK calls the tool itself. */
  async openai_chat(question, stream) {
    const { OpenAI } = await import("openai");
    const messages = [
      { role: "system", content: SYSTEM },
      { role: "user", content: question },
    ];
    const tools = [
      {
        type: "function",
        function: { ...TOOL, parameters: SCHEMA, parse: JSON.parse, function: getWeather },
      },
    ];
    return new OpenAI().chat.completions.runTools({ model, messages, tools, stream }).finalContent();
  },

  async openai_responses(question, stream) {
    const { responses } = new (await import("openai")).OpenAI();
    const input = [{ role: "user", content: question }];
    const request = {
      model,
      instructions: SYSTEM,
      input,
      tools: [{ type: "function", ...TOOL, parameters: SCHEMA }],
    };
    for (;;) {
      const { output } = await (stream
        ? responses.stream(request).finalResponse()
        : responses.create(request));
      const calls = output.filter(({ type }) => type === "function_call");
      if (calls.length === 0) return output[0].content[0].text;
      input.push(...output);
      for (const { call_id, arguments: args } of calls)
        input.push({ type: "function_call_output", call_id, output: getWeather(JSON.parse(args)) });
    }
  },

  async anthropic(question, stream) {
    const client = new (await import("@anthropic-ai/sdk")).Anthropic();
    const messages = [{ role: "user", content: question }];
    const request = {
      model,
      max_tokens: 99,
      system: SYSTEM,
      messages,
      tools: [{ ...TOOL, input_schema: SCHEMA }],
    };
    for (;;) {
      const { content } = await (stream
        ? client.messages.stream(request).finalMessage()
        : client.messages.create(request));
      const calls = content.filter(({ type }) => type === "tool_use");
      if (calls.length === 0) return content[0].text;
      const results = calls.map(({ id, input }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: getWeather(input),
      }));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  },

  async google(question, stream) {
    const tools = [{ functionDeclarations: [{ ...TOOL, parameters: SCHEMA }] }];
    const { chats } = new (await import("@google/genai")).GoogleGenAI({});
    const chat = chats.create({ model, config: { systemInstruction: SYSTEM, tools } });
    for (let message = question; ; ) {
      const chunks = [];
      if (stream) for await (const chunk of await chat.sendMessageStream({ message })) chunks.push(chunk);
      else chunks.push(await chat.sendMessage({ message }));
      const calls = chunks.flatMap((chunk) => chunk.functionCalls ?? []);
      if (calls.length === 0) return chunks.map((chunk) => chunk.text).join("");
      message = calls.map(({ name, args }) => ({
        functionResponse: { name, response: { result: getWeather(args) } },
      }));
    }
  },
};

console.log(
  await AGENTS[process.argv[2]]((await json(process.stdin)).input, process.argv.includes("streamed")),
);
