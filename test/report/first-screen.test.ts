import { describe, expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { blocked, cause, change, ground, measuredRisk, metric, record } from "./records.js";

const open = (run, options) =>
  renderComment(run, options)
    .replace(/<details>.*?<\/details>/gs, "")
    .trim();
const first = (run, options) => open(run, options).split("\n")[0].trim();
const explained = (more) => blocked(2, { causes: [cause()], ...more });
const inconclusive = (more) =>
  record({
    verdict: "inconclusive",
    grounds: [ground("inconclusive", "drop_not_ruled_out", "a drop is not ruled out", "Run more trials.")],
    ...more,
  });

describe("the first line says whether one may merge", () => {
  it.each([
    [record(), "✅ Passed: this check lets you merge"],
    [record({ stage: "release" }), "✅ Passed: this check lets you release"],
    [blocked(), "❌ Blocked: this check failed, so do not merge yet"],
    [inconclusive(), "⚠️ Inconclusive: this check still passes, so you can merge"],
    [inconclusive({ exit_code: 1 }), "❌ Inconclusive: this check failed, so do not merge yet"],
    [
      inconclusive({ overridden_by: "ship" }),
      "⚠️ Inconclusive, but overridden: this check still passes, so you can merge",
    ],
    [record({ verdict: "error", exit_code: 2 }), "❌ Error: this check failed, so do not merge yet"],
  ])("in run %#", (run, expected) => {
    expect(first(run)).toBe(`**${expected}**`);
  });

  it("where the Action only reports", () => {
    expect(first(blocked(), { reportOnly: true })).toBe(
      "**⚠️ Blocked, but set to report only: this check still passes, so you can merge**",
    );
    expect(first(record(), { reportOnly: true })).toBe(first(record()));
  });

  it("but not for a patrol, a shard or a few chosen cases", () => {
    const patrol = inconclusive({ patrol: { population: 500, runs: 1 } });
    const parts = [{ shard: { index: 1, count: 2 } }, { part: { cases: 1, of: 9 }, exit_code: 1 }];
    for (const run of [patrol, ...parts.map(inconclusive)]) expect(first(run)).not.toContain("merge");
    expect(open(patrol)).toContain("This check still passes.");
  });
});

describe("the main cause", () => {
  it("comes after the verdict, and before the changes, the risk and what to do", () => {
    const marks = [
      "do not merge",
      "2 cases now call `refund` with the wrong `amount`, and none did before.",
      "For example, `refund-1`, step 2: `refund: amount is 125, expected 1250`",
      '- calls refund: {"amount":1250}\n+ calls refund: {"amount":125}\n',
      "| 🔻 information faithfulness | 4.60 → 3.90 | worse |",
      "Worse in scenario `refunds` (90% → 60%).",
      "False-pass risk:",
      "#### What to do",
      "```sh\ntiergate run --case refund-1 refund-2\n```",
    ];
    const places = marks.map((mark) => open(explained()).indexOf(mark));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  });

  it("folds the list of cases, which is open without one", () => {
    expect(open(explained())).not.toContain("worse cases");
    expect(open(blocked())).toContain("2 worse cases");
  });

  it("is of the cases that block, and a run that nothing blocks has none", () => {
    const elsewhere = cause({ summary: "9 cases are rude", cases: ["other"] });
    const both = explained({ causes: [elsewhere, cause()] });
    expect(open(both)).toMatch(/Main cause\n\n2 cases now call/);
    expect(renderComment(both).split("9 cases are rude.")).toHaveLength(2);
    const limit = [ground("block", "limit", "tokens rose")];
    for (const run of [record({ causes: [cause()] }), explained({ grounds: limit })]) {
      expect(open(run)).not.toContain("wrong `amount`");
      expect(renderComment(run)).toMatch(/seen more often than before.*wrong `amount`/s);
    }
  });

  it("says when its command runs only some of its cases", () => {
    expect(open(explained({ causes: [cause({ command_cases: 1 })] }))).toContain(
      "To run the worst of the main cause's 2 cases again:",
    );
  });

  it("keeps its diff inside the fence", () => {
    const comment = open(explained({ causes: [cause({ diff: ["+ ```\n@someone\n- <!-- x"] })] }));
    expect(comment).toMatch(/````diff\n\+ ``` @someone - <! -- x\n[^\n]*\n````/);
  });
});

describe("what is in view", () => {
  it("has one fold in a clean pass, and another for a case that broke", () => {
    expect(renderComment(record()).match(/<summary>/g)).toHaveLength(1);
    expect(renderComment(record({ changes: [change("one")] }))).toMatch(
      /<summary>1 newly rejected.*<summary>Tables/s,
    );
  });

  it("needs no jargon, and has intervals only in tables", () => {
    const stale = measuredRisk({ state: "stale", changed: ["the rubric"] });
    for (const run of [record(), explained(), blocked(), inconclusive({ false_pass: stale })]) {
      const prose = open(run).replace(/^\|.*$/gm, "");
      expect(prose).not.toMatch(/\btraces?\b|deferred|early pass|\bL[123]\b|interval|signal/i);
    }
  });

  it("has a line for a gain, but not for one that chance explains among many metrics", () => {
    const gain = metric("dimension", "tone", 4, 4.6, "better");
    expect(open(record({ metrics: [gain] }))).toContain("Better: tone rose from 4.00 to 4.60.");
    const steady = Array.from({ length: 20 }, (_, at) => metric("scenario", `s${at}`, 0.9, 0.9));
    const slight = metric("scenario", "lucky", 0.8, 0.87, "better");
    expect(open(record({ metrics: [slight] }))).toContain("Better:");
    expect(open(record({ metrics: [slight, ...steady] }))).not.toContain("Better:");
  });

  it("has doubled tokens and a changed model, even in a pass", () => {
    const run = record({ metrics: [metric("measure", "tokens", 1000, 2100, "not tested")] });
    run.result.provenance.baseline.agent_models = ["agent-0"];
    expect(open(run)).toContain("The agent's model changed from `agent-0` to `agent-1`.");
    expect(open(run)).toContain("Per conversation: tokens 1,000 → 2,100 (+110%).");
  });

  it("leaves out a change in tokens that is small, or may be noise", () => {
    const noisy = metric("measure", "tokens", 1000, 2100, "not tested");
    noisy.comparison.interval = { low: -100, high: 2300 };
    for (const tokens of [noisy, metric("measure", "tokens", 1000, 1100, "not tested")])
      expect(open(record({ metrics: [tokens] }))).not.toContain("Per conversation");
  });

  it("has the total spend, with the agent's own and what has no price", () => {
    const run = record({ metrics: [metric("measure", "cost", 0.01, 0.01, "not tested")] });
    expect(open(run)).toContain("spent $1.88");
    run.result.cost.L2.usd = null;
    expect(open(run)).toContain("spent $1.20 and 219,000 tokens with no price");
  });
});

describe("the figures", () => {
  it("call a rise in hand-overs higher", () => {
    const metrics = [metric("handover", "handed over", 0.1, 0.2, "lower, not significant")];
    expect(open(record({ metrics }))).toContain(
      "| 🔸 handed over | 10% → 20% | higher, not significant | +10\u00A0points (+4\u00A0to\u00A0+16) |",
    );
  });

  it("have sensible digits, and no interval without width", () => {
    const [crash, flat] = [metric("primary", "passed", 1, 0, "worse"), metric("measure", "turns", 200, 200)];
    crash.comparison.interval = { low: -0.99975, high: -0.9 };
    flat.comparison.interval = { low: 0, high: 0 };
    const comment = renderComment(blocked(1, { metrics: [crash, flat] }));
    expect(comment).toContain("| −100\u00A0points (−100\u00A0to\u00A0−90) |");
    expect(comment).toContain("| turns | 200 → 200 | within noise | none |");
  });
});

describe("the terminal", () => {
  const print = (run, verbose) => renderTerminal(run, { color: false, width: 110, verbose });

  it("is as brief as the comment, with the rest behind --verbose", () => {
    const run = explained({ notes: ["A small note."] });
    expect(print(run, false)).toMatch(/Main cause.*\+ calls refund.*What to do.*Add --verbose/s);
    expect(print(run, false)).not.toMatch(/wobbly|small note|Thresholds/);
    expect(print(run, true)).toMatch(/wobbly.*small note.*Thresholds/s);
    expect(print(record(), false).split(/\n+/).length).toBeLessThanOrEqual(10);
  });

  it("never breaks a command that fits on a line", () => {
    const command = "`tiergate pin --baseline mine.jsonl --traces traces/of/today.jsonl`";
    const grounds = [ground("block", "floor", "it fell", `${"Read this. ".repeat(7)}Then run ${command}.`)];
    expect(print(blocked(1, { grounds }), false)).toContain(command);
  });

  it("still names a case that broke in a run that passed", () => {
    expect(print(record({ changes: [change("one")] }), false)).toMatch(/1 newly rejected case.*\n {2}one/);
  });
});
