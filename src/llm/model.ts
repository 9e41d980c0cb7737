import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import type { EndpointConfig } from "../config/judge.js";
import type { Host } from "../io/host.js";
import type { Prompt } from "../tiers/judge/instructions.js";
import type { JudgeSettings } from "../tiers/judge/settings.js";
import type { Post } from "./client.js";
import { type Endpoint, endpointOf } from "./endpoint.js";
import { type Cause, explain, JudgeFault } from "./fault.js";
import type { Meter } from "./meter.js";
import { type Completion, type EndpointFault, readCompletion } from "./outcome.js";
import { OutageWatch, Throttle } from "./pacing.js";
import { bodyOf, type Dialect, describeDialect, expectedTokens, STRICTEST, stepDown } from "./request.js";

/** A server that asks for a longer wait is out for the run. */
const LONGEST_WAIT_MS = 120_000;

interface Try {
  outcome: Completion | EndpointFault;
  dialect: Dialect;
}

/** One model at one endpoint, with all that a run learns about it. */
export class Model {
  readonly endpoint: Endpoint;
  /** A request keeps its place while it waits to try again, so an outage is met by few requests, not all. */
  private readonly places: LimitFunction;
  private readonly throttle: Throttle;
  private readonly watch = new OutageWatch();
  /** Aborted, with the fault as its reason, once no further request may start. */
  private readonly halt = new AbortController();
  private readonly inFlight = new Set<AbortController>();
  private readonly interrupt = (): void =>
    this.abandon(new JudgeFault("interrupted", "The run was stopped."));
  private dialect = STRICTEST;
  private post?: Promise<Post>;

  constructor(
    readonly config: EndpointConfig,
    private readonly settings: JudgeSettings,
    private readonly meter: Meter,
    private readonly host: Host,
  ) {
    this.endpoint = endpointOf(config, host.env);
    this.places = pLimit(settings.concurrency);
    this.throttle = new Throttle(settings.concurrency);
    setMaxListeners(0, this.halt.signal);
    if (host.signal.aborted) this.interrupt();
    host.signal.addEventListener("abort", this.interrupt);
  }

  /** The model's answer, or a JudgeFault. `again` marks a request that repeats one whose reply was no good. */
  complete(prompt: Prompt, again: boolean): Promise<Completion> {
    return this.places(async () => {
      for (let tries = 0, faults = 0; ; tries++) {
        const { outcome, dialect } = await this.throttle.run(
          () => this.send(prompt, again || tries > 0),
          (sent) => sent.outcome.kind !== "completion" && sent.outcome.cause === "judge_rate_limited",
        );
        if (outcome.kind === "completion") return outcome;
        if (outcome.kind === "passing") await this.waitToRetry(outcome, faults++);
        else this.giveWay(outcome, dialect);
      }
    });
  }

  fault(cause: Cause, said: string): JudgeFault {
    const { config, settings, endpoint, host } = this;
    return explain(cause, said, { config, settings, url: endpoint.url, mask: host.mask });
  }

  notes(): string[] {
    return describeDialect(this.config.model, this.dialect);
  }

  close(): void {
    this.host.signal.removeEventListener("abort", this.interrupt);
    this.interrupt();
  }

  private async send(prompt: Prompt, retry: boolean): Promise<Try> {
    this.halt.signal.throwIfAborted();
    this.post ??= import("./client.js").then(({ connect }) => connect(this.endpoint));
    const post = await this.post;
    const charge = { expected: expectedTokens(prompt), prices: this.config.prices, retry };
    let dialect = this.dialect;
    const outcome = await this.meter.pay(charge, this.halt.signal, () => {
      dialect = this.dialect;
      return this.exchange(post, bodyOf(prompt, this.config, dialect));
    });
    return { outcome, dialect };
  }

  private async exchange(post: Post, body: Record<string, unknown>): Promise<Completion | EndpointFault> {
    const { timeout, section } = this.settings;
    const request = new AbortController();
    const deadline = setTimeout(() => request.abort(), timeout * 1000);
    const started = performance.now();
    this.inFlight.add(request);
    try {
      const exchange = await post(body, request.signal);
      const late = "lost" in exchange && request.signal.aborted;
      const outcome = readCompletion(
        late ? { lost: `no reply within ${section}.timeout, ${timeout} s` } : exchange,
      );
      this.observe(outcome, started);
      return outcome;
    } finally {
      clearTimeout(deadline);
      this.inFlight.delete(request);
    }
  }

  private observe(outcome: Completion | EndpointFault, started: number): void {
    // Replies already in flight are paid for, so a lasting fault lets them arrive.
    if (outcome.kind === "lasting") this.halt.abort(this.fault(outcome.cause, outcome.said));
    else if (outcome.kind !== "passing") this.watch.answered(performance.now());
    else if (outcome.cause === "judge_unreachable" && this.watch.failed(started, performance.now())) {
      this.abandon(this.fault(outcome.cause, outcome.said));
    }
  }

  private giveWay({ cause, said }: EndpointFault, sent: Dialect): void {
    const plainer = cause === "judge_bad_request" && stepDown(this.dialect, sent, said);
    if (!plainer) throw this.fault(cause, said);
    this.dialect = plainer;
  }

  private async waitToRetry(
    { cause, said, waitMs = 0 }: EndpointFault,
    earlierFaults: number,
  ): Promise<void> {
    if (waitMs > LONGEST_WAIT_MS) {
      this.halt.abort(this.fault(cause, `it asks for a wait of ${Math.round(waitMs / 1000)} s; ${said}`));
    }
    this.halt.signal.throwIfAborted();
    if (earlierFaults >= this.settings.retries) {
      const fault = this.fault(cause, said);
      if (this.watch.gaveUp()) this.halt.abort(fault);
      throw fault;
    }
    const backoff = Math.min(16_000, (cause === "judge_rate_limited" ? 500 : 125) * 2 ** earlierFaults);
    const wait = waitMs > 0 ? waitMs + 100 * Math.random() : backoff * (1 + Math.random());
    // A halt ends the wait early, and the next try throws its reason.
    await sleep(wait, undefined, { signal: this.halt.signal }).catch(() => {});
  }

  private abandon(fault: JudgeFault): void {
    this.halt.abort(fault);
    for (const request of this.inFlight) request.abort();
  }
}
