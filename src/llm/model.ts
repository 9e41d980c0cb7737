import { setMaxListeners } from "node:events";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import type { Notice } from "../domain/notice.js";
import type { Host } from "../io/host.js";
import type { HttpFailure, HttpReply } from "../io/http.js";
import { type RetryWait, withRetries } from "../io/retry.js";
import { describeBytes, LIMITS } from "../text/limits.js";
import { cut, oneLine } from "../text/safe.js";
import type { PostChat } from "./client.js";
import { type Endpoint, missingVariable, resolveEndpoint } from "./endpoint.js";
import { type FaultCause, generalWording, ModelFault } from "./fault.js";
import type { Charge, Meter } from "./meter.js";
import {
  BLOCKED,
  type ChatOutcome,
  type Completion,
  CUT_OFF,
  type EndpointFault,
  readCompletion,
  unreachable,
} from "./outcome.js";
import { OutageWatch, Throttle } from "./pacing.js";
import {
  type ChatRequest,
  type Dialect,
  dialectNotices,
  expectedTokens,
  plainerDialect,
  requestBody,
  STRICTEST,
  wasCutByServer,
} from "./request.js";
import { type CallerSettings, DEFAULT_RETRIES, type EndpointSettings } from "./settings.js";

/** A server that asks for a longer wait is not asked again in this run. */
const LONGEST_WAIT_MS = 120_000;

/** A minute, and a second for the server's own clock. */
const MINUTE_MS = 61_000;

/** The one client for a model at an endpoint. It holds all that a run learns about that server. */
export class Model {
  readonly endpoint: Endpoint;
  /** A request keeps its slot while it waits to try again, so only a few requests run into an outage. */
  private readonly slots: LimitFunction;
  private readonly throttle: Throttle;
  private readonly watch = new OutageWatch();
  /** Aborted, with the fault as its reason, once no further request may start. */
  private readonly halt = new AbortController();
  /** Aborted to end the requests in flight too. */
  private readonly cancel = new AbortController();
  private readonly interrupt = (): void =>
    this.abandon(new ModelFault("interrupted", "The run was stopped."));
  private dialect = STRICTEST;
  private post?: Promise<PostChat>;

  /** `host.mask` must hide the endpoint's secrets, since a server's errors may quote them. */
  constructor(
    readonly settings: EndpointSettings,
    private readonly caller: CallerSettings,
    private readonly meter: Meter,
    private readonly host: Host,
  ) {
    this.endpoint = resolveEndpoint(settings, host.env, caller.name);
    this.slots = pLimit(caller.concurrency);
    this.throttle = new Throttle(caller.concurrency);
    setMaxListeners(0, this.halt.signal, this.cancel.signal);
    if (host.signal.aborted) this.interrupt();
    host.signal.addEventListener("abort", this.interrupt);
  }

  /** The model's whole answer, or it throws a ModelFault. `isRepeat` counts the request as a retry. */
  async complete(request: ChatRequest, isRepeat = false): Promise<Completion> {
    const { settings, host, caller } = this;
    if (host.replayOnly)
      throw new ModelFault(
        "judge_cap_reached",
        `${caller.name} would have to be asked, and --replay-only spends nothing.`,
      );
    const missing = missingVariable(settings, host.env, caller.name);
    if (missing)
      throw new ModelFault("judge_unauthorized", `${caller.name} needs ${missing}, which is not set.`);
    const completion = await this.slots(() => this.sendWithRetries(request, isRepeat));
    const { finish, tokens } = completion;
    if (finish && CUT_OFF.test(finish)) throw this.fault("judge_token_limit", `finish_reason is "${finish}"`);
    if (finish && BLOCKED.test(finish)) throw this.fault("judge_refused", `finish_reason is "${finish}"`);
    if (tokens && wasCutByServer(request, tokens.input)) {
      throw this.fault("judge_trace_too_long", `the server read only ${tokens.input} tokens of the prompt`);
    }
    return completion;
  }

  /** A fault as a user reads it: what happened, what the server said, and the fix. */
  fault(cause: FaultCause, said: string): ModelFault {
    const { settings, caller, endpoint, host } = this;
    const [problem, fix] =
      caller.wording?.[cause] ?? generalWording(cause, caller.section, settings.api_key_env);
    const who = `${caller.name} ${settings.model} at ${host.mask(endpoint.url)}`;
    const words = cut(oneLine(host.mask(said)), 300).replace(/\.$/, "");
    return new ModelFault(cause, `${who} ${problem}: ${words}. ${fix}`);
  }

  notices(): Notice[] {
    return dialectNotices(`${this.caller.name} ${this.settings.model}`, this.dialect);
  }

