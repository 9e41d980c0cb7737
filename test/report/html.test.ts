import { expect, it } from "vitest";
import { says } from "../support/builders.js";
import { pageOf } from "./page.js";
import { blocked, decided, metric, record, saying, signal, transcript } from "./records.js";

const textOf = (markup) => markup.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
const cardOf = (run, title) =>
  pageOf(run)
    .split('class="card')
    .find((card) => card.includes(`<h3>${title}`));
const rated = (id, scenario, need, more) => decided(id, "pass", { scenario, dimensions: { need }, ...more });

it("adds no element for any text", () => {
  const elements = (text) => pageOf(saying(text)).match(/<\/?[a-z]+/g);
  expect(elements(`</script></title><img src=x onerror="a()">' "`)).toEqual(elements("plain"));
});

it("averages each dimension by scenario and by tool, without the confirming trials", () => {
  const decisions = [
    rated("a", "orders", 5, { tools: ["get", "refund"] }),
    rated("b", "__proto__", 2, { tools: ["refund"] }),
    rated("c", "__proto__", 3),
    rated("c", "__proto__", 1, { round: "confirming" }),
  ];
  const run = record({}, { decisions });
  expect(textOf(cardOf(run, "Mean rating by scenario"))).toContain("__proto__ 2.5 2 orders 5.0 1");
  expect(textOf(cardOf(run, "Mean rating by tool"))).toContain("refund 3.5 2 get 5.0 1");
});

it("bins the confidence that traces had before L3, by what L3 found, beside the thresholds", () => {
  const verified = (good, confidence) =>
    decided("a", "pass", {
      tiers: ["L1", "L2", "L3"],
      truth: { good },
      early: { confidence },
      confidence: 0,
    });
  const decisions = [verified(true, 1), verified(false, 0.97), verified(false, 0.35)];
  const text = textOf(cardOf(record({}, { decisions }), "Scores after the judge"));
  expect(text).toContain("reject 0.40 accept 0.80");
  expect(text).toContain("score found bad found good 0.35 to 0.40 1 0 0.95 to 1.00 1 1");
});

it("breaks the trend where the judge changed", () => {
  const run = (judge_fingerprint) => ({
    time: "2026-01-15",
    verdict: "pass",
    pass_rate: 0.9,
    judge_fingerprint,
  });
  const chart = cardOf(record({}, { trend: ["a", "a", "b", "b", "b"].map(run) }), "Share passed");
  expect(chart.match(/class="(series|threshold)"/g).join()).toMatch(
    /^[^,]*series",[^,]*threshold"(,[^,]*series"){2}$/,
  );
});

it("shows the judge against people, or that it was never checked", () => {
  const judge_standing = {
    state: "trusted",
    kappa: 0.81,
    dimensions: [{ name: "need", kappa: 0.81, items: 40 }],
  };
  expect(textOf(cardOf(record({ judge_standing }), "The judge"))).toContain("need kappa 0.81 on 40 labels");
  expect(cardOf(record(), "The judge")).toContain("never checked");
});

it("renders a run that evaluated nothing", () => {
  const page = pageOf(record({ metrics: [], funnel: [], pass_k: [] }, { decisions: [] }));
  expect(page).toContain("This run has no cases.");
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

it("lists the cases behind the block first, and says how many cases and transcripts it left out", () => {
  const run = blocked(3000);
  run.decisions.reverse();
  const page = pageOf(run);
  expect(page.match(/data-kind="(\w+)"/)[1]).toBe("worse");
  expect(textOf(page)).toMatch(
    /lists 1,000 of 3,002 cases.*shows 200 of the 3,001 conversations that failed/,
  );
});

it("stays under 10 MB when every text is long and swells when escaped", () => {
  const long = '"'.repeat(5000);
  const run = blocked(1500, { notes: Array(500).fill(long), warnings: Array(500).fill(long) });
  for (const [at, trace] of run.decisions.entries()) {
    Object.assign(trace, { scenario: at + long, signals: [signal({ detail: long })] });
    run.result.metrics.push(metric(["scenario", "tool", "measure"][at % 3], at + long, 0.9, 0.5));
  }
  run.transcripts = run.transcripts.map(({ case_id }) =>
    transcript(case_id, { steps: Array(50).fill(says(long)) }),
  );
  const page = pageOf(run);
  expect(Buffer.byteLength(page)).toBeLessThan(10_000_000);
  expect(page).toContain("This page had no room for the conversation.");
});
