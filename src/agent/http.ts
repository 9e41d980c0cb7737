import type { AgentConfig } from "../config/agent.js";
import type { Project } from "../config/load.js";
import type { Host } from "../io/host.js";
import { type HttpReply, postJson } from "../io/http.js";
import { codeOf, InputError, messageOf } from "../text/errors.js";
import { asFields, asList, asText, describeShape, unpacked } from "../text/json.js";
import { describeBytes, LIMITS } from "../text/limits.js";
import { cut } from "../text/safe.js";
import { isMessage } from "../traces/messages/read.js";
import { crashIn } from "../traces/record.js";
import type { AgentReply, AgentRequest, PassingFault, Runner } from "./reply.js";

const CHAT_PATH = /\/chat\/completions\/?$/;
const BUSY = [408, 429, 502, 503, 504, 529];
const BODY_SHOWN = 500;

type Unusable = (problem: string, mend: string) => InputError;

export function httpRunner(address: string, project: Project, host: Host): Runner {
  const { agent } = project.config;
  const url = new URL(address);
  const isChat = agent.api === undefined ? CHAT_PATH.test(url.pathname) : agent.api === "openai";
  if (isChat && !CHAT_PATH.test(url.pathname))
    url.pathname = url.pathname.replace(/\/?$/, "/chat/completions");
  const headers = headersOf(project, host);
  // The query and the user part of a URL may hold a key.
  const unusable: Unusable = (problem, mend) =>
    new InputError(host.mask(`The agent at ${url.origin}${url.pathname} ${problem}`), mend, {
      file: project.file,
    });

  const send = async (body: unknown): Promise<HttpReply | AgentReply | PassingFault> => {
    const deadline = AbortSignal.timeout(Math.ceil(agent.timeout * 1000));
    let isConnected = false;
    const onConnect = (): void => {
      isConnected = true;
    };
    try {
      return await postJson(url, body, headers, {
        signal: AbortSignal.any([host.signal, deadline]),
        onConnect,
      });
    } catch (error) {
      host.signal.throwIfAborted();
      if (deadline.aborted && isConnected) return { crash: `The agent timed out after ${agent.timeout} s.` };
      const cause = deadline.aborted ? "no connection" : (codeOf(error) ?? messageOf(error));
      return { lasting: unusable(`cannot be reached (${cause}).`, "Start it first, or check agent.url.") };
    }
  };

  return async (request) => {
    const reply = await send(isChat ? chatRequest(request, agent) : request);
    if (!("status" in reply)) return reply;
    if (reply.body === undefined)
      return { crash: `The agent sent over ${describeBytes(LIMITS.traceBytes)}.` };
    if (reply.status >= 300) return faultOf(reply, cut(host.mask(reply.body).trim(), BODY_SHOWN), unusable);
    if (reply.headers["content-type"]?.startsWith("text/event-stream")) {
      throw unusable("sent a stream of events.", "Have it answer with one body: a trace, or text.");
    }
    return isChat ? completionIn(reply.body, unusable) : { text: reply.body };
  };
}

function headersOf({ config: { agent }, file }: Project, { env }: Host): Record<string, string> {
  if (agent.api_key_env === undefined) return agent.headers;
  const key = env[agent.api_key_env]?.trim();
  if (!key) {
    const mend = "Set it to the agent's key, or remove agent.api_key_env.";
    throw new InputError(`The environment variable ${agent.api_key_env} is not set.`, mend, { file });
  }
  const isBearer = agent.api_key_header.toLowerCase() === "authorization";
  return { ...agent.headers, [agent.api_key_header]: isBearer ? `Bearer ${key}` : key };
}

function chatRequest({ input, messages, turn }: AgentRequest, { model }: AgentConfig): unknown {
  const given = asList(asFields(input).messages ?? input);
  const asked =
    given.length > 0 && given.every(isMessage) ? given : [{ role: "user", content: asText(input) }];
  return { model, messages: turn === undefined ? asked : (messages ?? asked) };
}

function completionIn(body: string, unusable: Unusable): AgentReply {
  const value = unpacked(body);
  if (asList(asFields(value).choices).length > 0 || crashIn(asFields(value)) !== undefined) return { value };
  const mend = "Check agent.url, or set agent.api to tiergate if it is not an OpenAI-compatible endpoint.";
  throw unusable(`sent no chat completion: found ${describeShape(value)}.`, mend);
}

/** A fault of this one case is a crash. One that every case would meet is a fault of the set-up. */
function faultOf(
  { status, headers }: HttpReply,
  body: string,
  unusable: Unusable,
): AgentReply | PassingFault {
  const answered = body === "" ? `answered ${status}.` : `answered ${status}: ${body}`;
  if ([401, 402, 403, 407].includes(status)) {
    throw unusable(answered, "Check the key in the variable that agent.api_key_env names.");
  }
  if (status < 400 || [404, 405, 501].includes(status)) {
    throw unusable(answered, "Set agent.url to the address that takes the POST. Redirects are not followed.");
  }
  const crash = { crash: `The agent ${answered}` };
  const waitSeconds = /^\d+(\.\d+)?$/.test(headers["retry-after"] ?? "")
    ? Number(headers["retry-after"])
    : undefined;
  if (!BUSY.includes(status)) return status < 500 ? crash : { lasting: crash, waitSeconds };
  return { lasting: unusable(answered, "Lower agent.concurrency, or raise agent.retries."), waitSeconds };
}
