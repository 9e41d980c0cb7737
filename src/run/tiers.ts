import { outageFinding } from "../agent/outage.js";
import { combine, dueTier } from "../cascade/cascade.js";
import { usedTiers } from "../cascade/policy.js";
import { isClose } from "../cascade/ruling.js";
import type { Case } from "../domain/case.js";
import type { CascadePolicy, Evidence, Round } from "../domain/decision.js";
import type { Finding, Signal, Tier } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";
import type { Mask } from "../text/mask.js";
import { cut } from "../text/safe.js";
import type { Evaluator } from "../tiers/evaluator.js";
import type { Judges } from "../tiers/judge/judge.js";
import { createVerifier } from "../tiers/verify.js";
import { traceHash } from "../traces/write.js";
import type { RunRequest } from "./context.js";
import type { Setup } from "./setup.js";

const DETAIL_LENGTH = 2000;

export interface Tiers {
  judges: Judges;
  /** Whether a trace may have to wait for a judge, a verifier or a user's check. The built-in rules never do. */
  waits: boolean;
  /** Takes a trace through each tier that the policy calls for. */
  examine: (trace: Trace, testCase: Case, round: Round, policy: CascadePolicy) => Promise<Evidence>;
  /** Adds to `evidence` the tiers that another policy calls for. */
  deepen: (evidence: Evidence, trace: Trace, testCase: Case, policy: CascadePolicy) => Promise<void>;
  close: () => Promise<void>;
}

export type TierOptions = Partial<Pick<RunRequest, "apiKey" | "cache" | "stage">> & { dryRun?: boolean };

export async function openTiers(setup: Setup, policy: CascadePolicy, options: TierOptions): Promise<Tiers> {
  const { rules, host } = setup;
  const used = usedTiers(policy);
  const judges = await openJudgesFor(setup, policy, options);
  const all = [...rules.evaluators, judges.L2, used.includes("L3") ? verifierOf(setup, judges) : undefined];
  const at = (tier: Tier): Evaluator[] => all.filter((each): each is Evaluator => each?.tier === tier);
  const evaluators = { L1: at("L1"), L2: at("L2"), L3: at("L3") };

  const deepen: Tiers["deepen"] = async (evidence, trace, testCase, current) => {
    for (let tier = dueTier(evidence, current); tier; tier = dueTier(evidence, current)) {
      const asked = evaluators[tier].map((each) => each.evaluate(trace, testCase));
      const parts = asked.some((part) => part instanceof Promise)
        ? await Promise.all(asked)
        : (asked as Finding[]);
      host.signal.throwIfAborted();
      evidence.findings[tier] = masked(combine(parts), host.mask);
    }
  };
  return {
    judges,
    waits: used.length > 1 || evaluators.L1.length > 1,
    deepen,
    examine: async (trace, testCase, round, current) => {
      const facts = rules.facts(trace);
      const evidence: Evidence = {
        case_id: testCase.id,
        trial: trace.trial,
        round,
        scenario: testCase.scenario,
        findings: {},
        facts: { ...facts, tools: facts.tools.map(host.maskKeepingWords) },
        // Hashing costs more than all of L1, and nothing reads the hash of a trace that only L1 saw.
        trace_hash: used.length > 1 ? traceHash(trace, host.maskForHash) : undefined,
      };
      // In production a user met the outage, so there it is one more failed conversation.
      const outage = trace.crash && options.stage !== "patrol" && outageFinding(trace.crash, host.mask);
      if (outage) evidence.findings.L1 = outage;
      await deepen(evidence, trace, testCase, current);
      return evidence;
    },
    close: async () => {
      await Promise.all([judges.L2?.close(), judges.L3?.close()]);
    },
  };
}

async function openJudgesFor(setup: Setup, policy: CascadePolicy, options: TierOptions): Promise<Judges> {
  const { project, host } = setup;
  const has = { L1: undefined, L2: project.config.judge, L3: project.config.verify?.judge };
  const tiers = usedTiers(policy).filter((tier) => has[tier]);
  if (tiers.length === 0) return {};
  const { openJudges } = await import("../tiers/judge/judge.js");
  return openJudges(project, host, {
    tiers,
    apiKey: options.apiKey,
    cache: options.cache ?? (options.stage === "release" ? "write" : "use"),
    dryRun: options.dryRun,
    isClose: (signals) => isClose(signals, policy.thresholds),
  });
}

/** A trace that the verifier has no finding on was expected to get one, which its coverage must show. */
function verifierOf({ project, host, labelOf }: Setup, judges: Judges): Evaluator | undefined {
  const { verify } = project.config;
  if (!verify) return undefined;
  const label = verify.labels ? (trace: Trace) => labelOf(traceHash(trace, host.maskForHash)) : undefined;
  const verifier = createVerifier(project, host, { label, judge: judges.L3 });
  return {
    tier: "L3",
    evaluate: async (trace, testCase) => {
      const finding = await verifier.evaluate(trace, testCase);
      return finding.status === "checked" && finding.signals.length === 0
        ? { ...finding, unchecked: 1 }
        : finding;
    },
  };
}

/** Every text that a tier reports passes through here before it can be stored or shown. */
function masked(finding: Finding, mask: Mask): Finding {
  const safe = (text: string): string => cut(mask(text), DETAIL_LENGTH);
  const safeSignal = (signal: Signal): Signal => {
    const detail = signal.detail === "" ? "" : safe(signal.detail);
    return detail === signal.detail ? signal : { ...signal, detail };
  };
  const signals = finding.signals?.map(safeSignal) ?? [];
  return finding.status === "failed"
    ? { ...finding, signals, detail: safe(finding.detail) }
    : { ...finding, signals };
}
