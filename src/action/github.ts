import { setTimeout as sleep } from "node:timers/promises";
import { GitHub } from "@actions/github/lib/utils";
import { messageOf } from "../text/errors.js";
import { cut } from "../text/safe.js";

export interface GitHubApi {
  client: InstanceType<typeof GitHub>;
  repo: { owner: string; repo: string };
}

const ATTEMPTS = 3;
const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 60;

/** Without a token, only a public repository can be read. */
export function openApi(
  baseUrl: string | undefined,
  token: string | undefined,
  repository: string,
): GitHubApi {
  // Octokit's own log would print a server's words unfiltered.
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const client = new GitHub({ baseUrl, auth: token, log });
  client.hook.wrap("request", async (request, options) => {
    for (let attempt = 1; ; attempt++) {
      try {
        options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
        return await request(options);
      } catch (error) {
        const wait = secondsToWait(error, options.method, attempt);
        if (attempt === ATTEMPTS || !(wait <= LONGEST_WAIT_SECONDS)) throw error;
        await sleep(wait * 1000);
      }
    }
  });
  return { client, repo: splitRepository(repository) };
}

export function splitRepository(fullName: string): GitHubApi["repo"] {
  const [owner = "", repo = ""] = fullName.split("/");
  return { owner, repo };
}

interface Failure {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

/** Infinite if a retry cannot help. A POST that got a server error may still have worked, so it is not repeated. */
function secondsToWait(error: unknown, method: string, attempt: number): number {
  const { status = 500, response } = error as Failure;
  const asked = response?.headers["retry-after"];
  if ((status === 403 || status === 429) && asked !== undefined) return Number(asked);
  return status >= 500 && method !== "POST" ? attempt / 4 : Number.POSITIVE_INFINITY;
}

/** The HTTP status, if the server answered. */
export function httpStatus(error: unknown): number | undefined {
  const { status, response } = error as Failure;
  return response ? status : undefined;
}

export function describeFailure(error: unknown): string {
  const status = httpStatus(error);
  return cut(`${status ? `HTTP ${status}: ` : ""}${messageOf(error).replace(/ - https:\S+$/, "")}`, 300);
}
