import { outageFinding } from "../agent/outage.js";
import { withEnding } from "../agent/user.js";
import { combine, dueTier } from "../cascade/cascade.js";
import { labelSignal } from "../cascade/known.js";
import { usedTiers } from "../cascade/policy.js";
import { isClose } from "../cascade/ruling.js";
import type { CascadePolicy, Round } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, note } from "../domain/notice.js";
import type { Finding, Signal, Signals, Tier } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";
import type { Trial } from "../domain/trial.js";
import { type Mask, masksFor } from "../text/mask.js";
import { cut } from "../text/safe.js";
import type { Evaluator } from "../tiers/evaluator.js";
import type { JudgeOptions, Judges } from "../tiers/judge/judge.js";
import { createVerifier, truth } from "../tiers/verify.js";
import { nameArguments } from "../traces/tools.js";
import type { RunRequest } from "./context.js";
import type { RunCase } from "./results.js";
import type { Setup } from "./setup.js";
import { withUnread } from "./unread.js";

const DETAIL_LENGTH = 2000;

/** What is known of a pinned trace that is evaluated again. */
export interface KnownFindings {
  /** In place of the L2 judge's finding, and of the verifier's. */
  ratings?: Signals;
  truth?: Signals;
  /** Has the last word on each tier's finding. */
  amend: (tier: Tier, found: Finding) => Finding;
}

export interface Tiers {
  judges: Judges;
  /** Whether a trace may have to wait for a judge, a verifier or a user's check. The built-in rules never do. */
  waits: boolean;
  /** Takes a trace through each tier that the policy calls for. */
  examine: (
    trace: Trace,
    each: RunCase,
    round: Round,
    policy: CascadePolicy,
    known?: KnownFindings,
  ) => Promise<Trial>;
  /** Adds to `evidence` the tiers that another policy calls for. */
  deepen: (
    evidence: Trial,
    trace: Trace,
    each: RunCase,
    policy: CascadePolicy,
    known?: KnownFindings,
  ) => Promise<void>;
  /** The L2 judge's finding on a pinned trace that is just like this one, unless the judge is to be asked afresh. */
  pinnedRatings: (evidence: Trial, each: RunCase) => Signals | undefined;
  notices: () => Notice[];
  close: () => Promise<void>;
}

/** A pin has no stage. */
export type TierOptions = Partial<Pick<RunRequest, "apiKey" | "cache" | "stage">> &
  Pick<JudgeOptions, "dryRun" | "mayLackKey">;

