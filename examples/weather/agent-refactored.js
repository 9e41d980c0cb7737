// Version 1 again, written as a class. It asks the model the same things, so every call is replayed.
import { chat } from "./chat.js";
import { PROMPTS, systemPrompt } from "./prompts.js";
import { callTool, newCalendar, TOOLS } from "./tools.js";

class Conversation {
  calendar = newCalendar();
  stepsLeft = 10;

  constructor(system) {
    this.messages = [{ role: "system", content: system }];
  }

  async send(...messages) {
    if (this.stepsLeft-- === 0) return "Sorry, that took too many steps.";
    this.messages.push(...messages);
    const reply = await chat(this.messages, TOOLS);
    const results = (reply.tool_calls ?? []).map((call) => this.resultOf(call));
    return results.length > 0 ? this.send(reply, ...results) : reply.content;
  }

  resultOf({ id, function: called }) {
    return { role: "tool", tool_call_id: id, content: callTool(called, this.calendar) };
  }
}

export default ({ input }) =>
  new Conversation(systemPrompt(PROMPTS, input)).send({ role: "user", content: input });
