import type { Host } from "../io/host.js";
import { LONGEST_BACKOFF_MS, type RetryWait, withRetries } from "../io/retry.js";
import { fingerprint } from "../text/fingerprint.js";
import type { TraceBody } from "../traces/format.js";
import type { Ask } from "./conversation.js";
import type { Seat } from "./keep-alive.js";
import { outageCrash, outageIn } from "./outage.js";
import type { RecordedTrial } from "./record/recorder.js";
import { type AgentRequest, crashed, type Runner, readReply } from "./reply.js";

const FIRST_WAIT_MS = 500;

/** How one trial reaches the agent. */
export interface TrialRoute {
  run: Runner;
  retries: number;
  host: Host;
  recorded?: RecordedTrial;
  seat?: Seat;
}

/** One try at a request. `wait` is set where another try may go better. */
interface Attempt {
  result: TraceBody | Error;
  wait?: RetryWait;
}

type Conversation = (ask: Ask) => Promise<TraceBody>;

/**
 * Holds a conversation, and tries again after a fault that may pass. That repeats the turn, or the whole conversation
 * where a process had it in memory. Only the try that counts is timed.
 */
export function runTrial(bare: Conversation, route: TrialRoute): Promise<TraceBody> {
  const { seat, recorded } = route;
  const conversation = withSource(bare, recorded === undefined);
  if (seat) return retried(() => attemptWhole(conversation, route, seat), route);
  return conversation(async (request) => {
    const result = await retried(() => attempt(request, route), route);
    recorded?.keep(request.input, result);
    return result;
  });
}

/** A trace's source is each request and its reply, unless its steps may come from recorded model calls too. */
function withSource(conversation: Conversation, isFromReplies: boolean): Conversation {
  return async (ask) => {
    const turns: [unknown, TraceBody["source"]][] = [];
    const { source, ...trace } = await conversation(async (request) => {
      const reply = await ask(request);
      turns.push([request.input, reply.source]);
      return reply;
    });
    if (!isFromReplies) return trace;
    return { ...trace, source: () => fingerprint(turns.map(([input, reply]) => [input, reply?.()])) };
  };
}

async function retried(once: () => Promise<Attempt>, { retries, host }: TrialRoute): Promise<TraceBody> {
  const { signal, sleep } = host;
  const { result } = await withRetries(once, { retries, signal, sleep, waitAfter: ({ wait }) => wait });
  if (result instanceof Error) throw result;
  return result;
}

async function attemptWhole(conversation: Conversation, route: TrialRoute, seat: Seat): Promise<Attempt> {
  seat.begin();
  route.recorded?.startOver();
  let last: Attempt | undefined;
  const whole = await conversation(async (request) => {
    last = await attempt(request, route);
    const result = last.result instanceof Error ? crashed(last.result.message) : last.result;
    if (result.crash !== undefined) seat.replaceProcess();
    route.recorded?.keep(request.input, result);
    return result;
  });
  return last?.result instanceof Error ? last : { result: whole, wait: last?.wait };
}

async function attempt(request: AgentRequest, { run, host, recorded, seat }: TrialRoute): Promise<Attempt> {
  recorded?.begin();
  const started = host.now().getTime();
  const given = await run(request, recorded?.wiring, seat);
  const [reply, asked] = "ifItLasts" in given ? [given.ifItLasts, given.waitMs] : [given, undefined];
  const wait = { askedMs: asked && Math.min(asked, LONGEST_BACKOFF_MS), firstMs: FIRST_WAIT_MS };
  if (reply instanceof Error) return { result: reply, wait };

  // Hashed first, since reading may change a module's value.
  const digest = fingerprint(reply);
  const result = readReply(reply, request.id);
  result.source = () => digest;
  result.usage.seconds ??= (host.now().getTime() - started) / 1000;
  const said = ("said" in reply && reply.said) || (result.crash ?? "");
  const outage = (await recorded?.settle(result.crash)) ?? outageIn(said);
  if (outage) result.crash = outageCrash(outage, (recorded?.host ?? host).mask);
  return { result, wait: (outage ? outage.mayPass : "ifItLasts" in given) ? wait : undefined };
}