export async function openTiers(setup: Setup, policy: CascadePolicy, options: TierOptions): Promise<Tiers> {
  const { rules, host, labels } = setup;
  const used = usedTiers(policy);
  const judges = await openJudgesFor(setup, policy, options);
  const verifier = used.includes("L3") ? verifierOf(setup, judges) : undefined;
  const all = [...rules.evaluators, judges.L2, verifier];
  const at = (tier: Tier): Evaluator[] => all.filter((each): each is Evaluator => each?.tier === tier);
  const evaluators = { L1: at("L1"), L2: at("L2"), L3: at("L3") };

  const checked = { checks: setup.project.config.checks, tools: setup.tools };
  const isAfresh = cacheMode(options) === "write";
  const pinnedRatings: Tiers["pinnedRatings"] = (evidence, { pinned }) =>
    isAfresh ? undefined : ratingsOfTwin(evidence, pinned);
  let ratingsKept = 0;
  const labelled = ({ label }: Trial): Finding | undefined =>
    label && setup.project.config.verify?.labels ? truth(labelSignal(label)) : undefined;

  const deepen: Tiers["deepen"] = async (evidence, trace, each, current, known) => {
    // A finding may quote the value of a field such as `password` without its name.
    let own: Mask | undefined;
    const mask: Mask = (text) => {
      own ??= masksFor([trace.steps, each.testCase.input, each.testCase.expect], host).mask;
      return own(text);
    };
    const ask = (evaluator: Evaluator): Finding | Promise<Finding> => {
      if (evaluator === verifier)
        return known?.truth ?? labelled(evidence) ?? evaluator.evaluate(trace, each.testCase);
      if (evaluator !== judges.L2) return evaluator.evaluate(trace, each.testCase);
      if (known?.ratings) return known.ratings;
      const kept = pinnedRatings(evidence, each);
      if (kept) ratingsKept++;
      return kept ?? evaluator.evaluate(trace, each.testCase);
    };
    for (let tier = dueTier(evidence, current); tier; tier = dueTier(evidence, current)) {
      const asked = evaluators[tier].map(ask);
      const parts = asked.some((part) => part instanceof Promise)
        ? await Promise.all(asked)
        : (asked as Finding[]);
      host.signal.throwIfAborted();
      const whole = withEnding(
        withUnread(combine(parts), trace, each.testCase, checked),
        trace.ending,
        host.mask,
      );
      const found = withoutUnpinned(masked(whole, mask), each.unpinnedChecks);
      evidence.findings[tier] = known ? known.amend(tier, found) : found;
    }
  };
  return {
    judges,
    waits: used.length > 1 || evaluators.L1.length > 1,
    deepen,
    pinnedRatings,
    notices: () => [
      ...applying(ratingsKept > 0 && note("kept_ratings", { traces: ratingsKept })),
      ...Object.values(judges).flatMap((judge) => judge.notices()),
    ],
    examine: async (trace, each, round, current, known) => {
      // Hashing costs more than all of L1. Where only L1 runs, nothing but a label needs the hash.
      const needsHash = used.length > 1 || labels.ofCase(each.id).length > 0;
      const trace_hash = needsHash ? labels.hashOf(trace) : undefined;
      nameArguments(trace, setup.tools);
      const facts = rules.facts(trace, each.testCase);
      const evidence: Trial = {
        case_id: each.id,
        trial: trace.trial,
        round,
        scenario: each.scenario,
        findings: {},
        facts: { ...facts, tools: facts.tools.map(host.maskKeepingWords) },
        trace_hash,
        outcome: trace.outcome,
        label: labels.finding(trace_hash),
      };
      // In production a user met the outage, so there it is one more failed conversation.
      const outage = options.stage !== "patrol" && outageFinding(trace, host.mask);
      if (outage) evidence.findings.L1 = outage;
      if (trace.replay) {
        evidence.replay = trace.replay;
        if (trace.replay.replayed > 0 && !trace.replay.side_only) evidence.paired_with = trace.replay.trial;
      }
      await deepen(evidence, trace, each, current, known);
      return evidence;
    },
    close: async () => {
      await Promise.all([judges.L2?.close(), judges.L3?.close()]);
    },
  };
}

function cacheMode({ cache, stage }: TierOptions): "use" | "write" {
  return cache ?? (stage === "release" ? "write" : "use");
}

/**
 * A trace that did not change cannot have got worse, so asking again would only add the judge's noise. Equal trials
 * take their pinned twins in turn, so that one rating stands for as few as it can.
 */
function ratingsOfTwin(
  { trace_hash, trial, paired_with = trial }: Trial,
  pinned: Trial[],
): Signals | undefined {
  const twins = pinned.filter((each) => each.trace_hash === trace_hash && each.findings.L2);
  const found = (twins.find((each) => each.trial === paired_with) ?? twins[trial % twins.length])?.findings
    .L2;
  if (trace_hash === undefined || found?.status !== "checked") return undefined;
  return { ...found, signals: found.signals.filter(({ judgement }) => judgement) };
}

function withoutUnpinned(finding: Finding, checks: readonly string[]): Finding {
  const isUnpinned = ({ name, passed, judgement }: Signal): boolean =>
    !passed && !judgement && checks.includes(name);
  if (!finding.signals?.some(isUnpinned)) return finding;
  const signals = finding.signals.map(
    (signal): Signal => (isUnpinned(signal) ? { ...signal, critical: false, not_pinned: true } : signal),
  );
  return { ...finding, signals };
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
    cache: cacheMode(options),
    dryRun: options.dryRun,
    mayLackKey: options.mayLackKey,
    isClose: (signals) => isClose(signals, policy.thresholds),
  });
}

/** A trace that the verifier has no finding on was expected to get one, which its coverage must show. */
function verifierOf({ project, host }: Setup, judges: Judges): Evaluator | undefined {
  if (!project.config.verify) return undefined;
  const verifier = createVerifier(project, host, { judge: judges.L3 });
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
