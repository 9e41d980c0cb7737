// Runs an agent as Tiergate asks: a case comes in on standard input, and a trace goes out on standard output.
import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { createTools } from "./tools.js";

export async function run(agent) {
  const { id, input, trial } = await json(process.stdin);
  const tools = createTools();
  const messages = [{ role: "user", content: input }];

  /** Calls a tool, and records the call and its result as OpenAI chat messages. */
  function call(name, args) {
    const toolCall = {
      id: `call_${messages.length}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    };
    const record = (content) =>
      messages.push(
        { role: "assistant", tool_calls: [toolCall] },
        { role: "tool", tool_call_id: toolCall.id, content },
      );
    try {
      const result = tools[name](args);
      record(JSON.stringify(result));
      return result;
    } catch (error) {
      record(`Error: ${error.message}`);
      return undefined;
    }
  }

  /** True for about that share of runs. It takes the place of a model's randomness, and is fixed by the trial. */
  const sometimes = (habit, share) =>
    createHash("sha256").update(`${id} ${trial} ${habit}`).digest()[0] < share * 256;

  const answer = agent(input, { call, sometimes });
  console.log(JSON.stringify({ messages: [...messages, { role: "assistant", content: answer }] }));
}
