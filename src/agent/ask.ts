import type { Host } from "../io/host.js";
import { LONGEST_BACKOFF_MS, type RetryWait, withRetries } from "../io/retry.js";
import { fingerprint } from "../text/fingerprint.js";
import type { TraceBody } from "../traces/format.js";
import type { Ask } from "./conversation.js";
import type { Seat } from "./keep-alive.js";
import { type Crash, endedBy, outageIn } from "./outage.js";
import type { RecordedTrial } from "./record/recorded-trial.js";
import { type AgentRequest, crashed, type Runner, readReply } from "./reply.js";

const FIRST_WAIT_MS = 500;

/** How one trial reaches the agent. */
export interface TrialRoute {
  run: Runner;
  retries: number;
  host: Host;
  recorded?: RecordedTrial;
  seat?: Seat;
  reset?: () => Promise<void>;
}

/** One try at a request. `wait` is set where another try may go better. */
interface Attempt {
  result: TraceBody | Error;
  wait?: RetryWait;
}

type Conversation = (ask: Ask) => Promise<TraceBody>;

/**
 * Holds a conversation, and tries again after a fault that may pass. That repeats the turn, or the whole conversation
 * where a process had it in memory or a reset undoes it. Only the try that counts is timed.
 */
export function runTrial(bare: Conversation, route: TrialRoute): Promise<TraceBody> {
  const conversation = withSource(bare);
  if (route.seat || route.reset) return retried(() => attemptWhole(conversation, route), route);
  return conversation(async (request) => {
    const result = await retried(() => attempt(request, route), route);
    route.recorded?.endTurn(request.input, result);
    return result;
  });
}

/** A trace's source is each request and its reply. */
function withSource(conversation: Conversation): Conversation {
  return async (ask) => {
    const turns: [unknown, TraceBody["source"]][] = [];
    const trace = await conversation(async (request) => {
      const reply = await ask(request);
      turns.push([request.input, reply.source]);
      return reply;
    });
    return { ...trace, source: () => fingerprint(turns.map(([input, reply]) => [input, reply?.()])) };
  };
}

async function retried(once: () => Promise<Attempt>, { retries, host }: TrialRoute): Promise<TraceBody> {
  const { signal, sleep } = host;
  const { result } = await withRetries(once, { retries, signal, sleep, waitAfter: ({ wait }) => wait });
  if (result instanceof Error) throw result;
  return result;
}

async function attemptWhole(conversation: Conversation, route: TrialRoute): Promise<Attempt> {
  const { seat, recorded } = route;
  await route.reset?.();
  seat?.begin();
  recorded?.startOver();
  let last: Attempt | undefined;
  let isTimed = true;
  const whole = await conversation(async (request) => {
    last = await attempt(request, route);
    const result = last.result instanceof Error ? crashed(last.result.message) : last.result;
    if (result.crash !== undefined) seat?.replaceProcess();
    isTimed &&= result.usage.seconds !== undefined;
    recorded?.endTurn(request.input, result);
    return result;
  });
  if (!isTimed) delete whole.usage.seconds;
  return last?.result instanceof Error ? last : { result: whole, wait: last?.wait };
}

async function attempt(request: AgentRequest, { run, host, recorded, seat }: TrialRoute): Promise<Attempt> {
  recorded?.begin(request.input);
  const started = host.now().getTime();
  const given = await run(request, recorded?.wiring, seat);
  const [reply, asked] = "ifItLasts" in given ? [given.ifItLasts, given.waitMs] : [given, undefined];
  const wait = { askedMs: asked && Math.min(asked, LONGEST_BACKOFF_MS), firstMs: FIRST_WAIT_MS };
  if (reply instanceof Error) return { result: reply, wait };

  // Hashed first, since reading may change a module's value.
  const digest = fingerprint(reply);
  const result = readReply(reply, request.id);
  result.source = () => digest;
  // When a process that stays up was ready cannot be seen, so its first request would be charged with its start.
  if (!seat?.hasJustStarted) result.usage.seconds ??= (host.now().getTime() - started) / 1000;
  const own = result.crash === undefined ? undefined : { crash: result.crash, said: result.crash };
  const crash: Crash | undefined = "crash" in reply ? reply : own;
  const outage = (await recorded?.settle(crash)) ?? outageIn(crash?.said ?? "");
  if (outage) Object.assign(result, endedBy(outage, (recorded?.host ?? host).mask));
  return { result, wait: (outage ? outage.mayPass : "ifItLasts" in given) ? wait : undefined };
}
