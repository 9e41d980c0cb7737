import { describe, expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { blocked, change, decided, ground, judged, measuredRisk, metric, record } from "./records.js";

const line = (run, at) => renderComment(run).split("\n")[at].trim();
const unfolded = (comment) => comment.replace(/<details>.*?<\/details>/gs, "").trim();

describe("the first three lines", () => {
  it("give the verdict with its reason, the comparison and the false-pass risk", () => {
    expect([0, 1, 2].map((at) => line(blocked(), at))).toEqual([
      "**❌ Blocked: failures rose from 9% to 21% (+12 points, 95% interval +6 to +18)**",
      "120 cases × 1 trial · L1 + L2 at `pr` · `a1b2c3d` against baseline `v1.4` (4 trials)",
      "False-pass risk: about 4 of 100 early passes may be bad (at most 11) and about 3 of 10 deferred traces (at most 7), from 310 verified traces of an earlier agent, if this one is no worse. Overall, the drop could be as large as 18 points.",
    ]);
  });

  it("give a bound, and no estimate of none, where less than one bad trace is expected", () => {
    const risk = measuredRisk();
    risk.passed.bad_among_let_through.estimate = 0;
    expect(line(record({ false_pass: risk }), 2)).toContain(
      "risk: up to 11 of 100 early passes may be bad and",
    );
  });

  it("speak of production traces and earlier runs at a patrol", () => {
    const patrol = (runs) =>
      record({
        stage: "patrol",
        patrol: { population: 12_345, runs },
        changes: [change("t-1", "new", { baseline: { kept: 0, trials: 0 } })],
      });
    expect(line(patrol(14), 1)).toBe(
      "120 of 12,345 production traces · L1 + L2 at `patrol` · against 14 earlier runs",
    );
    expect(line(patrol(0), 1)).toMatch(/no history to compare$/);
    expect(unfolded(renderComment(patrol(14)))).toMatch(
      /\| traces \| earlier runs \|.*1 rejected trace\n\n- `t-1`: rejected\n/s,
    );
  });

  it("say how much was run after an early stop", () => {
    expect(line(blocked(1, { stopped_early: true, cases_used: 36 }), 1)).toMatch(
      /^Stopped early after 36 of 120 cases/,
    );
  });

  it("show an inconclusive run as red only where it fails the check", () => {
    expect(line(record({ verdict: "inconclusive" }), 0)).toMatch(/^\*\*⚠️ Inconclusive/);
    expect(line(record({ verdict: "inconclusive", exit_code: 1 }), 0)).toMatch(/^\*\*❌ Inconclusive/);
  });

  it.each([
    [{ state: "unknown", let_through: 7, missed_drop: 0.04 }, /unknown for the 7 traces.*up to 4 points/],
    [{ state: "verified", missed_drop: null }, /no trace was let through without L3.*any size/],
    [
      measuredRisk({ state: "stale", changed: ["the rubric", "the judge"] }),
      /stale, since the rubric and the judge/,
    ],
    [measuredRisk({ source: "audit" }), /310 verified traces in this run's audit\./],
    [
      measuredRisk({
        deferred: { let_through: 3, bad_among_let_through: null, let_through_among_bad: null },
      }),
      /unknown for 3 deferred traces/,
    ],
  ])("answer both questions of risk in the state %#", (false_pass, expected) => {
    expect(line(record({ false_pass }), 2)).toMatch(expected);
  });
});

describe("the body", () => {
  it("is a few lines when all is well", () => {
    expect(unfolded(renderComment(record())).split("\n").length).toBeLessThanOrEqual(10);
  });

  it("says 'not rejected' at a stage that cannot pass a trace", () => {
    const comment = renderComment(record({ rate_of: "not rejected", pass_k: [0.9, 0.8] }));
    expect(comment).toContain("| not rejected | 120 | 91% | 92% | +1 point (−5 to +7) | within noise |");
    expect(comment).toContain("not rejected in all of k trials: pass^1 90% · pass^2 80%");
  });

  it("names the primary metric as the gate does, and does without one", () => {
    expect(renderComment(record({ rate_of: "passed" }))).toContain("| not rejected | 120 |");
    expect(renderComment(record({ metrics: [] }))).not.toMatch(/\| metric|undefined/);
  });

  it("never rounds some to none, or most to all", () => {
    const comment = renderComment(record({ metrics: [metric("primary", "x", 0.9999, 0.0001)] }));
    expect(comment).toContain("| 99.99% | 0.01% |");
  });

  it("says what to do next about a block, and lists the worst scenario first", () => {
    expect(unfolded(renderComment(blocked()))).toMatch(
      /What to do next\n\nFix the broken.*`refunds`.*`orders`/s,
    );
  });

  it("shows what differed in a broken case, and folds the flaky ones away", () => {
    const comment = renderComment(blocked(1));
    expect(unfolded(comment)).toContain("expected calls: `refund: amount is 125, expected 1250`");
    expect(unfolded(comment)).not.toContain("wobbly");
    expect(comment).toMatch(/1 flaky case.*`wobbly`/s);
  });

  it("gives cases that broke in the same way one row", () => {
    expect(renderComment(blocked(2))).toContain(
      "- `refund-1`, `refund-2`: rejected in 1 of 1 trial (baseline: 0 of 4)\n",
    );
  });

  it("folds further drops, which the tables show, and keeps other reasons open with their advice", () => {
    const run = blocked(1);
    run.result.grounds.push(
      ground("block", "significant_drop", "refunds fell", "Read the refunds."),
      ground("block", "floor", "a floor was missed", "Lower the floor."),
    );
    const comment = renderComment(run);
    expect(unfolded(comment)).toMatch(/- A floor was missed\..*- Fix the broken.*- Lower the floor\./s);
    expect(unfolded(comment)).not.toMatch(/refunds fell|Read the refunds/i);
    expect(comment).toContain("1 more significant drop</summary>\n\n- Refunds fell.");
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
      "2 of 3 traces could not be evaluated\n\n- `b` and 1 more trace\n  - The judge is down.",
    );
  });

  it("shows both rates of false passes, each with its bound", () => {
    expect(renderComment(record())).toContain(
      "| early passes | 100 | 4% (at most 11%; 96 cases) | 8% (at most 20%; 96 cases) |",
    );
  });

  it("folds the notes of a block, and of no other verdict", () => {
    const notes = ["Pin again."];
    expect(unfolded(renderComment(record({ notes })))).toContain("- Pin again.");
    expect(renderComment(blocked(1, { notes }))).toContain("Notes</summary>\n\n- Pin again.");
  });

  it("puts warnings above the figures, and the judge's standing in the open", () => {
    const judge_standing = { state: "unusable", kappa: 0.31, dimensions: [] };
    const comment = renderComment(record({ warnings: ["Nothing was judged."], judge_standing }));
    expect(unfolded(comment)).toMatch(
      /\[!WARNING]\n> Nothing was judged\..*\| metric.*The judge `judge-1` is unusable \(kappa 0\.31/s,
    );
  });

  it("lists a moved bar, and says whether it is approved", () => {
    const bar = { changes: ["The baseline was pinned again."], label: "ok" };
    const comment = (approved) => unfolded(renderComment(record({ bar: { ...bar, approved } })));
    expect(comment(false)).toMatch(/- The baseline was pinned again\.\n\nNot approved.*`ok`/);
    expect(comment(true)).toContain("Approved by the label `ok`");
  });

  it("records an override, and a run that only reports", () => {
    const comment = renderComment(blocked(1, { exit_code: 0, overridden_by: "ship" }), { reportOnly: true });
    expect(comment).toMatch(
      /^\*\*⚠️ Blocked, but overridden.*Report only.*The label `ship` let this run through/s,
    );
  });
});

describe("the size limit", () => {
  const marker = "<!-- tiergate -->";

  it("keeps the verdict, the marker and the count of 2,000 failures", () => {
    const comment = renderComment(blocked(2000), { marker });
    expect(comment).toMatch(
      /^<!-- tiergate -->\n\*\*❌ Blocked.*2,000 broken cases.*1,890 more cases not shown/s,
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
