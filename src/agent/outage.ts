// Tells an outage at the agent's model provider from a bug of the agent's own, by the agent's own last words.

import { stripVTControlCharacters } from "node:util";
import type { Failure } from "../domain/signal.js";
import type { OutageCause, Trace } from "../domain/trace.js";
import { type EndpointFault, readCompletion } from "../llm/outcome.js";
import { savedOutage, unreadLastWords } from "../store/saved-traces.js";
import type { Mask } from "../text/mask.js";
import { cut, head, oneLine, tail } from "../text/safe.js";

/** Why the agent did not finish. */
export interface Crash {
  crash: string;
  /** The agent's last words in full, where `crash` has only a part of them. They are not masked. */
  said?: string;
  timedOut?: true;
}

export interface Outage {
  /** The default is that the provider failed. */
  cause?: OutageCause;
  /** Whether another try may go better. A missing key or a spent quota will not. */
  mayPass: boolean;
  /** The line that shows it, neither masked nor bounded. */
  said: string;
}

const SAID_SHOWN = 300;
/** An error stands at the end of a text, and a long line is a bundle's source or a body. */
const READ = { characters: 64 * 1024, ofALine: 2000 };

const anyOf = (...parts: RegExp[]): RegExp => new RegExp(parts.map(({ source }) => source).join("|"), "m");

const FRAME = /^[\s|]*(?:at .*(?::\d+:\d+|<anonymous>)|File ".*", line \d)/;
const SDK_FRAME =
  /(?:-packages|node_modules)[\\/](?:openai|anthropic|@anthropic-ai|litellm|@ai-sdk|groq(?:-sdk)?|@?mistralai|cohere(?:-ai)?|ollama|vertexai|@?google[\\/](?:genai|generative|ai\b)|@?langchain[_\\/](?:openai|anthropic|google|aws))/;
/** Libraries that carry a request for whoever called them. */
const CARRIER_FRAME =
  /node:|<anonymous>|[\\/](?:http(?:x|core)\d?|anyio|urllib3?|requests|aiohttp|grpc|tenacity|undici|p-retry|api_core)[\\/]|[\\/][Ll]ib[\\/](?:python[\d.]+[\\/])?(?:\w+[\\/])?\w+\.py/;

