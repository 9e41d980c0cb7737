import OpenAI, { APIError } from "openai";
import type { Environment } from "../io/host.js";
import { type HttpFailure, type HttpReply, postJson } from "../io/http.js";
import { messageOf } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import type { Endpoint } from "./endpoint.js";

/** Makes one request for a chat completion. */
export type PostChat = (body: Record<string, unknown>) => Promise<HttpReply | HttpFailure>;

class Client extends OpenAI {
  /** Keeps an error's whole body. The library keeps only its `error` field, which some servers do not have. */
  protected override makeStatusError(
    status: number,
    json: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { body: text ?? JSON.stringify(json) }, undefined, headers);
  }
}

/** Carries a failure through the library, which gives it back as the cause of its own error. */
class NoReply extends Error {
  constructor(readonly failure: HttpFailure) {
    super("no reply");
  }
}

/**
 * The library builds each request, and io/http.ts sends it. The library's retries and time-out are not used: it
 * retries a spent quota, and hangs on a stalled body.
 */
export function connect(
  endpoint: Endpoint,
  timeoutSeconds: number,
  signal: AbortSignal,
  env: Environment,
): PostChat {
  // The library's headers are not sent, because it adds OPENAI_ORG_ID and the like whatever the endpoint is.
  const headers = { accept: "*/*", "user-agent": "tiergate", ...endpoint.headers };
  const client = new Client({
    baseURL: endpoint.url,
    defaultQuery: endpoint.query,
    apiKey: "replaced with the other headers",
    maxRetries: 0,
    logLevel: "off",
    fetch: async (url, init) => {
      const request = { url: new URL(String(url)), headers, body: String(init?.body), signal, env };
      const reply = await postJson(request, { timeoutSeconds, maxBytes: LIMITS.modelReplyBytes });
      if ("failure" in reply) throw new NoReply(reply);
      return new Response(reply.body || null, reply);
    },
  });
  return async (body) => {
    try {
      const request = body as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming;
      const response = await client.chat.completions.create(request).asResponse();
      return { status: response.status, headers: response.headers, body: await response.text() };
    } catch (error) {
      if (error instanceof APIError && error.status && error.headers) {
        return { status: error.status, headers: error.headers, body: (error.error as { body: string }).body };
      }
      const cause = (error instanceof Error && error.cause) || error;
      return cause instanceof NoReply ? cause.failure : { failure: "broken", cause: messageOf(cause) };
    }
  };
}
