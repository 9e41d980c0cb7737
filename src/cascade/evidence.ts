import type { Round } from "./decision.js";
import type { Finding, Findings, PathFacts, Signals } from "./signal.js";

/** What the tiers found about one trace. Any policy that needs no other tier can be replayed on it. */
export interface Evidence {
  case_id: string;
  trial: number;
  round: Round;
  scenario?: string;
  findings: Findings;
  facts: PathFacts;
  trace_hash?: string;
}

/** One tier's finding, from those of its evaluators. If one of them failed, the tier did. */
export function combine(parts: readonly Finding[]): Finding {
  if (parts.length === 1) return parts[0] as Finding;
  const signals = parts.flatMap((part) => part.signals ?? []);
  const failure = parts.find((part) => part.status === "failed");
  if (failure) return { ...failure, signals };
  const checked = parts as Signals[];
  const first = <K extends keyof Signals>(key: K): Signals[K] | undefined =>
    checked.find((part) => part[key] !== undefined)?.[key];
  return {
    status: "checked",
    signals,
    unchecked: checked.reduce((sum, part) => sum + (part.unchecked ?? 0), 0),
    doubt: first("doubt"),
    judge: first("judge"),
    verified: first("verified"),
  };
}
