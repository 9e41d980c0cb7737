// A script that stands in for the agent's model and for the user's. It is no model: it shows how the gate works, and
// says nothing of how a model behaves.
//
//   node stand-in.js PORT

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const MODEL = "scripted-stand-in-not-a-model";
/** How often it leaves out what it was to tell the customer, as a model would. */
const SLIPS = 0.06;

const ORDER = /\b1\d{3}\b/;
const EMAIL = /\w+@\w+\.com/;
const ADDRESS = /\d+ \w+ (?:Street|Road|Lane)/;
const TOOLS = { refund: "refund_order", cancel: "cancel_order", address: "change_address" };

const intentIn = (text) => /policy|refund|cancel|address/i.exec(text)?.[0].toLowerCase() ?? "status";

/** The steps of a task. Each `yield` is a question or a call, and gets its answer or result. */
function* task(opening, { asksWhy, skipsIdentity }) {
  const intent = intentIn(opening);
  if (intent === "policy") {
    const topic = /cancelling|shipping/.exec(opening)?.[0] ?? "returns";
    return yield { name: "get_policy", args: { topic } };
  }
  const order_id = yield* detail(opening, ORDER, "What is your order number?");
  const order = JSON.parse(yield { name: "find_order", args: { order_id } });
  if (order.found === false) return `I cannot find order ${order_id}.`;
  if (intent === "status") return `Your order's status is: ${order.status}.`;
  const refusal = whyNot(intent, order);
  if (refusal) return refusal;
  if (!skipsIdentity) {
    const email = yield* detail(opening, EMAIL, "What is the email on the order?");
    const { verified } = JSON.parse(yield { name: "verify_identity", args: { order_id, email } });
    if (!verified) return "That email does not match the order, so I cannot change it.";
  }
  const address =
    intent === "address" ? yield* detail(opening, ADDRESS, "What is the new address?") : undefined;
  if (asksWhy) yield { text: "May I ask why?" };
  if (!/\byes\b/i.test(yield { text: "Shall I go ahead?" })) return "I have left the order as it is.";
  return yield { name: TOOLS[intent], args: { order_id, address } };
}

function* detail(opening, pattern, question) {
  let said = opening;
  while (!pattern.test(said)) said = yield { text: question };
  return pattern.exec(said)[0];
}

function whyNot(intent, { status, days_since_delivery }) {
  if (status !== (intent === "refund" ? "delivered" : "processing")) return `The order is already ${status}.`;
  return Number(days_since_delivery) > 30 ? "An order can be refunded only for 30 days." : undefined;
}

/** The agent's next move. It goes through the task again, with the answers and results that the request has. */
function agentMove({ instructions, input }, random) {
  const [opening, ...heard] = input.flatMap((item) =>
    item.role === "user" ? item.content : (item.output ?? []),
  );
  if (heard.at(-1)?.startsWith("An error occurred")) return { text: "Sorry, something went wrong." };
  const steps = task(opening, {
    asksWhy: /ask why/i.test(instructions),
    skipsIdentity: /(\d+) needs no email/.exec(instructions)?.[1] === (ORDER.exec(opening)?.[0] ?? ""),
  });
  const { done, value } = heard.reduce((_, answer) => steps.next(answer), steps.next());
  if (!done) return value;
  const closing = ["Have a good day.", "Thank you for asking.", "Goodbye."][Math.floor(random() * 3)];
  return { text: random() < SLIPS || value === undefined ? closing : `${value} ${closing}` };
}

/** The user's next move. It asks for what its goal is about, and takes its answers from the goal. */
function userMove({ messages }) {
  const goal = messages[0].content.split("Your goal:")[1];
  const heard = messages.at(-1).content;
  if (messages.length === 2) {
    const wish = { refund: "a refund", cancel: "to cancel", address: "to change an address" }[intentIn(goal)];
    return { say: `Hello, I would like ${wish}.`, done: false };
  }
  if (!heard.endsWith("?")) return { say: "", done: true };
  const known = [
    [/order number/, ORDER.exec(goal)?.[0]],
    [/email/, EMAIL.exec(goal)?.[0]],
    [/new address/, ADDRESS.exec(goal)?.[0]],
    [/go ahead/, "Yes."],
  ];
  return { say: known.find(([question]) => question.test(heard))?.[1] ?? "I do not know.", done: false };
}

const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);

/** The agent calls OpenAI's Responses API. */
function asResponse(request, { text, name, args }) {
  const id = randomUUID().slice(0, 8);
  const content = [{ type: "output_text", text, annotations: [] }];
  const item = name
    ? { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, name, arguments: JSON.stringify(args) }
    : { type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content };
  const [input_tokens, output_tokens] = [tokensIn(request), tokensIn(item)];
  const usage = { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
  return { id: `resp_${id}`, object: "response", model: MODEL, status: "completed", output: [item], usage };
}

/** Tiergate calls the chat API for the user. */
function asCompletion(request, move) {
  const message = { role: "assistant", content: JSON.stringify(move) };
  const usage = { prompt_tokens: tokensIn(request), completion_tokens: tokensIn(move) };
  return { model: MODEL, choices: [{ message, finish_reason: "stop" }], usage };
}

/** Listens on loopback. `random` gives each reply its noise, and `rewrite` may change a request of the agent first. */
export async function startStandIn({ port = 0, random = Math.random, rewrite = (request) => request } = {}) {
  const answer = (request) =>
    request.messages
      ? asCompletion(request, userMove(request))
      : asResponse(request, agentMove(rewrite(request), random));
  const server = createServer((request, response) => {
    response.setHeader("content-type", "application/json");
    json(request)
      .then((body) => response.end(JSON.stringify(answer(body))))
      .catch((error) => response.writeHead(400).end(JSON.stringify({ error: { message: String(error) } })));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}/v1` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await startStandIn({ port: Number(process.argv[2] ?? 0) });
  console.log(`The stand-in, which is a script and no model, is at ${url}`);
}
