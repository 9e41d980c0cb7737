// Decides what becomes of each request that the proxy can read: it is replayed, sent and recorded, passed through, or
// refused.

import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { isModels, MODEL, type ModelReply, SERVICE } from "../../domain/recording.js";
import type { Host } from "../../io/host.js";
import { covers, exceptionsIn } from "../../io/proxy.js";
import { InputError } from "../../text/errors.js";
import { describeBytes, LIMITS } from "../../text/limits.js";
import { hidingKnown, type Mask } from "../../text/mask.js";
import type { Outage } from "../outage.js";
import { Aliases } from "./aliases.js";
import { isModelCall } from "./apis.js";
import type { ProxyLine } from "./line.js";
import type { AgentMeter } from "./meter.js";
import { answerOf, isKeyRefused, noteOutcome } from "./outcome.js";
import type { ProxyHandler, Route } from "./proxy.js";
import { type Onward, passThrough, Relay, refuse } from "./relay.js";
import { credentialsIn, hostOf, type Incoming, pathOf, sentRequest } from "./request.js";
import { isPassingFailure, isService, isWrite, OtherHosts, opensSession, upkeepStatus } from "./services.js";
import { type ModelCall, type Tape, TRIAL_LIMITS } from "./tape.js";
import { type Keys, missingKey, needsKey, notRecorded, UNSET_HOST } from "./variables.js";
import { parseRequest, replyOnWire } from "./wire.js";

export interface CallSetting {
  host: Host;
  services: string[];
  onward: Onward;
  meter: AgentMeter;
  keys: Keys;
  capReached: () => Outage | undefined;
}

/** A request that is to be recorded, and all that it belongs to. */
interface Booked {
  incoming: Incoming;
  response: ServerResponse;
  line: ProxyLine;
  tape: Tape;
  call: ModelCall;
  credentials: string[];
}

const ALIAS_WAIT_MS = 60_000;

const TOO_LARGE = notRecorded(
  `is too large to record. A request may have ${describeBytes(LIMITS.traceBytes)}, and a trial ${describeBytes(TRIAL_LIMITS.bytes)} that it does not repeat. It was not sent.`,
);

export class CallHandler implements ProxyHandler {
  readonly onward: Onward;
  readonly aliases = new Aliases();
  readonly others = new OtherHosts();
  /** The hosts that are passed on unread, because the agent checks their certificates in a way of its own. */
  readonly unreadHosts = new Set<string>();
  /** The services that were written to for real, in trials that replay them. */
  readonly liveServices = new Set<string>();
  /** The services that a live call could not reach, or that said that they are down. */
  readonly downServices = new Set<string>();
  /** The entries of `services` that no call has gone to. */
  unseenServices: string[];
  /** A fault of the set-up, which ends the run. */
  fault: InputError | undefined;
  private readonly hide: Mask;

  constructor(private readonly setting: CallSetting) {
    this.onward = setting.onward;
    this.unseenServices = setting.services;
    this.hide = hidingKnown(setting.host);
  }

  isLeftAlone(url: URL): boolean {
    const isExcepted = exceptionsIn(this.onward.env).some((entry) => covers(entry, url));
    return (isExcepted || this.unreadHosts.has(url.host)) && !isService(url, this.setting.services);
  }

  onDistrust(url: URL, { tape }: ProxyLine): void {
    if (isService(url, this.setting.services)) {
      this.fault ??= new InputError(
        `The agent's client for ${url.host} trusts only its own certificates, so that service cannot be recorded.`,
        'Have it trust the file that SSL_CERT_FILE names. For Stripe in Python: stripe.ca_bundle_path = os.environ["SSL_CERT_FILE"].',
      );
      return;
    }
    this.unreadHosts.add(url.host);
    if (tape) tape.restart ??= { liveHosts: [] };
  }

