import { describe, expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { blocked, change, decided, ground, judged, measuredRisk, metric, record } from "./records.js";

const unfolded = (comment) => comment.replace(/<details>.*?<\/details>/gs, "").trim();
const line = (run, start) =>
  unfolded(renderComment(run))
    .split("\n")
    .find((each) => start.test(each));
const riskLine = (false_pass) => line(record({ false_pass }), /^False-pass risk/);

describe("the line on what was run", () => {
  it("has the size, the tiers, both versions and the spend", () => {
    expect(line(blocked(), /^120 cases/)).toBe(
      "120 cases × 1 trial · rules + judge at `pr` · `a1b2c3d` against baseline `v1.4` (4 trials) · spent $0.68",
    );
  });

  it("speaks of production and earlier runs at a patrol", () => {
    const patrol = (runs) =>
      blocked(0, {
        stage: "patrol",
        patrol: { population: 12_345, runs },
        changes: [change("t-1", "new", { baseline: { kept: 0, trials: 0 } })],
      });
    expect(line(patrol(14), /^120 of/)).toMatch(
      /^120 of 12,345 production conversations · rules \+ judge at `patrol` · against 14 earlier runs/,
    );
    expect(line(patrol(0), /^120 of/)).toContain("no history to compare");
    expect(unfolded(renderComment(patrol(14)))).toMatch(
      /\| earlier runs → now \|.*1 rejected conversation\n\n- `t-1`: rejected$/s,
    );
  });

  it("says how much was run after an early stop", () => {
    expect(line(blocked(1, { stopped_early: true, cases_used: 36 }), /^Stopped/)).toMatch(
      /^Stopped early after 36 of 120 cases/,
    );
  });
});

describe("the false-pass risk", () => {
  it("is one sentence, in which a prediction keeps its condition", () => {
    expect(riskLine(measuredRisk())).toBe(
      "False-pass risk: about 7 of the 110 conversations that got through unverified may be bad (at most 18, if this agent is no worse than the one measured).",
    );
  });

  it("is a bound, and no estimate of none, where less than one bad trace is expected", () => {
    const risk = measuredRisk();
    for (const group of [risk.passed, risk.deferred]) group.bad_among_let_through.estimate = 0;
    expect(riskLine(risk)).toMatch(/risk: up to 18 of the 110 .* may be bad, if this agent is no worse/);
  });

  it.each([
    [{ state: "unknown", let_through: 7, missed_drop: 0.04 }, /unknown for the 7 conv/],
    [{ state: "verified", missed_drop: null }, /no conversation got through unverified/],
    [
      measuredRisk({ state: "stale", changed: ["the rubric", "the judge"] }),
      /out of date, since the rubric and the judge/,
    ],
    [measuredRisk({ source: "audit" }), /\(at most 18, by this run's audit\)/],
    [
      measuredRisk({
        deferred: { let_through: 3, bad_among_let_through: null, let_through_among_bad: null },
      }),
      /up to 14 of the 103 conversations/,
    ],
  ])("says what is known in the state %#", (false_pass, expected) => {
    expect(riskLine(false_pass)).toMatch(expected);
  });
});

describe("the body", () => {
  it("is a few lines when all is well", () => {
    expect(unfolded(renderComment(record())).split(/\n+/).length).toBeLessThanOrEqual(6);
    expect(line(record(), /dimension/)).toBe(
      "No dimension is significantly worse: information faithfulness 4.60 → 4.55.",
    );
  });

  it("says 'not rejected' at a stage that cannot pass a trace", () => {
    const comment = renderComment(record({ rate_of: "not rejected", pass_k: [0.9, 0.8] }));
    expect(comment).toContain(
      "| not rejected | 91% → 92% | within noise | +1\u00A0point (−5\u00A0to\u00A0+7) |",
    );
    expect(comment).toContain("not rejected k times in a row: pass^1 90% · pass^2 80%");
  });

  it("names the primary metric as the gate does, and does without one", () => {
    expect(renderComment(record({ rate_of: "passed" }))).toContain("| not rejected | 91% → 92% |");
    expect(renderComment(record({ metrics: [] }))).not.toMatch(/\| metric|undefined/);
  });

  it("never rounds some to none, or most to all", () => {
    const comment = renderComment(record({ metrics: [metric("primary", "x", 0.9999, 0.0001)] }));
    expect(comment).toContain("| 99.99% → 0.01% |");
  });

  it("says what to do next about a block, and lists the worst scenario first", () => {
    expect(renderComment(blocked())).toMatch(/What to do\n\nFix the broken.*`refunds` \|.*`orders`/s);
  });

  it("shows what differed in a broken case, and folds the flaky ones away", () => {
    const comment = renderComment(blocked(1));
    expect(unfolded(comment)).toContain("expected calls: `refund: amount is 125, expected 1250`");
    expect(unfolded(comment)).not.toContain("wobbly");
    expect(comment).toMatch(/1 flaky case.*`wobbly`/s);
  });

  it("gives cases that broke in the same way one row", () => {
    expect(renderComment(blocked(2))).toContain(
      "- `refund-1`, `refund-2`: rejected in 1 of 1 trial, and in 0 of 4 before\n",
    );
  });

  it("folds further drops, which the tables show, and keeps other reasons open with their advice", () => {
    const run = blocked(1);
    run.result.grounds.push(
      ground("block", "significant_drop", "refunds fell", "Read the refunds."),
      ground("block", "floor", "a floor was missed", "Lower the floor."),
    );
    const comment = renderComment(run);
    expect(unfolded(comment)).toMatch(/- A floor was missed\..*- Lower the floor\..*- Fix the broken/s);
    expect(unfolded(comment)).not.toMatch(/refunds fell|Read the refunds/i);
    expect(comment).toContain("1 more significant drop\n\n- Refunds fell.");
  });

  it("quotes the judge", () => {
    const run = blocked(1);
    run.decisions[0].signals = [judged("information_faithfulness", 1, "It will arrive by Friday.")];
    expect(renderComment(run)).toContain(
      "information faithfulness, 1 of 5: No tool result says so. The judge quotes: `It will arrive by Friday.`",
    );
  });

  it.each(["new", "changed", "removed", "quarantined", "fixed", "failing"])("names a %s case", (kind) => {
    const comment = renderComment(record({ changes: [change("case-9", kind)] }));
    expect(comment).toMatch(new RegExp(`1 ${kind} case.*\`case-9\``, "s"));
  });

  it("lists only the rejected cases where there is no baseline", () => {
    const fine = change("fine", "new", { candidate: { kept: 1, trials: 1 } });
    const metrics = [metric("primary", "x", 0, 0.5, "not tested", { comparison: null })];
    const comment = renderComment(record({ metrics, changes: [fine, change("bad", "new")] }));
    expect(unfolded(comment)).toMatch(/1 rejected case.*`bad`/s);
    expect(comment).not.toContain("`fine`");
  });

  it("groups the traces that could not be evaluated by their cause", () => {
    const outage = { reason: "judge_unreachable", error: "The judge is down." };
    const decisions = [decided("a"), decided("b", "error", outage), decided("c", "error", outage)];
    const comment = renderComment(
      record({ counts: { pass: 1, reject: 0, defer: 0, error: 2 } }, { decisions }),
    );
    expect(comment).toContain(
      "2 of 3 conversations could not be evaluated\n\n- `b` and 1 more conversation\n  - The judge is down.",
    );
  });

  it("splits the false passes by how they got through", () => {
    expect(renderComment(record())).toContain("| passed by the rules or the judge | 100 | 4 | 11 | 8% |");
  });

  it("folds the notes, under their number", () => {
    expect(renderComment(blocked(1, { notes: ["Pin again."] }))).toContain("1 note\n\n- Pin again.");
  });

  it("puts warnings above the figures, and the judge's standing in the open", () => {
    const judge_standing = { state: "unusable", kappa: 0.31, dimensions: [] };
    const comment = renderComment(blocked(1, { warnings: ["Nothing was judged."], judge_standing }));
    expect(unfolded(comment)).toMatch(
      /\[!WARNING]\n> Nothing was judged\..*\| metric.*The judge `judge-1` is unusable \(kappa 0\.31/s,
    );
  });

  it("lists changed settings, and says whether they are approved", () => {
    const bar = { changes: ["The baseline was pinned again."], label: "ok" };
    const comment = (approved) => unfolded(renderComment(record({ bar: { ...bar, approved } })));
    expect(comment(false)).toMatch(/- The baseline was pinned again\.\n\nNot approved.*`ok`/);
    expect(comment(true)).toContain("Approved by the label `ok`");
  });

  it("records an override", () => {
    expect(renderComment(blocked(1, { exit_code: 0, overridden_by: "ship" }))).toMatch(
      /^\*\*⚠️ Blocked, but overridden.*The label `ship` let this run through/s,
    );
  });
});

describe("the size limit", () => {
  const marker = "<!-- tiergate -->";

  it("keeps the verdict, the marker and the count of 2,000 failures", () => {
    const comment = renderComment(blocked(2000), { marker });
    expect(comment).toMatch(
      /^<!-- tiergate -->\n\*\*❌ Blocked.*2,000 worse cases.*1,890 more cases not shown/s,
    );
  });

  it.each([60_000, 6000, 2500, 700, 300])("holds at %i bytes, however long the texts are", (maxBytes) => {
    const long = "退款`".repeat(5000);
    const run = blocked(2000, { warnings: Array(100).fill(long), notes: Array(100).fill(long) });
    run.result.grounds.push(...Array(100).fill(ground("block", "floor", long, long)));
    const comment = renderComment(run, { marker, maxBytes });
    expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(maxBytes);
    expect(comment).toMatch(/^<!-- tiergate -->\n\*\*❌ Blocked.*2,00[01]/s);
    expect(comment.split("<details>").length).toBe(comment.split("</details>").length);
  });
});
