// Version 1, which the baseline was pinned on: an ordinary tool-calling loop. It returns only its answer.
// Its calls go through Tiergate's proxy, which sees them.
import { chat } from "./chat.js";
import { PROMPTS, systemPrompt } from "./prompts.js";
import { callTool, newCalendar, TOOLS } from "./tools.js";

const MOST_STEPS = 10;

export default async function answer({ input }, prompts = PROMPTS) {
  const calendar = newCalendar();
  const messages = [
    { role: "system", content: systemPrompt(prompts, input) },
    { role: "user", content: input },
  ];
  for (let step = 0; step < MOST_STEPS; step++) {
    const message = await chat(messages, TOOLS);
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const call of message.tool_calls)
      messages.push({ role: "tool", tool_call_id: call.id, content: callTool(call.function, calendar) });
  }
  return "Sorry, that took too many steps.";
}
