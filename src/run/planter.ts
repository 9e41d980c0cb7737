// Plants faults in one good trial of each case, and puts the copies to the checks. A copy goes to the checks and the
// judge directly, so no examiner, recording or review queue ever sees one.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import pMap from "p-map";
import { keptTrace } from "../agent/kept.js";
import { decideByTiers, truthOf } from "../cascade/cascade.js";
import { type Case, everyExpectation } from "../domain/case.js";
import type { ByKind, CopyResult, PlantedCopies, PlantedKind } from "../domain/planted.js";
import { PLANTED_KINDS, TASK_KINDS } from "../domain/planted.js";
import { type Signal, type Signals, TIERS, type Tier } from "../domain/signal.js";
import { type Call, givesAnswer, type Trace } from "../domain/trace.js";
import { type Trial, type TrialSet, trialsOf } from "../domain/trial.js";
import { wouldNotice } from "../gate/usual.js";
import { copiesOf, type Material } from "../planted/copies.js";
import { hasActions } from "../planted/summary.js";
import { leavesOf } from "../planted/values.js";
import { draw } from "../text/fingerprint.js";
import { type Fields, parseExact } from "../text/json.js";
import { groupBy } from "../text/keys.js";
import { exactJson } from "../text/long-integers.js";
import { maskTrace } from "../text/mask.js";
import type { Judge } from "../tiers/judge/judge.js";
import { isFreeText } from "../tiers/rules/actions.js";
import { readOnlyTest } from "../tiers/rules/tool-kinds.js";
import { answerHash, toChatRecord } from "../traces/write.js";
import { pinPolicy } from "./pinned.js";
import type { Setup } from "./setup.js";

/** The conversations are held in memory, so of a larger set only a seeded sample of cases gets copies. */
const MOST_CASES = 1000;
/** The judge sees the copies of this many cases, at most one of each kind. */
const JUDGED_CASES = 10;

/** A copy stands for a well-formed mistake. These would only catch it where it was made clumsily. */
const CHECKS_ON_FORM = ["known_tools", "valid_arguments"];

/** A deep pin has thousands of conversations, so those after a case's first few are held packed. */
const TRIALS_UNPACKED = 4;

export interface GoodTrial {
  trial: Trial;
  readonly trace: Trace;
}

function packed(trial: Trial, trace: Trace): GoodTrial {
  // As text, so that it shares no block of memory with other buffers.
  const text = deflateRawSync(exactJson(toChatRecord(trace))).toString("latin1");
  return {
    trial,
    get trace(): Trace {
      const record = parseExact(inflateRawSync(Buffer.from(text, "latin1")).toString());
      return keptTrace({ trace: record as Fields }, trial.case_id, trial.trial);
    },
  };
}

/** A case whose copies have been through the rules. The first of `good` is their original. */
export interface PlantedIn {
  testCase: Case;
  good: [GoodTrial, ...GoodTrial[]];
  copies: ByKind<Trace>;
  /** For the judge. The original is masked first, since no mask knows a secret that a fault has altered. */
  maskedCopies: () => ByKind<Trace>;
  planted: PlantedCopies;
}

/** The judge has no say in this, so that it can be tried on the originals too. */
function isGood({ findings, outcome, label }: Trial): boolean {
  const isFault = ({ critical, passed, judgement }: Signal): boolean => critical && !passed && !judgement;
  const isEvaluated = TIERS.every((tier) => findings[tier]?.status !== "failed");
  const isKnownBad = truthOf(findings)?.good === false || outcome === false || label?.good === false;
  return isEvaluated && !isKnownBad && !findings.L2?.signals?.some(isFault);
}

export class Planter {
  readonly done = new Map<string, PlantedIn>();
  /** The cases that get copies, in their seeded order. */
  private readonly sample: Map<string, Case>;
  private readonly held = new Map<string, GoodTrial[]>();

  /** `cases` is the whole regression set, so that every shard draws the same samples. */
  constructor(
    private readonly setup: Setup,
    private readonly cases: Case[],
  ) {
    const { seed } = setup.project.config;
    const ranked = cases.map((each) => ({ each, rank: draw(seed, "planted", each.id) }));
    ranked.sort((a, b) => a.rank - b.rank);
    this.sample = new Map(ranked.slice(0, MOST_CASES).map(({ each }) => [each.id, each]));
  }

