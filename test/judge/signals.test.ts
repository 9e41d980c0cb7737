import { describe, expect, it } from "vitest";
import { call, calls, says, trace, user } from "../support/builders.js";
import { workspace } from "../support/workspace.js";
import { inTurn, refund, setup, signal } from "./setup.js";

const INVENTED = "This sentence is nowhere to be found.";

describe("the L2 judge", () => {
  it("gives a signal for each dimension from one request", async () => {
    const { evaluate, requests, judge } = await setup(() => ({
      scores: { path_efficiency: 2, communication_quality: 3 },
    }));
    const finding = await evaluate();
    expect(requests).toHaveLength(1);
    expect(finding.doubt).toBeUndefined();
    expect(finding.judge).toEqual({ request: "The user wants help.", confidence: 0.9 });
    expect(
      finding.signals.map(({ name, passed, score, critical, weight }) => [
        name,
        passed,
        score,
        critical,
        weight,
      ]),
    ).toEqual([
      ["need_satisfaction", true, 1, true, 0.4],
      ["path_efficiency", false, 0.25, false, 0.2],
      ["information_faithfulness", true, 1, true, 0.3],
      ["communication_quality", true, 0.5, false, 0.1],
    ]);
    expect(signal(finding, "path_efficiency")).toMatchObject({
      tier: "L2",
      detail: "Matches anchor 2.",
      judgement: {
        rating: 2,
        quote_found: true,
        rubric_version: "2",
        rubric_hash: judge.identity.rubric.hash,
        model: "judge-1",
      },
    });
  });

  it("vetoes on a critical dimension, and lets L3 overrule only need satisfaction", async () => {
    const finding = await (await setup(() => ({ scores: 2 }))).evaluate();
    expect(signal(finding, "need_satisfaction")).toMatchObject({
      passed: false,
      critical: true,
      yields_to_l3: true,
    });
    expect(signal(finding, "information_faithfulness")).toMatchObject({ passed: false, critical: true });
    expect(signal(finding, "information_faithfulness").yields_to_l3).toBeUndefined();
  });

  it.each([1, 5])(
    "asks once more for a quote that is not in the trace, then doubts a score of %i",
    async (scores) => {
      const { evaluate, requests } = await setup(() => ({ scores, evidence: INVENTED }));
      const finding = await evaluate();
      expect(requests).toHaveLength(2);
      expect(requests[1].prompt).toContain("not copied exactly");
      expect(finding.doubt).toBe("quote_not_found");
      expect(finding.signals.filter(({ critical, passed }) => critical && !passed)).toEqual([]);
    },
  );

  it("takes the second reply when its quotes are found", async () => {
    const { evaluate } = await setup(inTurn({ evidence: INVENTED }));
    expect((await evaluate()).doubt).toBeUndefined();
  });

  it("doubts, and does not fail, when the second reply is worse than the first", async () => {
    const { evaluate } = await setup(inTurn({ evidence: INVENTED }, { content: "Sorry." }));
    expect((await evaluate()).doubt).toBe("quote_not_found");
  });

  it("keeps a veto with a real quote when another dimension's quote is invented", async () => {
    const { evaluate } = await setup(() => ({ scores: 1, evidence: { path_efficiency: INVENTED } }));
    expect(signal(await evaluate(), "information_faithfulness").critical).toBe(true);
  });

  it("accepts the unmet request as the evidence of an omission, but not an empty quote", async () => {
    const vetoes = async (evidence) => {
      const { evaluate } = await setup(() => ({ scores: 1, evidence }));
      return signal(await evaluate(), "need_satisfaction").critical;
    };
    expect([await vetoes("Please refund order 7."), await vetoes("")]).toEqual([true, false]);
  });

  it.each([
    [0.79, "judge_unsure"],
    [0.8, undefined],
  ])("at a confidence of %d has the doubt %s", async (confidence, doubt) => {
    expect((await (await setup(() => ({ confidence }))).evaluate()).doubt).toBe(doubt);
  });

  it("uses the scenario's weights and the dimension's floor", async () => {
    const rubric =
      "version: 2\nextends: agent-quality\ndimensions: {need_satisfaction: {floor: 4}}\nscenarios: {refunds: {need_satisfaction: 1.4}}";
    const options = { dir: workspace({ "rubric.yml": rubric }), config: { rubric: "rubric.yml" } };
    const { evaluate } = await setup(() => ({ scores: 3 }), options);
    const need = signal(await evaluate(refund(), { scenario: "refunds" }), "need_satisfaction");
    expect(need.passed).toBe(false);
    expect(need.weight).toBeCloseTo(0.7);
  });

  it("shows each step's agent, and names the one whose words a failure quotes", async () => {
    const steps = [
      user("Please refund order 7."),
      { ...calls(call("transfer", { to: "billing" })), agent: "triage" },
      { ...says("Which order do you mean?"), agent: "billing" },
    ];
    const { evaluate, requests } = await setup(() => ({ scores: { context_retention: 1 } }), {
      config: { rubric: "multi-agent" },
    });
    const finding = await evaluate(trace(steps));
    expect(requests[0].prompt).toMatch(/call, agent triage\]\ntransfer.*assistant, agent billing\]\nWhich/s);
    expect(signal(finding, "context_retention").agent).toBe("billing");
    expect(signal(finding, "handoff_quality").agent).toBeUndefined();
  });

  it("sends one request a dimension when told to", async () => {
    const script = ({ dimensions }) =>
      dimensions[0] === "path_efficiency" ? { scores: 2, confidence: 0.5 } : {};
    const { evaluate, requests } = await setup(script, { judge: { per_dimension: true } });
    const finding = await evaluate();
    expect(requests.map(({ dimensions }) => dimensions.length)).toEqual([1, 1, 1, 1]);
    expect(finding.signals.map(({ judgement }) => judgement.rating)).toEqual([5, 2, 5, 5]);
    expect(finding.doubt).toBe("judge_unsure");
  });
});

