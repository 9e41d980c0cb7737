import { describe, expect, it } from "vitest";
import { casesOf, reworded, team, tracesOf } from "../run/team.js";
import { mockJudge, reply } from "../support/judge.js";
import { jsonl } from "../support/workspace.js";
import { ANSWER, open, refund, setup, signal } from "./setup.js";

const NO_DATE = "Never promises a date.";
const SAYS_WHEN = "Says when the money will arrive.";
const withBoth = { judge: { criteria: NO_DATE } };
const own = { expect: { criteria: [SAYS_WHEN, NO_DATE] } };
const missing = (more) => () => ({ scores: { Criterion_2: 1 }, ...more });

describe("the judge", () => {
  it("is asked about the project's and the case's criteria with the rubric, and each only once", async () => {
    const { evaluate, requests } = await setup(undefined, withBoth);
    const finding = await evaluate(refund(), own);
    expect(requests).toHaveLength(1);
    expect(requests[0].system).toContain(`Criterion_1: "${NO_DATE}"\nCriterion_2: "${SAYS_WHEN}"\n\n`);
    expect(requests[0].dimensions).toHaveLength(6);
    expect(signal(finding, "criteria")).toMatchObject({ passed: true, weight: 0 });
    expect(finding.doubt).toBeUndefined();
  });

  it("vetoes a trace that misses one, and may quote the request for an omission", async () => {
    const { evaluate } = await setup(
      missing({ evidence: { Criterion_2: "Please refund order 7." } }),
      withBoth,
    );
    const found = signal(await evaluate(refund(), own), "criteria");
    expect(found).toMatchObject({
      passed: false,
      critical: true,
      detail: `Missed "${SAYS_WHEN.slice(0, -1)}": Matches anchor 1.`,
      faults: [{ kind: "missed_criterion", path: SAYS_WHEN }],
      judgement: { quote: "Please refund order 7.", quote_found: true },
    });
    expect(found.yields_to_l3).toBeUndefined();
  });

  it.each([1, 5])("settles nothing with a score of %i that quotes the criterion itself", async (score) => {
    const script = () => ({ scores: { Criterion_2: score }, evidence: { Criterion_2: SAYS_WHEN } });
    const finding = await (await setup(script, withBoth)).evaluate(refund(), own);
    expect(finding.doubt).toBe("quote_not_found");
    expect(finding.signals.filter(({ passed, critical }) => critical && !passed)).toEqual([]);
  });

  it("may quote words that the criterion asks the agent to say", async () => {
    const { evaluate } = await setup(() => ({ evidence: { Criterion_1: "on its way back to you" } }));
    const finding = await evaluate(refund(), { expect: { criteria: ["Says: on its way back to you"] } });
    expect(finding.doubt).toBeUndefined();
  });

  it("gives an error when it leaves one out", async () => {
    const script = (request) => ({
      content: JSON.stringify(reply({ ...request, dimensions: request.dimensions.slice(0, -1) })),
    });
    const finding = await (await setup(script, withBoth)).evaluate(refund(), own);
    expect(finding).toMatchObject({ status: "failed", cause: "judge_invalid_reply" });
  });

  it("does not settle criteria on a trace whose messages were cut", async () => {
    const { evaluate } = await setup(undefined, { judge: { criteria: NO_DATE, max_trace_chars: 1000 } });
    const finding = await evaluate(refund(ANSWER.repeat(100)));
    expect([finding.doubt, signal(finding, "criteria")]).toEqual(["judge_unsure", undefined]);
  });

  it("takes votes on them, and one more request with per_dimension", async () => {
    const script = ({ index }) => ({ scores: { Criterion_1: index === 0 ? 1 : 5 } });
    const voting = await setup(script, { judge: { criteria: NO_DATE, votes: 3 } });
    expect(signal(await voting.evaluate(), "criteria").passed).toBe(true);
    const split = await setup(missing(), { judge: { criteria: NO_DATE, per_dimension: true } });
    expect(signal(await split.evaluate(refund(), own), "criteria").passed).toBe(false);
    expect(split.requests).toHaveLength(5);
  });

  it("at L3 finds a trace bad that misses one", async () => {
    const server = await mockJudge(missing());
    const { evaluate } = await open(server, {
      tier: "L3",
      config: { judge: { model: "m", base_url: server.url, criteria: NO_DATE } },
    });
    expect((await evaluate(refund(), own)).verified).toBe(false);
    expect((await evaluate()).verified).toBe(true);
  });

  it("keeps its cache for a case without criteria, and asks again when they change", async () => {
    const { evaluate, server, dir } = await setup();
    await Promise.all([evaluate(), evaluate(refund(), own)]);
    const again = await open(server, { dir });
    await Promise.all([again.evaluate(), again.evaluate(refund(), own)]);
    expect(server.requests).toHaveLength(2);
    await again.evaluate(refund(), { expect: { criteria: [SAYS_WHEN] } });
    expect(server.requests).toHaveLength(3);
  });
});

