import type { AgentConfig } from "../config/agent.js";
import type { Project } from "../config/load.js";
import type { Host } from "../io/host.js";
import { type HttpFailure, type HttpReply, postJson, retryAfterMs } from "../io/http.js";
import { InputError } from "../text/errors.js";
import { asFields, asList, asText, describeShape, unpacked } from "../text/json.js";
import { describeBytes, LIMITS } from "../text/limits.js";
import { exactJson, keepDigits } from "../text/long-integers.js";
import { cut } from "../text/safe.js";
import { crashIn } from "../traces/format.js";
import { isMessage } from "../traces/messages/read.js";
import type { AgentReply, AgentRequest, PassingFault, Runner } from "./reply.js";

const CHAT_PATH = /\/chat\/completions\/?$/;
const BUSY = [408, 429, 502, 503, 504, 529];
const BODY_SHOWN = 500;

type Unusable = (problem: string, fix: string) => InputError;

export function httpRunner(address: string, project: Project, host: Host): Runner {
  const { agent } = project.config;
  const url = new URL(address);
  const isChat = agent.api === undefined ? CHAT_PATH.test(url.pathname) : agent.api === "openai";
  if (isChat && !CHAT_PATH.test(url.pathname))
    url.pathname = url.pathname.replace(/\/?$/, "/chat/completions");
  const usual = requestHeaders(project, host);
  // The query and the user part of a URL may hold a key.
  const unusable: Unusable = (problem, fix) =>
    new InputError(host.mask(`The agent at ${url.origin}${url.pathname} ${problem}`), fix, {
      file: project.file,
    });

  const limits = { timeoutSeconds: agent.timeout, maxBytes: LIMITS.traceBytes };
  return async (request, wiring) => {
    const addressed = wiring ? keepDigits({ ...request, base_urls: wiring.urls }, request) : request;
    const body = exactJson(isChat ? chatBody(request, agent) : addressed);
    // A chat request has no room for a field of ours.
    const headers =
      isChat && wiring ? { ...usual, "tiergate-base-urls": JSON.stringify(wiring.urls) } : usual;
    const reply = await postJson(
      { url, headers, body, signal: host.signal, env: host.env, newConnection: true },
      limits,
    );
    if ("failure" in reply) return readFailure(reply, agent.timeout, unusable);
    if (reply.status >= 300) return readStatus(reply, host, unusable);
    if (reply.headers.get("content-type")?.startsWith("text/event-stream")) {
      throw unusable("sent a stream of events.", "Have it answer with one body: a trace, or text.");
    }
    return isChat ? completionIn(reply.body, unusable) : { text: reply.body };
  };
}

function requestHeaders({ config: { agent }, file }: Project, { env }: Host): Record<string, string> {
  if (agent.api_key_env === undefined) return agent.headers;
  const key = env[agent.api_key_env]?.trim();
  if (!key) {
    const fix = "Set it to the agent's key, or remove agent.api_key_env.";
    throw new InputError(`The environment variable ${agent.api_key_env} is not set.`, fix, { file });
  }
  const isBearer = agent.api_key_header.toLowerCase() === "authorization";
  return { ...agent.headers, [agent.api_key_header]: isBearer ? `Bearer ${key}` : key };
}

function chatBody({ input, messages, turn }: AgentRequest, { model }: AgentConfig): unknown {
  const given = asList(asFields(input).messages ?? input);
  const asked =
    given.length > 0 && given.every(isMessage) ? given : [{ role: "user", content: asText(input) }];
  return { model, messages: turn === undefined ? asked : (messages ?? asked) };
}

function completionIn(body: string, unusable: Unusable): AgentReply {
  const value = unpacked(body);
  if (asList(asFields(value).choices).length > 0 || crashIn(asFields(value)) !== undefined) return { value };
  const fix = "Check agent.url, or set agent.api to tiergate if it is not an OpenAI-compatible endpoint.";
  throw unusable(`sent no chat completion: found ${describeShape(value)}.`, fix);
}

function readFailure(failed: HttpFailure, timeout: number, unusable: Unusable): AgentReply | PassingFault {
  if (failed.failure === "timed_out")
    return { crash: `The agent timed out after ${timeout} s.`, timedOut: true };
  if (failed.failure === "too_large")
    return { crash: `The agent sent over ${describeBytes(LIMITS.traceBytes)}.` };
  const cause = "cause" in failed ? failed.cause : "no connection";
  return { ifItLasts: unusable(`cannot be reached (${cause}).`, "Start it first, or check agent.url.") };
}

/** A fault of this one case is a crash. One that every case would meet is a fault of the set-up. */
function readStatus(
  { status, headers, body: said }: HttpReply,
  { mask }: Host,
  unusable: Unusable,
): AgentReply | PassingFault {
  const body = cut(mask(said).trim(), BODY_SHOWN);
  const answered = body === "" ? `answered ${status}.` : `answered ${status}: ${body}`;
  if ([401, 402, 403, 407].includes(status)) {
    throw unusable(answered, "Check the key in the variable that agent.api_key_env names.");
  }
  if (status < 400 || [404, 405, 501].includes(status)) {
    throw unusable(answered, "Set agent.url to the address that takes the POST. Redirects are not followed.");
  }
  const crash = { crash: `The agent ${answered}`, said };
  const waitMs = retryAfterMs(headers);
  if (!BUSY.includes(status)) return status < 500 ? crash : { ifItLasts: crash, waitMs };
  return { ifItLasts: unusable(answered, "Lower agent.concurrency, or raise agent.retries."), waitMs };
}
