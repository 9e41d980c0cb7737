// What a live call's outcome means for its trial: a reply to record, an outage, or a reason to start again.

import { isModels } from "../../domain/recording.js";
import { describeBytes, LIMITS } from "../../text/limits.js";
import { type Outage, outageInReply } from "../outage.js";
import { type ModelAnswer, readAnswer } from "./apis.js";
import type { AgentMeter } from "./meter.js";
import type { LiveOutcome } from "./relay.js";
import type { Incoming } from "./request.js";
import { storedHeaders } from "./services.js";
import { refusesProviderState } from "./state.js";
import { type ModelCall, type Tape, wasReplayed } from "./tape.js";
import { notRecorded } from "./variables.js";
import { decoded, keptReply } from "./wire.js";

interface LiveCall {
  call: ModelCall;
  tape: Tape;
  incoming: Incoming;
  meter: AgentMeter;
  /** What a refused key means, where the call has only the placeholder. */
  noKey?: Outage;
  /** Tiergate made the call, and the agent never sees its reply. */
  isAside?: boolean;
}

/** Google refuses a key with a 400. */
export function isKeyRefused(status: number, body: string): boolean {
  return status === 401 || status === 403 || (status === 400 && /api.?key/i.test(body));
}

export function answerOf({ path, reply, request, status = 200 }: ModelCall): ModelAnswer | undefined {
  const answer = reply && status < 300 ? readAnswer(path, reply, request) : undefined;
  return answer && "choices" in answer ? answer : undefined;
}

type Whole = Extract<LiveOutcome, { body: Buffer }>;
type Read = { outage: Outage | undefined } | Pick<ModelCall, "reply" | "status" | "replyHeaders" | "answer">;

export function noteOutcome(outcome: LiveOutcome, live: LiveCall): void {
  const { call, tape, incoming, meter } = live;
  const found = "failure" in outcome ? { outage: outageWithoutReply(outcome, live) } : read(outcome, live);
  if ("outage" in found) {
    call.isLive = false;
    // A failed look at a list of models, or the like, says nothing about the conversation.
    if (incoming.method === "POST" || !isModels(call)) call.outage = found.outage;
    return;
  }
  Object.assign(call, found);
  tape.replyBytes += (outcome as Whole).body.length;
  if (call.answer) meter.bill(call.answer, incoming.body.length);
}

function read({ status, headers, body: packed }: Whole, live: LiveCall): Read {
  const { call } = live;
  const body = decoded(packed, headers["content-encoding"]);
  if (!body)
    return { outage: isModels(call) ? { mayPass: true, said: "Its reply cannot be unpacked." } : undefined };
  const outage = status >= 400 ? outageInRefusal(status, body.toString(), live) : undefined;
  if (outage) return { outage };
  const reply = keptReply(body, headers["content-type"] ?? "text/plain");
  const stored = { reply, status: status === 200 ? undefined : status, replyHeaders: storedHeaders(headers) };
  if (!isModels(call) || status >= 300) return stored;
  const answer = readAnswer(call.path, reply, call.request);
  if (!answer || "choices" in answer) return { reply, status: stored.status, answer };
  return answer.failed ? { outage: answer.failed } : { reply };
}

/** A request that is at fault is refused each time, so that is no outage, and is recorded like any reply. */
function outageInRefusal(
  status: number,
  said: string,
  { call, tape, noKey, isAside }: LiveCall,
): Outage | undefined {
  if (noKey && isKeyRefused(status, said)) return noKey;
  if (!isModels(call)) return undefined;
  const followsReplay = !isAside && tape.calls.some((each) => isModels(each) && wasReplayed(each));
  if (followsReplay && refusesProviderState(call, status, said)) tape.restart = "live";
  return outageInReply(status, said);
}

/** A service that fails is the agent's to cope with, unless the run counted on replaying it. */
function outageWithoutReply(
  outcome: Extract<LiveOutcome, { failure: string }>,
  { call, tape, incoming: { url } }: LiveCall,
): Outage | undefined {
  if (outcome.failure === "too_large") {
    const said = `Its reply went on past ${describeBytes(LIMITS.traceBytes)}.`;
    return isModels(call) ? { mayPass: false, said } : undefined;
  }
  const failed = `connection to ${url.host} failed (${outcome.cause}).`;
  if (isModels(call)) return { mayPass: true, said: `The ${failed}` };
  return tape.start.services?.length ? notRecorded(`the ${failed}`) : undefined;
}
