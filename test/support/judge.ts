import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** The parts of the trace in a judge's prompt, as `{ kind, text }`. */
export function passagesIn(prompt) {
  const [, tag, inside] = /<trace-(\w+)>\n(.*)\n<\/trace-\1>/s.exec(prompt) ?? [];
  if (!tag) return [];
  const pieces = inside.split(new RegExp(`(?:^|\\n)\\[${tag} \\d+ ([a-z ]+)[^\\n]*\\]\\n`)).slice(1);
  return pieces.flatMap((kind, at) => (at % 2 === 0 ? [{ kind, text: pieces[at + 1] }] : []));
}

/**
 * A valid reply to a request, with a real quote. `scores` and `evidence` are each one value for all dimensions,
 * or values by dimension; the others get 5 and the real quote.
 */
export function reply(request, { scores = 5, evidence = request.quote, confidence = 0.9 } = {}) {
  const pick = (given, name, usual) => (typeof given === "object" ? (given[name] ?? usual) : given);
  const dimensions = request.dimensions.map((name) => {
    const score = pick(scores, name, 5);
    return [
      name,
      { evidence: pick(evidence, name, request.quote), reason: `Matches anchor ${score}.`, score },
    ];
  });
  return { request: "The user wants help.", dimensions: Object.fromEntries(dimensions), confidence };
}

function describeRequest(incoming, raw, index) {
  const body = JSON.parse(raw);
  const [system, prompt] = [body.messages[0].content, body.messages.at(-1).content];
  const passages = passagesIn(prompt);
  const quoted =
    passages.findLast(({ kind }) => kind === "assistant") ?? passages.find(({ kind }) => kind === "user");
  return {
    index,
    url: incoming.url,
    headers: incoming.headers,
    bytes: Buffer.byteLength(raw),
    time: performance.now(),
    body,
    system,
    prompt,
    passages,
    dimensions: [...system.matchAll(/"(\w+)": \{"evidence"/g)].map(([, name]) => name),
    quote: quoted?.text.slice(0, 60) ?? "",
  };
}

function respond(request, action, response) {
  if (action.fault === "reset") return response.destroy();
  if (action.fault === "stall") return;
  response.writeHead(action.status ?? 200, { "content-type": "application/json", ...action.headers });
  if (action.fault === "stall_body") return response.write('{"choices": [');
  const failure = action.status >= 300 ? { error: { message: "The mock was told to fail." } } : undefined;
  const body = action.body ?? failure ?? completion(request, action);
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

function completion(request, action) {
  const content = action.content === undefined ? JSON.stringify(reply(request, action)) : action.content;
  const usual = { prompt_tokens: Math.ceil(request.bytes / 4), completion_tokens: 200 };
  const message = { role: "assistant", content, ...action.message };
  return {
    object: "chat.completion",
    model: request.body.model,
    choices: [{ index: 0, message, finish_reason: action.finish ?? "stop" }],
    usage: action.usage === undefined ? usual : action.usage,
  };
}

/**
 * An OpenAI-compatible judge on loopback. `script(request)` may return, or promise, any of these; with none, the
 * reply is valid and gives top marks:
 *
 * - `scores`, `evidence`, `confidence`: as for `reply`
 * - `content`, `message`, `finish`, `usage`: those parts of the completion
 * - `status`, `headers`, `body`: the HTTP response itself
 * - `fault`: "reset", "stall" or "stall_body"
 * - `delay`: milliseconds before it answers
 *
 * It gives `url` (the `base_url`), `requests`, `busiest` (the most at once) and `close`. `script` can be replaced.
 * If the script throws, the request is refused at once, and `close` throws that error.
 */
export async function startJudge(script = () => ({})) {
  let busy = 0;
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    busy += 1;
    judge.busiest = Math.max(judge.busiest, busy);
    try {
      const request = describeRequest(incoming, raw, judge.requests.length);
      judge.requests.push(request);
      const action = (await judge.script(request)) ?? {};
      if (action.delay) await sleep(action.delay);
      respond(request, action, response);
    } catch (error) {
      judge.errors.push(error);
      // The client does not retry this status.
      if (!response.headersSent) response.writeHead(401, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { message: `The mock's script threw: ${error}` } }));
    } finally {
      busy -= 1;
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const judge = {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests: [],
    errors: [],
    busiest: 0,
    script,
    close() {
      server.closeAllConnections();
      server.close();
      if (judge.errors.length > 0) throw judge.errors[0];
    },
  };
  return judge;
}

/** The same, closed when the current test ends. Only this needs vitest. */
export async function mockJudge(script) {
  const { onTestFinished } = await import("vitest");
  const judge = await startJudge(script);
  onTestFinished(judge.close);
  return judge;
}