  close(): void {
    this.host.signal.removeEventListener("abort", this.interrupt);
    this.interrupt();
  }

  private async sendWithRetries(request: ChatRequest, isRepeat: boolean): Promise<Completion> {
    const [expected, { prices }] = [expectedTokens(request), this.settings];
    let tries = Number(isRepeat);
    const nextCharge = (): Charge => ({ expected, prices, retry: tries++ > 0 });
    const outcome = await withRetries(() => this.sendInDialect(request, nextCharge), {
      retries: this.caller.retries,
      signal: this.halt.signal,
      sleep: this.host.sleep,
      waitAfter: (result) => (result.kind === "passing" ? retryWait(result, this.caller.retries) : undefined),
    });
    if (outcome.kind === "completion") return outcome;
    if (outcome.kind === "passing") this.halt.signal.throwIfAborted();
    const fault = this.fault(outcome.cause, outcome.said);
    if (outcome.kind === "passing" && this.watch.gaveUp()) this.halt.abort(fault);
    throw fault;
  }

  /** Sends the request in plainer and plainer forms, for as long as the server refuses a parameter by name. */
  private async sendInDialect(request: ChatRequest, nextCharge: () => Charge): Promise<ChatOutcome> {
    for (;;) {
      const { outcome, sent } = await this.throttle.run(
        () => this.send(request, nextCharge()),
        (result) => result.outcome.kind !== "completion" && result.outcome.cause === "judge_rate_limited",
      );
      const isRefused = outcome.kind === "request" && outcome.cause === "judge_bad_request";
      const plainer = isRefused && plainerDialect(this.dialect, sent, outcome.said);
      if (!plainer) return outcome;
      this.dialect = plainer;
    }
  }

  private async send(request: ChatRequest, charge: Charge): Promise<{ outcome: ChatOutcome; sent: Dialect }> {
    this.halt.signal.throwIfAborted();
    this.post ??= import("./client.js").then(({ connect }) =>
      connect(this.endpoint, this.caller.timeout, this.cancel.signal, this.host.env),
    );
    const post = await this.post;
    let sent = this.dialect;
    const outcome = await this.meter.pay(charge, this.halt.signal, async () => {
      // The meter may have waited, and another request may have changed the dialect meanwhile.
      sent = this.dialect;
      const started = performance.now();
      const result = this.read(await post(requestBody(request, this.settings, sent)));
      this.observe(result, started);
      return result;
    });
    return { outcome, sent };
  }

  private read(reply: HttpReply | HttpFailure): ChatOutcome {
    if (!("failure" in reply)) return readCompletion(reply);
    const { name, section, timeout } = this.caller;
    if (reply.failure === "too_large") {
      const problem = `${name}'s reply is over the limit of ${describeBytes(LIMITS.modelReplyBytes)}.`;
      throw new ModelFault("judge_invalid_reply", `${problem} Check base_url, or set max_output_tokens.`);
    }
    return unreachable("cause" in reply ? reply.cause : `no reply within ${section}.timeout, ${timeout} s`);
  }

  /** Stops further requests once an outcome shows that they would fail too. */
  private observe(outcome: ChatOutcome, started: number): void {
    if (outcome.kind === "completion" || outcome.kind === "request") {
      this.watch.answered(performance.now());
      return;
    }
    const { kind, cause, said, waitMs = 0 } = outcome;
    // Replies already in flight are paid for, so a lasting fault lets them arrive.
    if (kind === "lasting") this.halt.abort(this.fault(cause, said));
    else if (cause === "judge_unreachable" && this.watch.failed(started, performance.now())) {
      this.abandon(this.fault(cause, said));
    } else if (waitMs > LONGEST_WAIT_MS) {
      this.halt.abort(this.fault(cause, `it asks for a wait of ${Math.round(waitMs / 1000)} s; ${said}`));
    }
  }

  private abandon(fault: ModelFault): void {
    this.halt.abort(fault);
    this.cancel.abort();
  }
}

/** A wait of 0 gets the back-off too, so that a busy server is not asked again at once. */
function retryWait({ cause, waitMs, byMinute }: EndpointFault, retries: number): RetryWait {
  const askedMs = waitMs || undefined;
  if (cause !== "judge_rate_limited") return { askedMs, firstMs: 125 };
  // Most limits that do not explain themselves are by the minute too. A user who lowered `retries` would rather not wait.
  const mayLast = byMinute || (waitMs === undefined && retries >= DEFAULT_RETRIES);
  return { askedMs, firstMs: 500, lastsMs: mayLast ? MINUTE_MS : undefined };
}
