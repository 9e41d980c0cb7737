import type { Spend } from "../domain/cost.js";
import type { Notice } from "../domain/notice.js";
import { applying, note } from "../domain/notice.js";
import { ModelFault } from "./fault.js";
import type { ChatOutcome, Tokens } from "./outcome.js";
import type { CallerSettings, EndpointSettings, Prices } from "./settings.js";

type Amounts = Required<CallerSettings["limits"]>;

export interface Charge {
  expected: Tokens;
  prices: Prices | undefined;
  retry: boolean;
}

export function costInDollars(
  { input, cachedInput = 0, output }: Tokens,
  prices: Prices | undefined,
): number {
  if (!prices) return 0;
  const cached = Math.min(input, cachedInput);
  const reading = (input - cached) * prices.input + cached * (prices.cached_input ?? prices.input);
  return (reading + output * prices.output) / 1e6;
}

/** Counts what one caller spends on all its models, and holds it to its caps. */
export class Meter {
  readonly priced: boolean;
  private readonly used = {
    traces: 0,
    requests: 0,
    retries: 0,
    cached: 0,
    input_tokens: 0,
    output_tokens: 0,
  };
  private usd = 0;
  private unreported = 0;
  /** The most output tokens that a reply has had. Hidden reasoning can be many times what was expected. */
  private longestReply: number | undefined;
  private readonly inFlight = new Map<Promise<unknown>, Charge>();

  constructor(
    private readonly caller: CallerSettings,
    models: EndpointSettings[],
  ) {
    this.priced = models.every(({ prices }) => prices);
  }

  count(what: "traces" | "cached"): void {
    this.used[what] += 1;
  }

  /** Makes a request, unless it would pass a cap or `halt` comes first. */
  async pay(charge: Charge, halt: AbortSignal, request: () => Promise<ChatOutcome>): Promise<ChatOutcome> {
    while (this.inFlight.size > 0 && this.mustAwaitBills(charge)) {
      await Promise.race(this.inFlight.keys()).catch(() => {});
    }
    halt.throwIfAborted();
    this.requireRoom([charge]);
    this.used.requests += 1;
    this.used.retries += Number(charge.retry);
    const paid: Promise<ChatOutcome> = request()
      .then((outcome) => this.bill(outcome, charge))
      .finally(() => this.inFlight.delete(paid));
    this.inFlight.set(paid, charge);
    return paid;
  }

  /** Throws if the spend so far, with that of some further requests, is past a cap. */
  requireRoom(further: Charge[] = []): void {
    const cap = this.capPassedBy(further, further.length);
    if (!cap) return;
    const { name, section, limits, capFix } = this.caller;
    const problem = `${name} reached its cap, ${section}.limits.${cap}: ${limits[cap]}.`;
    throw new ModelFault(
      "judge_cap_reached",
      `${problem} ${capFix ?? "Raise it; the same command with `--dry-run` estimates what is needed."}`,
    );
  }

  spend(): Spend {
    return { ...this.used, usd: this.priced ? this.usd : null };
  }

  /** `who` is the caller's name in the notice. */
  notices(who: string = this.caller.name): Notice[] {
    return applying(this.unreported > 0 && note("no_token_counts", { who, replies: this.unreported }));
  }

  /** What requests in flight cost is not known yet, so near a cap, and before the first bill, the next one waits. */
  private mustAwaitBills(next: Charge): boolean {
    const { limits } = this.caller;
    const { longestReply } = this;
    if (longestReply === undefined && (limits.tokens ?? limits.usd) !== undefined) return true;
    const atWorst = [next, ...this.inFlight.values()].map(({ expected, ...charge }) => ({
      ...charge,
      expected: { ...expected, output: Math.max(expected.output, longestReply ?? 0) },
    }));
    return this.capPassedBy(atWorst, 0) !== undefined;
  }

  private bill(outcome: ChatOutcome, { expected, prices }: Charge): ChatOutcome {
    if (outcome.kind !== "completion") return outcome;
    const tokens = outcome.tokens ?? expected;
    this.unreported += Number(!outcome.tokens);
    this.longestReply = Math.max(this.longestReply ?? 0, tokens.output);
    this.used.input_tokens += tokens.input;
    this.used.output_tokens += tokens.output;
    this.usd += costInDollars(tokens, prices);
    return outcome;
  }

  private capPassedBy(charges: Charge[], requests: number): keyof Amounts | undefined {
    const total: Amounts = {
      requests: this.used.requests + requests,
      tokens: this.used.input_tokens + this.used.output_tokens,
      usd: this.usd,
    };
    for (const { expected, prices } of charges) {
      total.tokens += expected.input + expected.output;
      total.usd += costInDollars(expected, prices);
    }
    const caps = Object.keys(total) as (keyof Amounts)[];
    return caps.find((cap) => total[cap] > (this.caller.limits[cap] ?? Number.POSITIVE_INFINITY));
  }
}