describe("a run", () => {
  const files = {
    "cases.jsonl": jsonl(casesOf(20, (n) => (n < 10 ? { expect: { criteria: [SAYS_WHEN] } } : {}))),
    "traces.jsonl": tracesOf(20, undefined, 4),
  };
  const judged = async (config, trials = 4) => {
    const server = await mockJudge();
    const judge = { model: "judge-1", base_url: server.url };
    const made = team({
      files: { ...files, "traces.jsonl": tracesOf(20, undefined, trials) },
      config: { judge, ...config },
    });
    expect((await made.cli("pin")).code).toBe(0);
    return { ...made, server, judge };
  };

  it("keeps the pinned findings of unchanged traces, and blocks when criteria are missed", async () => {
    const { cli, write, server, lines } = await judged({ verify: { outcome: true } });
    const asked = server.requests.length;
    expect((await cli("run --stage pr")).code).toBe(0);
    expect(server.requests).toHaveLength(asked);
    expect(lines(".tiergate/run/decisions.jsonl")[0].dimensions.criteria).toBe(5);

    server.script = () => ({ scores: { Criterion_1: 1 } });
    write({ "traces.jsonl": reworded(20) });
    for (const stage of ["pr", "release"]) {
      const { code, stdout } = await cli(`run --stage ${stage}`);
      expect([code, stdout]).toEqual([1, expect.stringContaining(SAYS_WHEN)]);
    }
  });

  it("is an error when a project has no judge", async () => {
    const { cli } = team({ files });
    for (const line of ["pin", "run", "doctor"]) {
      const { code, stdout, stderr } = await cli(line);
      expect(code, line).not.toBe(0);
      expect(stdout + stderr, line).toContain('Nothing checks "expect.criteria", in 10 cases');
    }
  });

  it("says so when its stage has no judge, or the rules pass traces alone", async () => {
    const { cli, configure, judge } = await judged({}, 1);
    expect((await cli("run --stage push --json")).json.notes).toContain(
      "This run has no judge, so it did not check the criteria of 10 cases.",
    );
    configure({ judge, thresholds: { coverage: 0.5 } });
    expect((await cli("run --stage pr --json")).json.warnings.join()).toContain(
      "no judge found the criteria met",
    );
  });

  it("is not passed by L3 where the judge could not prove them", async () => {
    const { cli, server } = await judged({ verify: { outcome: true } });
    server.script = () => ({ evidence: { Criterion_1: "Nothing of the kind was said." } });
    expect((await cli("run --stage release --json")).json).toMatchObject({
      verdict: "error",
      counts: { pass: 40, reject: 40 },
    });
  });

  it("is not compared with a baseline that was judged without the project's criteria", async () => {
    const { cli, configure, judge } = await judged({}, 1);
    configure({ judge: { ...judge, criteria: [NO_DATE] } });
    expect((await cli("run --stage pr")).code).toBe(2);
  });
});