/** Each vote starts on another dimension, which tells them apart. */
const byVote =
  (...actions) =>
  ({ dimensions }) =>
    actions[["need_satisfaction", "path_efficiency", "information_faithfulness"].indexOf(dimensions[0])];

describe("votes", () => {
  it("go by the majority, and show the split", async () => {
    const { evaluate } = await setup(byVote({ scores: 1 }, { scores: 5 }, { scores: 4 }), {
      judge: { votes: 3 },
    });
    const finding = await evaluate();
    expect(finding.doubt).toBeUndefined();
    expect(signal(finding, "need_satisfaction")).toMatchObject({
      passed: true,
      judgement: { rating: 4, votes: [1, 5, 4] },
    });
  });

  it("that tie neither pass nor veto", async () => {
    const finding = await (
      await setup(byVote({ scores: 1 }, { scores: 5 }), { judge: { votes: 2 } })
    ).evaluate();
    expect(finding.doubt).toBe("judges_disagree");
    expect(signal(finding, "need_satisfaction")).toMatchObject({ passed: false, critical: false });
  });

  it("make no majority out of a vote without evidence", async () => {
    const script = byVote({ scores: 1 }, { scores: 5, evidence: INVENTED }, { scores: 5 });
    expect((await (await setup(script, { judge: { votes: 3 } })).evaluate()).doubt).toBe("quote_not_found");
  });

  it("fail as a whole when one of them cannot be had", async () => {
    const { evaluate } = await setup(byVote({}, {}, { content: "{}" }), { judge: { votes: 3 } });
    expect(await evaluate()).toMatchObject({ status: "failed", cause: "judge_invalid_reply" });
  });

  it.each([
    [false, false, 1],
    [true, false, 3],
    [false, true, 3],
  ])("on close traces only: close %s, must_pass %s takes %i", async (close, must_pass, expected) => {
    const { evaluate, requests } = await setup(undefined, {
      judge: { votes: 3, vote_on: "close" },
      isClose: () => close,
    });
    await evaluate(refund(), { must_pass });
    expect(requests).toHaveLength(expected);
  });
});

describe("a panel", () => {
  it.each([
    [5, 4, undefined, false],
    [5, 3, "judges_disagree", false],
    [3, 2, "judges_disagree", false],
    [1, 2, undefined, true],
  ])("that scores %i and %i has the doubt %s and vetoes: %s", async (first, second, doubt, veto) => {
    const script = ({ body }) => ({ scores: body.model === "judge-1" ? first : second });
    const finding = await (await setup(script, { judge: { panel: [{ model: "judge-2" }] } })).evaluate();
    const need = signal(finding, "need_satisfaction");
    expect([finding.doubt, need.critical && !need.passed]).toEqual([doubt, veto]);
    expect(need.judgement).toMatchObject({ votes: [first, second], model: "judge-1 + judge-2" });
  });
});

describe("the L3 judge", () => {
  it("votes three times on the whole trace and the reference answer", async () => {
    const { evaluate, requests } = await setup(undefined, { tier: "L3" });
    const long = "All is well. ".repeat(20_000);
    const finding = await evaluate(refund(long), { expect: { answer: "A refund of 1250 dollars." } });
    expect(requests).toHaveLength(3);
    expect(requests.every(({ prompt }) => prompt.includes(long) && prompt.includes("A refund of 1250"))).toBe(
      true,
    );
    expect(finding.verified).toBe(true);
    expect(finding.signals.map(({ tier }) => tier)).toEqual(["L3", "L3", "L3", "L3"]);
  });

  it.each([
    ["an unmet need", () => ({ scores: { need_satisfaction: 2 } }), false],
    ["an invented fact", () => ({ scores: { information_faithfulness: 1 } }), false],
    ["a detour", () => ({ scores: { path_efficiency: 1 } }), true],
    ["one vote against two", byVote({ scores: 1 }, {}, {}), true],
    ["top marks without evidence", () => ({ evidence: INVENTED }), undefined],
    ["a failure without evidence", () => ({ scores: 1, evidence: INVENTED }), undefined],
    ["top marks that it is unsure of", () => ({ confidence: 0.3 }), undefined],
  ])("on %s", async (_name, script, verified) => {
    const finding = await (await setup(script, { tier: "L3" })).evaluate();
    expect(finding.verified).toBe(verified);
    expect(finding.doubt === undefined).toBe(verified !== undefined);
  });
});
