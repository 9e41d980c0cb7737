import type { Host } from "../io/host.js";
import { LONGEST_BACKOFF_MS, type RetryWait, withRetries } from "../io/retry.js";
import type { TraceBody } from "../traces/format.js";
import type { Ask } from "./conversation.js";
import { outageCrash, outageIn } from "./outage.js";
import { type AgentRequest, type Runner, readReply } from "./reply.js";

const FIRST_WAIT_MS = 500;

/** One try at a request. `wait` is set where another try may go better. */
interface Attempt {
  result: TraceBody | Error;
  wait?: RetryWait;
}

/** Asks the agent, and tries again after a fault that may pass. Only the try that counts is timed. */
export function asker(run: Runner, retries: number, host: Host): Ask {
  return async (request) => {
    const options = { retries, signal: host.signal, waitAfter: ({ wait }: Attempt) => wait };
    const { result } = await withRetries(() => attempt(run, request, host), options);
    if (result instanceof Error) throw result;
    return result;
  };
}

async function attempt(run: Runner, request: AgentRequest, { now, mask }: Host): Promise<Attempt> {
  const started = now().getTime();
  const given = await run(request);
  const [reply, asked] = "ifItLasts" in given ? [given.ifItLasts, given.waitMs] : [given, undefined];
  const wait = { askedMs: asked && Math.min(asked, LONGEST_BACKOFF_MS), firstMs: FIRST_WAIT_MS };
  if (reply instanceof Error) return { result: reply, wait };

  const result = readReply(reply, request.id);
  result.usage.seconds ??= (now().getTime() - started) / 1000;
  const outage = outageIn(("said" in reply && reply.said) || (result.crash ?? ""));
  if (outage) result.crash = outageCrash(outage, mask);
  return { result, wait: (outage ? outage.mayPass : "ifItLasts" in given) ? wait : undefined };
}
