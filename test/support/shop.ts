// A support agent behind a URL, which calls its model in a loop and prints only its answer, and the model for it.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const tool = (name) => ({
  type: "function",
  function: {
    name,
    description: `Does ${name} on an order.`,
    parameters: { type: "object", required: ["order"] },
  },
});

/** Every fifth case asks for a refund, and the others for a parcel's place. Each must give the tool's code. */
export const shopCases = (count) =>
  Array.from({ length: count }, (_, order) => {
    const name = order % 5 === 0 ? "refund" : "track";
    return {
      id: `order-${order}`,
      input: `Please ${name} order ${order}.`,
      expect: { contains: [`${name}-code`] },
    };
  });

/** It looks the order up, acts, and reports. `random` varies its words, and makes it slip at the rate `noise`. */
export const shopModel =
  (random, noise = 0) =>
  ({ user, results }) => {
    const [, name, order] = /Please (\w+) order (\d+)/.exec(user);
    const next = ["look_up", name][results.length];
    if (next) return { calls: [{ name: next, args: { order: Number(order) } }] };
    const report = random() < noise ? "I am not sure." : results.at(-1);
    return { text: `${report} Ticket ${Math.floor(random() * 1e6)}.` };
  };

/** Change `version` to change the agent. */
export async function startShop() {
  const version = {
    system: () => "You help the customers of a shop.",
    act: (name, order) => `Done for ${order}: ${name}-code.`,
    fields: () => ({}),
    say: (text) => text,
    runs: 0,
  };
  const answer = async ({ input, base_urls }) => {
    const messages = [
      { role: "system", content: version.system() },
      { role: "user", content: input },
    ];
    for (;;) {
      const body = JSON.stringify({
        model: "m",
        messages,
        tools: ["look_up", "track", "refund"].map(tool),
        ...version.fields(),
      });
      const reply = await fetch(`${base_urls.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
      const { choices } = await reply.json();
      if (!reply.ok) return "Sorry, please try later.";
      const [{ message }] = choices;
      if (!message.tool_calls) return version.say(message.content);
      messages.push(message);
      for (const { id, function: called } of message.tool_calls)
        messages.push({
          role: "tool",
          tool_call_id: id,
          content: version.act(called.name, JSON.parse(called.arguments).order),
        });
    }
  };
  const server = createServer((request, response) => {
    version.runs++;
    json(request)
      .then(answer)
      .then(
        (text) => response.end(text),
        () => response.destroy(),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, version, close };
}