  async serve(route: Route, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { line, url } = route;
    const { tape } = line;
    const { method = "GET", headers } = request;
    const body = await readBody(request);
    const parsed = Buffer.isBuffer(body) ? parseRequest(body, headers) : undefined;
    const seen = { path: pathOf({ url, method }, MODEL), request: parsed };
    const via = this.whoseCall(url, seen, route.variable !== undefined);
    if (!via) {
      // A model that NO_PROXY leaves unread is still no tool's back end.
      if (!isModelCall(seen)) this.others.note(url, seen);
      this.setting.keys.note(credentialsIn({ url, headers }, SERVICE), url.href, false);
      return this.pass({ url, method, headers, body }, response, line);
    }
    if (!Buffer.isBuffer(body)) {
      if (tape) tape.failures.always = TOO_LARGE;
      await finished(body.resume());
      return refuse(response, 413, TOO_LARGE.said);
    }
    const incoming = { url, method, headers, body };
    const upkeep = via === SERVICE ? upkeepStatus(incoming, seen) : undefined;
    if (upkeep !== undefined) return this.keepUpSession(incoming, upkeep, response, line);
    if (!tape || tape !== line.tape) return this.refuseLate(via === MODEL || isWrite(seen), url, response);
    const booked = this.book({ incoming, response, line, tape }, via, parsed);
    if (booked) await this.answer(booked, route);
  }

  /** Undefined for a call that is not recorded. */
  private whoseCall(
    url: URL,
    seen: Pick<ModelCall, "path" | "request">,
    isToBaseUrl: boolean,
  ): string | undefined {
    if (isService(url, this.setting.services)) return isModelCall(seen) ? MODEL : SERVICE;
    return isToBaseUrl || (isModelCall(seen) && !this.isLeftAlone(url)) ? MODEL : undefined;
  }

  private async keepUpSession(
    incoming: Incoming,
    status: number,
    response: ServerResponse,
    line: ProxyLine,
  ): Promise<void> {
    const isReplayed =
      line.replayedSessions.has(hostOf(incoming.url)) || (line.tape && !this.maySend(line.tape));
    if (isReplayed) response.writeHead(status).end();
    else await this.pass(incoming, response, line);
  }

  /** Puts the call on its trial's tape. It gives nothing where it has refused the call. */
  private book(
    asked: Omit<Booked, "call" | "credentials">,
    via: string,
    parsed: unknown,
  ): Booked | undefined {
    const { incoming, response, tape } = asked;
    if (tape.restart) return void refuse(response, 400, "This trial starts again.");
    const credentials = credentialsIn(incoming, via);
    for (const each of credentials) tape.credentials.add(each);
    this.setting.keys.note(credentials, via === SERVICE ? `${incoming.url.href} ${incoming.body}` : "", true);
    if (via === MODEL) this.others.noteModel(incoming.url);
    this.unseenServices = this.unseenServices.filter((entry) => !isService(incoming.url, [entry]));
    const call = tape.add(sentRequest(incoming, via, parsed, this.hide));
    if (call) return { ...asked, call, credentials };
    if (tape.isTooLarge) tape.failures.always = TOO_LARGE;
    return void refuse(response, 413, "The request is too large, or the trial has made too many.");
  }

  private async answer(booked: Booked, { url, variable }: Route): Promise<void> {
    const { call, line, incoming, response } = booked;
    if (call.reply && !(await this.isOfAnotherModel(booked))) return this.replay(booked);
    if (isModels(call) && line.isOfEarlierTrial(call.request))
      return this.refuseLate(true, incoming.url, response);
    call.outage =
      url.host !== UNSET_HOST
        ? this.whyNotLive(booked)
        : notRecorded(`${variable} is not set. Set it to the model's address.`);
    return call.outage ? refuse(response, 400, call.outage.said) : this.goLive(booked);
  }

  private maySend(tape: Tape): boolean {
    return !tape.start.isCheck && !this.setting.host.replayOnly;
  }

  /** Such a call would be booked to another trial or to none, and could hide what the agent did. */
  private refuseLate(matters: boolean, { host }: URL, response: ServerResponse): void {
    if (matters) {
      this.fault ??= new InputError(
        `The agent called ${host} after it had answered, so the call belongs to no trial.`,
        "Have it finish its calls before it answers, or turn off agent.keep_alive.",
      );
    }
    refuse(response, 404, "No trial has this address.");
  }

  private async pass(
    incoming: Parameters<typeof passThrough>[0],
    response: ServerResponse,
    line: ProxyLine,
  ): Promise<void> {
    const { tape } = line;
    const outcome = await passThrough(incoming, response, this.onward);
    // The agent may accept a certificate that we do not, or have one of its own to show. That is then left to it.
    if (
      "cause" in outcome &&
      /CERT|SELF_SIGNED|VERIFY_LEAF/.test(outcome.cause) &&
      !this.isLeftAlone(incoming.url)
    )
      this.onDistrust(incoming.url, line);
    if (tape && ("cause" in outcome || isKeyRefused(outcome.status, "")))
      tape.failures.ifCrashed ??= missingKey(credentialsIn(incoming, MODEL));
  }