  /** Shows it a trial while the trace is in hand. */
  offer(trial: Trial, { recording, source, ...trace }: Trace): void {
    if (!this.sample.has(trial.case_id) || !isGood(trial)) return;
    const good = trial.trial < TRIALS_UNPACKED ? { trial, trace } : packed(trial, trace);
    this.held.set(trial.case_id, [...(this.held.get(trial.case_id) ?? []), good]);
  }

  /** Notes on each original, in the set, what the rules make of its copies. A case that has copies already keeps them. */
  async plant(set: TrialSet): Promise<void> {
    const { host } = this.setup;
    const material = this.materialFor(set);
    for (const [id, held] of this.held) {
      host.signal.throwIfAborted();
      const good = held.sort((a, b) => a.trial.trial - b.trial.trial) as PlantedIn["good"];
      const pinned = set.cases.get(id)?.trials ?? [];
      // Against a single trial nothing could be noticed, so once there are more the faults are planted anew.
      const [first, second] = pinned;
      if (first && second === good[0].trial) first.planted = undefined;
      const earlier = pinned.find(({ planted }) => planted)?.planted;
      const { faults } = earlier ?? (await this.plantIn(good, pinned, material, set));
      const mayBeUnchecked = !Object.values(faults).includes("L1") && !hasActions(pinned);
      for (const each of good)
        each.trial.answer_hash = mayBeUnchecked ? answerHash(each.trace, host.maskForHash) : undefined;
    }
  }

  private async plantIn(
    good: PlantedIn["good"],
    pinned: Trial[],
    material: Material,
    set: TrialSet,
  ): Promise<PlantedCopies> {
    const [{ trial, trace }] = good;
    const testCase = this.sample.get(trial.case_id) as Case;
    const copies = copiesOf(trace, material);
    const hasState = trial.findings.L1?.signals?.some(({ name }) => name === "expected_state");
    const planted: PlantedCopies = { faults: {} };
    for (const [kind, copy] of Object.entries(copies) as [PlantedKind, Trace][]) {
      const result = await this.tryCopy(copy, testCase, trial, pinned, set);
      // What such a fault does to the state is not known, so the copy cannot show that it gets through.
      const isUnknown = hasState && TASK_KINDS.includes(kind) && result === "missed";
      if (!isUnknown) planted.faults[kind] = result;
    }
    trial.planted = planted;
    const maskedCopies = (): ByKind<Trace> => copiesOf(maskTrace(trace, this.setup.host), material);
    this.done.set(testCase.id, { testCase, good, copies, maskedCopies, planted });
    return planted;
  }

  /** The signals of the checks that may see a copy. One that breaks on it has found nothing. */
  async signalsOn(trace: Trace, testCase: Case): Promise<Signal[]> {
    const safe = this.setup.rules.evaluators.filter(({ live }) => !live);
    const findings = await Promise.all(safe.map((each) => each.evaluate(trace, testCase)));
    return findings
      .flatMap(({ signals = [] }) => signals)
      .filter(({ name }) => !CHECKS_ON_FORM.includes(name));
  }

  /** The copy is decided as its original is, with the signals that the fault has made worse. */
  private async tryCopy(
    copy: Trace,
    testCase: Case,
    original: Trial,
    pinned: Trial[],
    set: TrialSet,
  ): Promise<CopyResult> {
    const { rules, project } = this.setup;
    const before = ({ name, tier }: Signal): Signal | undefined =>
      original.findings[tier]?.signals?.find((each) => each.name === name && !each.judgement);
    const isWorse = (signal: Signal): boolean =>
      signal.score < (before(signal)?.score ?? 1) || (!signal.passed && before(signal)?.passed !== false);
    const worse = (await this.signalsOn(copy, testCase)).filter(isWorse);
    const findings = { ...original.findings };
    for (const signal of worse) {
      const found = findings[signal.tier] as Signals | undefined;
      const others = found?.signals.filter((each) => each !== before(signal)) ?? [];
      findings[signal.tier] = { ...found, status: "checked", signals: [...others, signal] };
    }
    const trial = { ...original, findings, facts: rules.facts(copy, testCase) };

    const { never = [], scores = [] } = project.config.gate;
    const isRejectedAt = (tier: Tier): boolean => {
      const own = worse.filter((signal) => signal.tier === tier);
      if (own.some(({ name, passed, critical }) => !passed && (critical || never.includes(name))))
        return true;
      return own.length > 0 && rejects(trial, set, tier) && !rejects(original, set, tier);
    };
    const isNoticed = worse.some(({ name }) => scores.includes(name)) || wouldNotice(trial, original, pinned);
    return TIERS.find(isRejectedAt) ?? (isNoticed ? "noticed" : "missed");
  }

