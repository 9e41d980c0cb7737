import type { AgentConfig } from "../../config/agent.js";
import type { Spend } from "../../domain/run.js";
import { costInDollars } from "../../llm/meter.js";
import { CAP_REACHED } from "../outage.js";
import type { ModelAnswer } from "./apis.js";

const CHARACTERS_A_TOKEN = 4;

/** Counts what the agent's live model calls use, and holds them to `agent.limits`. */
export class AgentMeter {
  /** `traces` are the agent's runs, and `cached` are the calls that were replayed. */
  readonly spend: Spend;
  /** Replies that gave no token counts. */
  unreported = 0;

  constructor(private readonly agent: AgentConfig) {
    const usd = agent.prices ? 0 : null;
    this.spend = { traces: 0, requests: 0, retries: 0, cached: 0, input_tokens: 0, output_tokens: 0, usd };
  }

  /** A reply with no counts is charged an estimate, or it would never reach a cap. */
  bill({ tokens: counted, choices }: ModelAnswer, sentBytes: number): void {
    const estimate = (length: number): number => Math.ceil(length / CHARACTERS_A_TOKEN);
    const tokens = counted ?? {
      input: estimate(sentBytes),
      output: estimate(JSON.stringify(choices).length),
    };
    this.unreported += Number(!counted);
    this.spend.input_tokens += tokens.input;
    this.spend.output_tokens += tokens.output;
    if (this.spend.usd !== null) this.spend.usd += costInDollars(tokens, this.agent.prices);
  }

  /** Says which cap leaves no room for another call, if one does. */
  capReached(user?: Spend): string | undefined {
    const both = (key: keyof Spend): number => (this.spend[key] ?? 0) + (user?.[key] ?? 0);
    const spent = {
      requests: both("requests"),
      tokens: both("input_tokens") + both("output_tokens"),
      usd: both("usd"),
    };
    const { limits = {} } = this.agent;
    const cap = (["requests", "tokens", "usd"] as const).find(
      (each) => spent[each] >= (limits[each] ?? Infinity),
    );
    return cap && `${CAP_REACHED}, agent.limits.${cap}: ${limits[cap]}. Raise it, and go on with --resume.`;
  }
}
