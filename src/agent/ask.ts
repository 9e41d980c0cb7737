import type { Host } from "../io/host.js";
import { LONGEST_BACKOFF_MS, type RetryWait, withRetries } from "../io/retry.js";
import type { TraceBody } from "../traces/format.js";
import type { Ask } from "./conversation.js";
import { outageCrash, outageIn } from "./outage.js";
import type { RecordedTrial } from "./record/recorder.js";
import { type AgentRequest, type Runner, readReply } from "./reply.js";

const FIRST_WAIT_MS = 500;

/** One try at a request. `wait` is set where another try may go better. */
interface Attempt {
  result: TraceBody | Error;
  wait?: RetryWait;
}

/** Asks the agent, and tries again after a fault that may pass. Only the try that counts is timed. */
export function asker(run: Runner, retries: number, host: Host, recorded?: RecordedTrial): Ask {
  return async (request) => {
    const options = {
      retries,
      signal: host.signal,
      sleep: host.sleep,
      waitAfter: ({ wait }: Attempt) => wait,
    };
    const { result } = await withRetries(() => attempt(run, request, host, recorded), options);
    if (result instanceof Error) throw result;
    recorded?.keep(request.input, result);
    return result;
  };
}

async function attempt(
  run: Runner,
  request: AgentRequest,
  host: Host,
  recorded?: RecordedTrial,
): Promise<Attempt> {
  recorded?.begin();
  const started = host.now().getTime();
  const given = await run(request, recorded?.wiring);
  const [reply, asked] = "ifItLasts" in given ? [given.ifItLasts, given.waitMs] : [given, undefined];
  const wait = { askedMs: asked && Math.min(asked, LONGEST_BACKOFF_MS), firstMs: FIRST_WAIT_MS };
  if (reply instanceof Error) return { result: reply, wait };

  const result = readReply(reply, request.id);
  result.usage.seconds ??= (host.now().getTime() - started) / 1000;
  const said = ("said" in reply && reply.said) || (result.crash ?? "");
  const outage = (await recorded?.settle(result.crash)) ?? outageIn(said);
  if (outage) result.crash = outageCrash(outage, (recorded?.host ?? host).mask);
  return { result, wait: (outage ? outage.mayPass : "ifItLasts" in given) ? wait : undefined };
}