  private materialFor(set: TrialSet): Material {
    const { project, rules, tools = [] } = this.setup;
    const isReadOnly = readOnlyTest(project.config.checks, tools);
    const expected = this.cases
      .flatMap(everyExpectation)
      .flatMap(({ calls = [] }) => calls)
      .flatMap(({ name, args = {} }): Call[] => (isReadOnly(name) ? [] : [{ name, args }]));
    const values = groupBy(
      expected.flatMap(({ name, args }) => leavesOf(args).map((leaf) => ({ ...leaf, name }))),
      ({ name, key }) => `${name} ${key}`,
    );
    const names = [...tools.map(({ name }) => name), ...trialsOf(set).flatMap(({ facts }) => facts.tools)];
    return {
      seed: project.config.seed,
      actionsOf: (trace) => rules.actions(trace).map(({ call }) => call),
      isFreeText,
      expected,
      expectedValues: (tool, key) => values.get(`${tool} ${key}`)?.map(({ value }) => value) ?? [],
      tools: [...new Set(names)]
        .filter((name) => !isReadOnly(name) && !givesAnswer({ name, args: {} }))
        .sort(),
    };
  }

  /** The cases whose copies the judge sees. */
  judgedCases(): Case[] {
    return [...this.sample.values()].slice(0, JUDGED_CASES);
  }

  /** A case's copies that no rule before the judge rejects. */
  forJudge(id: string): [PlantedKind, Trace][] {
    const { maskedCopies, planted } = this.done.get(id) ?? {};
    const copies = maskedCopies?.() ?? {};
    const getsThrough = (result?: CopyResult): boolean =>
      result !== undefined && result !== "L1" && result !== "L2";
    return PLANTED_KINDS.filter((kind) => copies[kind] && getsThrough(planted?.faults[kind])).map((kind) => [
      kind,
      copies[kind] as Trace,
    ]);
  }

  /** Takes over what the same judge found on the copies of the same conversations. */
  reuseRatings(old: TrialSet, stillHolds: (testCase: Case) => boolean): void {
    for (const { testCase, good, planted } of this.done.values()) {
      const earlier = old.cases.get(testCase.id)?.trials.find((each) => each.planted?.judged);
      if (earlier && earlier.trace_hash === good[0].trial.trace_hash && stillHolds(testCase))
        planted.judged = earlier.planted?.judged;
    }
  }

  /** It gives the number of copies that the judge gave no usable answer on, as past a cap on its spend. */
  async askJudge(judge: Judge, set: TrialSet): Promise<number> {
    const due = this.judgedCases().flatMap(({ id }) => {
      const found = this.done.get(id);
      if (!found || found.planted.judged) return [];
      const judged: ByKind<Signals> = {};
      found.planted.judged = judged;
      // That it rejects a copy says nothing where it rejects the original too.
      if (rejects(found.good[0].trial, set, "L2")) return [];
      return this.forJudge(id).map(([kind, copy]) => ({ kind, copy, judged, testCase: found.testCase }));
    });
    let [done, unanswered] = [0, 0];
    await pMap(due, async ({ kind, copy, judged, testCase }) => {
      const finding = await judge.evaluate(copy, testCase);
      if (finding.status === "checked" && finding.doubt !== "quote_not_found") judged[kind] = finding;
      else unanswered++;
      this.setup.host.onProgress({ phase: "Trying the judge", done: ++done, total: due.length });
    });
    return unanswered;
  }
}

function rejects(trial: Trial, { header }: TrialSet, maxTier: Tier): boolean {
  return decideByTiers(trial, { ...pinPolicy(header), maxTier }).decision === "reject";
}