  /** Whether another model would now give a call's recorded reply. The call then loses that reply. */
  private async isOfAnotherModel(booked: Booked): Promise<boolean> {
    const { call, tape, credentials } = booked;
    if (!isModels(call)) return false;
    call.answer = answerOf(call);
    const hasKey = credentials.length > 0 && !missingKey(credentials);
    if (!call.isReplayed || !hasKey || !this.maySend(tape)) return false;
    const hasMoved = await this.aliases.hasMoved(call, () => this.modelNow(booked));
    if (hasMoved) Object.assign(call, { reply: undefined, answer: undefined, isReplayed: false });
    return hasMoved;
  }

  private replay({ call, line, tape, response }: Booked): void {
    if (call.isReplayed && isModels(call) && !tape.start.isCheck) this.setting.meter.spend.cached++;
    if (call.isReplayed && !isModels(call)) line.noteReplayed(call);
    const { type, body } = replyOnWire(call.reply as ModelReply);
    response.writeHead(call.status ?? 200, { ...call.replyHeaders, "content-type": type }).end(body);
  }

  private async modelNow({ incoming, call, tape }: Booked): Promise<string | undefined> {
    if (this.setting.capReached()) return undefined;
    const { via, path, request, hash } = call;
    const trial: ModelCall = { via, path, request, hash };
    const relay = new Relay(trial, () => 0, true);
    const timer = setTimeout(() => relay.stop(), ALIAS_WAIT_MS);
    const stop = (): void => relay.stop();
    this.setting.host.signal.addEventListener("abort", stop);
    this.setting.meter.spend.requests++;
    await relay.run(incoming, undefined, this.onward, (outcome) =>
      noteOutcome(outcome, { call: trial, tape, incoming, meter: this.setting.meter, isAside: true }),
    );
    clearTimeout(timer);
    this.setting.host.signal.removeEventListener("abort", stop);
    return trial.answer?.model;
  }

  private whyNotLive({ incoming, call, tape, line, credentials }: Booked): Outage | undefined {
    if (!this.maySend(tape)) return notRecorded(`--replay-only sends nothing to ${incoming.url.host}.`);
    const liveHosts = line.replayedHostsBehind(call, incoming);
    if (liveHosts.length > 0) {
      tape.restart = { liveHosts };
      return notRecorded("the trial starts again with that service live.");
    }
    if (!isModels(call)) return undefined;
    return (needsKey(incoming.url) ? missingKey(credentials) : undefined) ?? this.setting.capReached();
  }

  private async goLive({ incoming, response, line, tape, call, credentials }: Booked): Promise<void> {
    const { meter } = this.setting;
    if (line.tape !== tape) return void response.destroy();
    if (isModels(call)) meter.spend.requests++;
    else if (tape.start.services?.length && isWrite(call)) this.liveServices.add(incoming.url.host);
    if (opensSession(call)) line.replayedSessions.delete(call.host as string);
    const noKey = missingKey(credentials);
    const relay = new Relay(call, () => tape.calls.filter(({ reply }) => reply).length, isModels(call));
    line.relays.add(relay);
    await relay.run(incoming, response, this.onward, (outcome) => {
      noteOutcome(outcome, { call, tape, incoming, meter, noKey });
      const isDown = "failure" in outcome ? outcome.failure === "broken" : isPassingFailure(outcome.status);
      if (isDown && !isModels(call)) this.downServices.add(incoming.url.host);
      if (isModels(call) && call.outage && !response.headersSent) refuse(response, 502, call.outage.said);
    });
    line.relays.delete(relay);
  }
}

/** A body past the limit is not held. It comes as a stream, from its start. */
async function readBody(request: IncomingMessage): Promise<Buffer | Readable> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > LIMITS.traceBytes) break;
  }
  if (bytes <= LIMITS.traceBytes) return Buffer.concat(chunks);
  async function* whole(): AsyncGenerator<Buffer> {
    yield* chunks.splice(0);
    yield* request;
  }
  return Readable.from(whole(), { objectMode: false });
}
