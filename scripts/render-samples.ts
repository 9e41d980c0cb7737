// Renders a sample of each kind of comment, so that a change of wording can be looked at. The figures are invented.
// Usage: npx tsx scripts/render-samples.ts [FOLDER]
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { renderComment } from "../src/report/comment.js";
import { renderTerminal } from "../src/report/terminal.js";
import {
  blocked,
  change,
  decided,
  ground,
  measuredRisk,
  metric,
  record,
  saying,
} from "../test/report/records.js";
import { commentPage } from "./comment-page.js";

const bar = {
  changes: ["The baseline was pinned again.", "gate.margin rose from 0.1 to 0.3."],
  label: "tiergate:approve",
};
const outage = { reason: "judge_unreachable", error: "The judge did not answer. Check `judge.base_url`." };

const SAMPLES = {
  pass: record(),
  push: record({
    stage: "push",
    tiers: ["L1"],
    rate_of: "not rejected",
    metrics: [metric("primary", "not_rejected", 0.91, 0.92)],
    false_pass: { state: "unknown", let_through: 110, missed_drop: 0.05 },
    judge_standing: null,
  }),
  block: blocked(3),
  "early-stop": blocked(2000, { stopped_early: true, cases_used: 2400, cases_total: 8000 }),
  overridden: blocked(1, { exit_code: 0, overridden_by: "tiergate:override" }),
  inconclusive: record({
    verdict: "inconclusive",
    grounds: [
      ground("inconclusive", "margin", "a drop of 10 points is not ruled out", "Run 3 trials of each case."),
    ],
    false_pass: measuredRisk({ state: "stale", changed: ["the rubric"], missed_drop: 0.14 }),
    changes: [change("new-1", "new"), change("slow-1", "quarantined", { note: "The sandbox times out." })],
  }),
  error: record(
    {
      verdict: "error",
      exit_code: 2,
      counts: { pass: 1, reject: 0, defer: 0, error: 2 },
      grounds: [
        ground("error", "too_many_errors", "only 1 of 3 traces was judged", "Fix the cause and run again."),
      ],
    },
    { decisions: [decided("a"), decided("b", "error", outage), decided("c", "error", outage)] },
  ),
  "bar-moved": record({
    verdict: "block",
    exit_code: 1,
    grounds: [
      ground("block", "bar_moved", "this pull request moves the bar", "Ask for a review of the changes."),
    ],
    bar: { ...bar, approved: false },
  }),
  "bar-approved": record({
    bar: { ...bar, approved: true },
    warnings: ["Nothing was judged: there is no key."],
  }),
  hostile: saying("@someone #12 </details> | `x` ![i](//example.com/i.png)"),
};

const folder = process.argv[2] ?? ".tiergate/samples";
mkdirSync(folder, { recursive: true });
const comments = Object.entries(SAMPLES).map(([name, sample]) => {
  const comment = renderComment(sample);
  writeFileSync(join(folder, `${name}.md`), comment);
  writeFileSync(join(folder, `${name}.txt`), `${renderTerminal(sample, { color: false, width: 100 })}\n`);
  return `## ${name}\n\n${comment}`;
});
writeFileSync(join(folder, "index.html"), commentPage(comments.join("\n")));
console.log(`Wrote ${comments.length} samples. Open ${join(folder, "index.html")}.`);
