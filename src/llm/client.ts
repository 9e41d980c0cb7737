import OpenAI, { APIError } from "openai";
import { codeOf, messageOf } from "../text/errors.js";
import { describeBytes, LIMITS } from "../text/limits.js";
import type { Endpoint } from "./endpoint.js";
import { JudgeFault } from "./fault.js";
import type { Exchange } from "./outcome.js";

export type Post = (body: Record<string, unknown>, signal: AbortSignal) => Promise<Exchange>;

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

/** Makes single requests: retries and the deadline are the caller's, since the library's own can hang. */
export function connect(endpoint: Endpoint): Post {
  const client = new Client({
    baseURL: endpoint.url,
    defaultQuery: endpoint.query,
    apiKey: "replaced with the other headers",
    maxRetries: 0,
    logLevel: "off",
    fetch: (url, init) => fetchWhole(url, init, endpoint),
  });
  return async (body, signal) => {
    try {
      const request = body as unknown as OpenAI.ChatCompletionCreateParamsNonStreaming;
      const response = await client.chat.completions.create(request, { signal }).asResponse();
      return { status: response.status, headers: response.headers, body: await response.text() };
    } catch (error) {
      if (error instanceof APIError && error.status && error.headers) {
        return { status: error.status, headers: error.headers, body: (error.error as { body: string }).body };
      }
      const root = rootCause(error);
      if (root instanceof JudgeFault) throw root;
      return { lost: codeOf(root) ?? messageOf(root) };
    }
  };
}

/**
 * Replaces the library's headers, to which it adds OPENAI_ORG_ID and the like whatever the endpoint, and follows
 * no redirect, which would take secret headers elsewhere. The body is read here, under the limit on its size.
 */
async function fetchWhole(
  url: string | URL | Request,
  init: RequestInit | undefined,
  endpoint: Endpoint,
): Promise<Response> {
  const headers = { "content-type": "application/json", "user-agent": "tiergate", ...endpoint.headers };
  const response = await fetch(url, { ...init, headers, redirect: "manual" });
  if (!response.body) return response;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    chunks.push(chunk);
    if (bytes <= LIMITS.judgeReplyBytes) continue;
    const problem = `The judge's reply is over the limit of ${describeBytes(LIMITS.judgeReplyBytes)}.`;
    throw new JudgeFault("judge_invalid_reply", `${problem} Check base_url, or set max_output_tokens.`);
  }
  return new Response(Buffer.concat(chunks), response);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}
