import { expect, test } from "vitest";
import { isNoWorse } from "../../src/action/settings/repin.js";
import { gateSchema } from "../../src/config/gate.js";
import { RULES_VERSION } from "../../src/domain/baseline.js";
import { earlierPins, withEarlierResult } from "../../src/gate/decay.js";
import { keptTrials } from "../../src/run/pinned.js";
import { APPROVE, BASELINE, pinned, project, team, traces } from "./team.js";

const POLICY = gateSchema.parse({});
const signal = (name, passed, more) => ({
  name,
  tier: "L1",
  passed,
  score: +passed,
  critical: true,
  detail: "",
  ...more,
});

/** `passes(case, trial)` decides each trial. With `old`, it remembers as `pin` does. */
function pin(passes, { old, depth = 20, tokens = 100 } = {}) {
  const trial = (n, at) => ({
    case_id: `c${n}`,
    trial: at,
    round: "first",
    findings: {
      L1: {
        status: "checked",
        signals: [signal("required_facts", passes(n, at)), signal("has_output", true)],
      },
    },
    facts: {
      tools: [],
      measures: { turns: 1, tool_calls: 0, repeated_calls: 0, tool_errors: 0, tokens: tokens + at },
    },
  });
  const cases = Array.from({ length: 40 }, (_, n) => [
    `c${n}`,
    { fingerprint: "f", trials: Array.from({ length: depth }, (_, at) => trial(n, at)) },
  ]);
  const thresholds = { accept: 0.8, reject: 0.3, coverage: 0.5, band: 0.1 };
  const header = {
    version: 2,
    rules: RULES_VERSION,
    tiers: ["L1"],
    checks: "c",
    judge: null,
    verify: null,
    thresholds,
  };
  const baseline = { header, cases: new Map(cases) };
  if (old) remember(old, baseline);
  return baseline;
}

function remember(old, baseline) {
  const [before, now, pin] = [keptTrials(old), keptTrials(baseline), earlierPins(old) + 1];
  for (const [id, pinned] of baseline.cases) {
    const earlier = now
      .get(id)
      .map((result, at) =>
        withEarlierResult(old.cases.get(id).earlier?.[at], pin, before.get(id)[at] ?? null, result),
      );
    pinned.earlier = { ...earlier };
  }
}

/** Every case fails four trials, and the first `more` cases one further trial. */
const noisy =
  (more = 0) =>
  (n, at) =>
    at >= 4 + Math.floor((more + 39 - n) / 40);

test("a pin with other actions or invented facts needs approval, since nothing else lets its run through", () => {
  const acting = (factsOf = () => ({}), findings = {}) => {
    const baseline = pin(() => true, { depth: 4 });
    for (const trial of [...baseline.cases.values()].flatMap(({ trials }) => trials)) {
      const usual = { actions: [{ tool: "refund", args: { order: "a" } }], unsourced: [] };
      Object.assign(trial.facts, usual, factsOf(trial));
      Object.assign(trial.findings, findings);
    }
    return baseline;
  };
  const other = { actions: [{ tool: "refund", args: { order: "b" } }] };
  const invented = { unsourced: [{ kind: "amount", hash: "x" }] };
  const inOneCase = (facts) => (trial) => (trial.case_id === "c3" ? facts : {});
  const inOneTrial = (trial) => (trial.trial === 1 ? inOneCase(other)(trial) : {});
  const verified = { L3: { status: "checked", signals: [], verified: true } };
  const after = [
    acting(),
    acting(inOneTrial),
    acting(inOneCase(other)),
    acting(inOneCase(other), verified),
    acting(inOneCase(invented)),
    acting(({ trial }) => (trial < 2 ? invented : {})),
  ];
  expect(after.map((each) => isNoWorse(acting(), each, POLICY))).toEqual([
    true,
    true,
    false,
    false,
    false,
    false,
  ]);
});

const signalsOf = (baseline) =>
  [...baseline.cases.values()].flatMap(({ trials }) => trials.map(({ findings }) => findings.L1.signals));

test("a pin that is better, deeper or lower only by noise needs no approval", () => {
  const old = pin(noisy());
  const pins = [pin(() => true), pin(noisy(), { old, depth: 24 }), pin(noisy(5), { old })];
  expect(pins.map((now) => isNoWorse(old, now, POLICY))).toEqual([true, true, true]);
});

test.each([
  ["is shallower", (old) => pin(() => true, { old, depth: 10 })],
  ["is worse overall", (old) => pin(noisy(80), { old })],
  ["gives up one case, and makes up for it elsewhere", (old) => pin((n) => n > 0, { old })],
  ["is lower, and forgets the base's pin", () => pin(noisy(5))],
])("a pin that %s needs approval", (_, next) => {
  const old = pin(noisy());
  expect(isNoWorse(old, next(old), POLICY)).toBe(false);
});

test.each([
  ["lacks a check", (now) => signalsOf(now).map((signals) => signals.pop())],
  [
    "has a new hard error in a trial that failed anyway",
    (now) => signalsOf(now)[0].splice(1, 1, signal("has_output", false)),
  ],
  ["has an edited case", (now) => Object.assign(now.cases.get("c0"), { fingerprint: "g" })],
  ["has other checks", (now) => Object.assign(now.header, { checks: "d" })],
  ["claims older rules", (now) => Object.assign(now.header, { rules: 1 })],
])("the same results need approval in a pin that %s", (_, edit) => {
  const now = pin(noisy());
  edit(now);
  expect(isNoWorse(pin(noisy()), now, POLICY)).toBe(false);
});

test("for a steady agent, one failure is no noise", () => {
  const old = pin(() => true);
  expect(
    isNoWorse(
      old,
      pin((n, at) => n + at > 0, { old }),
      POLICY,
    ),
  ).toBe(false);
});

test("a rise in a measure needs approval only where it has a limit", () => {
  const [old, now] = [pin(noisy()), pin(noisy(), { tokens: 105 })];
  const limited = { ...POLICY, limits: { tokens: { max_rise: 0.2 } } };
  expect([isNoWorse(old, now, POLICY), isNoWorse(old, now, limited)]).toEqual([true, false]);
});

test("falls that are each noise need approval once they add up to half the margin", () => {
  let old = pin(noisy());
  const free = [10, 20, 30, 40].map((more) => {
    const [before, now] = [old, pin(noisy(more), { old })];
    old = now;
    return isNoWorse(before, now, POLICY);
  });
  expect(free).toEqual([true, true, true, false]);
});

test("a pull request that pins no worse is green without a label, if it passes against the base's pin", async () => {
  const pinning = async (failing) => {
    const files = { "traces.jsonl": traces(failing) };
    return { ...files, [BASELINE]: await pinned({ ...project(), ...files }) };
  };
  const pull = (await team({ ...project(), ...(await pinning(4)) })).open(await pinning(2));
  const { code, result } = await pull.check();
  expect([code, result().bar, result().metrics[0].comparison.baseline]).toEqual([0, undefined, 0.9]);
  pull.push({ "traces.jsonl": traces(25) });
  pull.label(APPROVE);
  expect((await pull.check()).outputs.verdict).toBe("block");
});