/** What only a model's provider or its SDK says. */
const PROVIDER = anyOf(
  /\b(?:openai|anthropic|litellm|groq|mistralai|cohere|ollama|google\.genai|langchain_(?:openai|anthropic|google|aws)\w*)\.[\w.]*(?:Error|Timeout)\b/,
  /(?<![\w.])(?:API(?:Connection|Timeout|ConnectionTimeout)|Overloaded|OpenAI|ModelHTTP|GoogleGenerativeAI\w*)Error\b/,
  /(?<![\w.])(?:RateLimit|Authentication|PermissionDenied|PaymentRequired|InternalServer|API)Error(?: \[\w+\])?: \d{3} /,
  /\bError code: \d{3} - |\bAI_(?:APICall|Retry|LoadAPIKey)Error|\bMODEL_(?:RATE_LIMIT|AUTHENTICATION)\b/,
  /\b(?:rate_limit_exceeded|overloaded_error|insufficient_quota|invalid_api_key)\b|\/v1\/messages, type: /,
  /\b\d{3} (?:RESOURCE_EXHAUSTED|UNAVAILABLE|INTERNAL|UNAUTHENTICATED|PERMISSION_DENIED|DEADLINE_EXCEEDED)\. \{|ApiError: \{"error":\{/,
  /calling the (?:Converse|InvokeModel)\w* operation|\bModel(?:NotReady|Timeout)Exception|\bbedrock(?:-runtime\.|:Invoke)|have access to the model/,
  /\/chat\/completions|:(?:streamG|g)enerateContent|\/model\/\S{1,200}\/(?:converse|invoke)|api\.(?:openai|anthropic)\.com|generativelanguage\.googleapis/,
  /\b(?:OPENAI|ANTHROPIC|GEMINI|GOOGLE)_API_KEY\b|Could not resolve authentication method|No API key was provided|API key (?:not valid|is missing|required for Gemini)/,
  /exceeded your current quota|Rate limit reached for|Incorrect API key provided|credit balance is too low|The server had an error while processing|[Tt]he model is overloaded/,
  // The AWS SDK for Node does not say which service it called.
  /^(?:Throttling|ServiceUnavailable|InternalServer|ServiceQuotaExceeded|UnrecognizedClient|ExpiredToken)Exception: /,
  /\b(?:NoCredentials|CredentialsProvider)Error: |Could not load the default credentials/,
);
/** Names and words that a tool could have too. They count only where no stack shows whose they are. */
const LIKELY_PROVIDER = anyOf(
  /(?<![\w.])RateLimitError\b|\b(?:rate_limit_error|RESOURCE_EXHAUSTED)\b|google\.api_core\.exceptions\./,
  /Failed after \d+ attempts\. Last error: |Cannot connect to API: |"status": ?"(?:UNAVAILABLE|INTERNAL|UNAUTHENTICATED)"/,
  /(?:^|"|\d: )(?:Connection error|Request timed out)\.(?:"|$)/,
);
const OTHER_AWS_SERVICE = /@aws-sdk[\\/]client-(?!bedrock)/;

const STATUS =
  /(?:Error code:|(?:Error|\])(?::|: \[|: \w+ error ')|\b(?:status|status_code|statusCode|httpStatusCode|code)["']?[:=]|^) ?([45]\d\d)\b/m;
const LASTING =
  /Authentication(?:Error| failed| method)|(?:PermissionDenied|PaymentRequired|LoadAPIKey)Error|(?:UnrecognizedClient|AccessDenied|ExpiredToken)Exception|credentials|invalid_api_key|_API_KEY\b|No API key|API key (?:not valid|is missing|required)|Incorrect API key|credit balance/i;
const PASSING =
  /rate.?limit|overloaded|throttl|quota|exhausted|unavailable|time.?out|timed out|deadline|connect|internal.?server|server.(?:error|had an error)|api_error|\w*APIError\b|ModelNotReady|fetch failed|terminated|aborted|RemoteProtocol|ReadError|Failed after \d+ attempts\. |Failed to process successful/i;
const OWN_REQUEST =
  /(?:BadRequest|InvalidRequest|NotFound|UnprocessableEntity|ContextWindow\w*|ContentPolicy\w*)Error|ValidationException/;
const BUG =
  /^(?:Type|Value|Key|Index|Attribute|Name|Reference|Syntax|Range|Assertion)Error\b(?!: (?:fetch failed|terminated))/m;

function described({ cause, said }: Pick<Outage, "cause" | "said">, mask: Mask): string {
  if (cause !== undefined && cause !== "agent_provider_failed") return mask(said);
  const line = oneLine(mask(said));
  // In a long body, the provider's words may stand far from the start.
  const found = line.search(PROVIDER);
  return `The agent's model provider failed: ${cut(found > SAID_SHOWN / 2 ? line.slice(found) : line, SAID_SHOWN)}`;
}

/** The fields of a trace that an outage ended. */
export function endedBy(outage: Pick<Outage, "cause" | "said">, mask: Mask): Pick<Trace, "crash" | "outage"> {
  return { crash: described(outage, mask), outage: { cause: outage.cause ?? "agent_provider_failed" } };
}

/** What L1 finds where a trace ended in an outage, which says nothing about the agent. */
export function outageFinding({ outage, crash = "" }: Trace, mask: Mask): Failure | undefined {
  if (!outage) return undefined;
  const { cause, said } = outage;
  return {
    status: "failed",
    cause,
    detail: said === undefined ? mask(crash) : described({ cause, said }, mask),
  };
}

/** The outage that an agent's last words show, if they show one. */
export function outageIn(lastWords: string): Outage | undefined {
  const text = stripVTControlCharacters(tail(lastWords, READ.characters)).replace(
    /\\(["n])/g,
    (_, escaped) => (escaped === "n" ? "\n" : '"'),
  );
  const lines = text.split(/\r?\n/).map((line) => head(line, READ.ofALine));
  return chainOf(lastError(lines)).map(outageOf).findLast(Boolean);
}

/** The outage that ended a recorded trace. One that Tiergate saved says so, and in any other only its error shows it. */
export function recordedOutage(record: { crash?: unknown; tiergate?: unknown }): Trace["outage"] {
  const cause = savedOutage(record);
  if (cause) return { cause };
  const said = outageIn(unreadLastWords(record))?.said;
  return said === undefined ? undefined : { cause: "agent_provider_failed", said };
}

/** What a provider's own reply shows, or undefined where the request was at fault. */
export function outageInReply(status: number, body: string): Outage | undefined {
  const { kind, cause } = readCompletion({ status, headers: new Headers(), body }) as EndpointFault;
  if (kind === "request" || cause === "judge_not_found") return undefined;
  return { mayPass: kind === "passing", said: `HTTP ${status}: ${body}` };
}

const PYTHON_START = /Traceback \(most recent call last\):$/;
const PYTHON_LINK = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const NODE_START = /^[\w$]*(?:Error|Exception)\b/;

/** The error that ended the agent, with its causes. Those that it logged earlier and got over are left out. */
function lastError(lines: string[]): string[] {
  const lastFrame = lines.findLastIndex((line) => FRAME.test(line));
  const starts = (line: string, at: number): boolean => {
    if (lastFrame === -1)
      return /error|exception|fatal|panic/i.test(line) && !/^\s|^For |^Troubleshooting/.test(line);
    if (PYTHON_START.test(line)) return !/^[\s|]/.test(line) && !PYTHON_LINK.test(lines[at - 2] ?? "");
    return at < lastFrame && NODE_START.test(line) && !lines[lastFrame]?.includes('File "');
  };
  return lines.slice(Math.max(0, lines.findLastIndex(starts)));
}

/** Python prints each error of a chain with a stack of its own. Node prints an error's causes inside it. */
function chainOf(lines: string[]): string[][] {
  const errors: string[][] = [[]];
  for (const line of lines) {
    if (PYTHON_START.test(line)) errors.push([]);
    else errors.at(-1)?.push(line);
  }
  return errors;
}

function outageOf(lines: string[]): Outage | undefined {
  const frames = lines.filter((line) => FRAME.test(line));
  const isPython = frames.some((frame) => frame.includes('File "'));
  // Python indents the source that it quotes, and Node an error's fields. Of those, only a few say anything.
  const isSaid = (line: string): boolean =>
    !FRAME.test(line) &&
    (isPython
      ? /^(?:\s*\| | {2})?[^\s|+]/
      : /^\S|^\s*(?:\[?cause\]?|status\w*|httpStatusCode|code|type): |\.AI_/
    ).test(line);
  const said = lines.filter(isSaid);
  const words = said.join("\n");
  const raiser = (isPython ? frames.toReversed() : frames).find((frame) => !CARRIER_FRAME.test(frame));
  const isProviders =
    PROVIDER.test(words) || (raiser === undefined ? LIKELY_PROVIDER.test(words) : SDK_FRAME.test(raiser));
  if (!isProviders || OTHER_AWS_SERVICE.test(frames.join())) return undefined;
  const shown =
    said.find((line) => PROVIDER.test(line) && /^\S/.test(line)) ?? said.find((line) => line !== "") ?? "";
  const mayPass = kindOf(words);
  return mayPass === undefined ? undefined : { mayPass, said: shown };
}

/** Whether a fault that a provider's SDK raised may pass. It is undefined where the agent is to blame. */
function kindOf(words: string): boolean | undefined {
  const status = STATUS.exec(words)?.[1];
  if (status !== undefined) return outageInReply(Number(status), words)?.mayPass;
  if (LASTING.test(words)) return false;
  return PASSING.test(words) && !OWN_REQUEST.test(words) && !BUG.test(words) ? true : undefined;
}
