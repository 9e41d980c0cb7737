// Renders a sample of each kind of comment, so that a change of wording can be looked at. The figures are invented.
// Usage: npx tsx scripts/render-samples.ts [FOLDER] [--pictures]   (pictures need Chromium)
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { renderComment } from "../src/report/comment.js";
import { renderTerminal } from "../src/report/terminal.js";
import {
  blocked,
  cause,
  change,
  decided,
  ground,
  measuredRisk,
  metric,
  record,
  saying,
} from "../test/report/records.js";
import { commentPage, photographComments } from "./comment-page.js";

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
  block: blocked(2, { causes: [cause()] }),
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
        ground(
          "error",
          "too_many_errors",
          "only 1 of 3 conversations was judged",
          "Fix the cause and run again.",
        ),
      ],
    },
    { decisions: [decided("a"), decided("b", "error", outage), decided("c", "error", outage)] },
  ),
  "settings-changed": record({
    verdict: "block",
    exit_code: 1,
    grounds: [
      ground(
        "block",
        "bar_moved",
        "this pull request changes the gate's settings",
        "Ask for a review of the changes.",
      ),
    ],
    bar: { ...bar, approved: false },
  }),
  "settings-approved": record({
    bar: { ...bar, approved: true },
    warnings: ["Nothing was judged: there is no key."],
  }),
  hostile: saying("@someone #12 </details> | `x` ![i](//example.com/i.png)"),
};

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { pictures: { type: "boolean" } },
});
const folder = positionals[0] ?? ".tiergate/samples";
mkdirSync(folder, { recursive: true });
const comments = Object.entries(SAMPLES).map(([name, sample]) => {
  const comment = renderComment(sample);
  const printed = renderTerminal(sample, { color: false, width: 100, verbose: false });
  writeFileSync(join(folder, `${name}.md`), comment);
  writeFileSync(join(folder, `${name}.txt`), `${printed}\n`);
  return [name, comment] as const;
});
const all = comments.map(([name, comment]) => `## ${name}\n\n${comment}`).join("\n");
writeFileSync(join(folder, "index.html"), commentPage(all));
if (values.pictures) await photographComments(Object.fromEntries(comments), folder);
console.log(`Wrote ${comments.length} samples. Open ${join(folder, "index.html")}.`);
