import { expect, it } from "vitest";
import { mockJudge } from "../support/judge.js";
import { reworded, team, tracesOf } from "./team.js";

const MISQUOTE = { evidence: "this was never said at all" };

async function pinned(config = {}) {
  const judge = await mockJudge();
  const made = team({
    config: {
      judge: { model: "judge", base_url: judge.url, api_key_env: false, retries: 0 },
      cache: false,
      ...config,
    },
    files: { "traces.jsonl": tracesOf(40) },
  });
  await made.cli("pin");
  made.write({ "traces.jsonl": reworded(40) });
  return { ...made, judge };
}

it("ratings without a real quote meet no floor", async () => {
  const { cli, judge, configure } = await pinned({
    gate: { floors: { dimensions: { need_satisfaction: 4 } } },
  });
  configure({ baseline: "none.jsonl" });
  expect((await cli("run --json")).json.verdict).toBe("pass");
  judge.script = () => MISQUOTE;
  expect((await cli("run --json")).json.verdict).toBe("error");
});

it("they are no regression either, where L3 finds every trace good", async () => {
  const { cli, judge } = await pinned({ verify: { outcome: true } });
  judge.script = () => ({ ...MISQUOTE, scores: 1 });
  expect((await cli("run --stage release --json")).json.verdict).toBe("pass");
  expect((await cli("run --stage pr --json")).json.verdict).toBe("error");
});

it("a block that rests on misquotes alone is an error, and a real drop beside them still blocks", async () => {
  const { cli, judge, write, lines } = await pinned();
  judge.script = ({ prompt }) => (/order [0-7]\./.test(prompt) ? MISQUOTE : {});
  const { code, json } = await cli("run --json");
  expect([code, json.counts.reject]).toEqual([2, 8]);
  expect(json.reasons[0]).toContain("The judge quoted what is not in the conversation");
  expect(lines(".tiergate/run/decisions.jsonl")[0]).toMatchObject({
    reason: "all_tiers_exhausted",
    doubt: "quote_not_found",
  });
  write({ "traces.jsonl": reworded(40, (n) => ({ good: n < 30 })) });
  expect((await cli("run")).code).toBe(1);
});

it("the comment says when a trace was rejected because the judge was unsure", async () => {
  const { cli, judge, read } = await pinned();
  judge.script = ({ prompt }) => (prompt.includes("order 3.") ? { confidence: 0.5 } : {});
  await cli("run");
  expect(read(".tiergate/run/comment.md")).toContain("no tier could settle it: the judge is unsure");
});

it("a judge that misquotes everything cannot replace a good baseline", async () => {
  const { cli, judge, read } = await pinned();
  const good = read("tiergate.baseline.jsonl");
  judge.script = () => MISQUOTE;
  expect(await cli("pin")).toMatchObject({ code: 2, stderr: expect.stringContaining("quote_not_found") });
  expect(read("tiergate.baseline.jsonl")).toBe(good);
});

it("with the judge down, nothing counts as saved or as measured", async () => {
  const { cli, judge } = await pinned({ verify: { outcome: true } });
  judge.script = () => ({ status: 500 });
  expect((await cli("run --json")).json).toMatchObject({
    false_pass: { state: "unknown" },
    cost: { saving: { verifications: 0 } },
  });
});

it("an audit that draws nothing, and a dry run over a cap, each warn", async () => {
  const { cli, configure, judge } = await pinned({
    verify: { outcome: true },
    stages: { pr: { audit: 0.0001 } },
  });
  expect((await cli("run --json")).json.warnings.join()).toContain("The audit drew none");
  configure({ judge: { model: "judge", base_url: judge.url, api_key_env: false, limits: { requests: 10 } } });
  expect((await cli("run --dry-run")).stdout).toContain("over judge.limits.requests");
});
