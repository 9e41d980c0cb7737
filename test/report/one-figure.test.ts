// The comment, the terminal and the page give one figure for one fact, and name the fault.
import { expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { bothLevels, change, describeChange } from "../../src/report/wording/figures.js";
import { draw } from "../../src/text/fingerprint.js";
import { idOf, team, traceOf, tracesOf } from "../run/team.js";
import { jsonl } from "../support/workspace.js";
import { pageOf } from "./page.js";
import { blocked, decided, ground, judged, measuredRisk, metric, record } from "./records.js";

const numbers = (text) =>
  text
    .replaceAll("−", "-")
    .match(/-?[\d.]+/g)
    .map(Number);
const plain = (text) => text.replace(/<(style|script)>.*?<\/\1>|<[^>]*>|[|`]/gs, " ").replace(/\s+/g, " ");
const reports = (run) =>
  [renderComment(run), renderTerminal(run, { color: false, width: 200 }), pageOf(run)].map(plain);

it("a change is the difference of the two figures beside it, and lies in its interval", () => {
  const rate = metric("primary", "passed", 0.976, 0.634);
  expect([bothLevels(rate), change(rate, rate.comparison)]).toEqual(["98% → 63%", "−35 points (−40 to −28)"]);
  for (let n = 0; n < 2000; n++) {
    const [kind, scale] = [
      ["primary", 1],
      ["dimension", 5],
      ["measure", 40],
    ][n % 3];
    const before = scale * draw("before", n);
    const now = n % 2 === 0 ? scale * draw("now", n) : before * (1 - 0.02 * draw("near", n));
    const each = metric(kind, "x", before, now);
    const half = 0.1 * draw("half", n) ** 2;
    each.comparison.interval = { low: now - before - half, high: now - before + half };
    const [from, to] = numbers(bothLevels(each));
    const [delta, low = delta, high = delta] = numbers(change(each, each.comparison).replace("none", "0"));
    expect(delta).toBeCloseTo(to - from, 9);
    expect(low <= delta && delta <= high).toBe(true);
    expect([from, to]).toEqual(expect.arrayContaining(numbers(describeChange(each))));
  }
});

it("the false-pass risk has one bound, which its table splits", () => {
  const { passed, deferred } = measuredRisk();
  const false_pass = measuredRisk({
    passed: { ...passed, bad_at_most: 13 },
    deferred: { ...deferred, bad_at_most: 8 },
  });
  for (const text of reports(record({ false_pass }))) {
    expect(text).toMatch(/about 7 of the 110 .* \(at most 21,.* 100 4 13 .* 10 3 8 /);
    expect(text).not.toMatch(/11%|62%/);
  }
});

it("a pass says once how large a drop it could have missed, and a block never", () => {
  for (const text of reports(record())) expect(text.match(/could have been missed/g)).toHaveLength(1);
  const false_pass = measuredRisk({ missed_drop: 1, catches: { share: 0.1, bad_cases: 9 } });
  for (const text of reports(blocked(2, { false_pass }))) expect(text).not.toMatch(/missed|ruled out/);
});

it("a worse case is explained by its low rating, and never by praise", () => {
  const names = ["tone", "path_efficiency"];
  const rated = (id, ...ratings) =>
    decided(id, "pass", {
      signals: names.map((name, at) =>
        judged(name, ratings[at], "", ratings[at] === 5 ? "Flawless." : "A detour."),
      ),
    });
  const run = blocked(0, {
    grounds: [ground("block", "significant_drop", "tone fell", "", ["a", "b"])],
    metrics: names.map((name) => metric("dimension", name, 4.9, 4, "worse")),
  });
  run.decisions = [rated("a", 5, 5), { ...rated("a", 5, 3), trial: 1 }, rated("b", 5, 5)];
  const [comment, terminal] = reports(run);
  const gists = pageOf(run)
    .match(/class="gist">[^<]*/g)
    .join();
  for (const text of [comment, terminal, gists]) {
    expect(text).toContain("path efficiency, 3 of 5: A detour.");
    expect(text).not.toContain("Flawless");
  }
});

it("a block says how sure it is, counts its worse cases once, and marks a failed call as the rules do", async () => {
  const { cli, write, read } = team({ count: 20 });
  await cli("pin");
  const traces = Array.from({ length: 20 }, (_, n) => traceOf(n));
  for (const trace of traces.slice(0, 8)) trace.messages[2].content = '{"success": false}';
  Object.assign(traces[8], traceOf(8, { good: false })).messages[2].content = "Error-free refund";
  write({ "traces.jsonl": jsonl(traces) });
  const { stdout } = await cli("run --verbose");
  const page = read(".tiergate/run/report.html");
  for (const text of [stdout, read(".tiergate/run/comment.md"), page].map(plain)) {
    expect(text).toMatch(
      /55% of conversations passed, down from 100%\. This is [a-z ]* chance: an unchanged agent is blocked in at most 5%/,
    );
    expect(text).toContain("and none did before");
    expect(text).not.toMatch(/\(baseline: |\d+ cases that got worse/);
  }
  expect(page.match(/<i class="fault">Error<\/i>/g)).toHaveLength(8);
});

it("a skipped call is shown with what the agent said in its place", async () => {
  const { cli, write } = team({ count: 10, config: { recordings: "recordings" } });
  await cli("pin");
  const traces = Array.from({ length: 10 }, (_, n) => traceOf(n));
  for (const { messages } of traces) messages.splice(1, 2);
  write({ "traces.jsonl": jsonl(traces) });
  expect((await cli("run --json")).json.causes[0].diff).toEqual([
    '- calls refund: {"order":0}',
    "+ agent: Order 0 has been refunded in full.",
  ]);
});

it("a fact that was left out is shown by the answer, and not by the prompt that changed", async () => {
  const cases = jsonl(
    Array.from({ length: 10 }, (_, n) => ({ id: idOf(n), input: "Go.", expect: { contains: ["full"] } })),
  );
  const saying = (prompt, content) =>
    jsonl(
      Array.from({ length: 10 }, (_, n) => ({
        case_id: idOf(n),
        messages: [
          { role: "system", content: prompt },
          { role: "assistant", content },
        ],
      })),
    );
  const files = {
    "cases.jsonl": cases,
    "traces.jsonl": saying("Old", "Paid in full."),
    "now.jsonl": saying("New", "Half is paid."),
  };
  const { cli } = team({ files, config: { recordings: "recordings" } });
  await cli("pin");
  const { json } = await cli("run --traces now.jsonl --json");
  expect(json.causes[0].diff).toEqual(["- agent: Paid in full.", "+ agent: Half is paid."]);
});

it("an author is not told how large to make the set, and the command that they get tells its owner", async () => {
  const { cli, write } = team({ count: 6 });
  await cli("pin");
  write({ "traces.jsonl": tracesOf(6) });
  const [{ code, next }] = (await cli("run --json")).json.grounds;
  expect([code, next]).toEqual(["drop_not_ruled_out", expect.not.stringMatching(/\d/)]);
  expect(plain((await cli(/`tiergate (.*)`/.exec(next)[1])).stdout)).toMatch(/\d+ (trials|cases)/);
});

it("a large pass writes a few conversations, cases and tests, and every decision", async () => {
  const traces = tracesOf(520, (n) => ({ good: n % 4 > 0 }), 2);
  const { cli, read, lines } = team({ count: 520, files: { "traces.jsonl": traces } });
  await cli("pin");
  expect((await cli("run --stage push")).code).toBe(0);
  const found = (file, pattern) => read(`.tiergate/run/${file}`).match(pattern).length;
  expect([found("report.html", /<details class="case"/g), found("junit.xml", /<testcase/g)]).toEqual([
    200, 2,
  ]);
  expect(["transcripts", "decisions"].map((name) => lines(`.tiergate/run/${name}.jsonl`).length)).toEqual([
    40, 1040,
  ]);
});

it("the first patrol gives its count of rejections, and their cause", async () => {
  const { cli } = team({
    config: { checks: { forbidden_text: ["Bye"] } },
    files: { "traces.jsonl": tracesOf(20, (n) => ({ closing: n < 14 ? " Bye." : "" })) },
  });
  const { stdout } = await cli("run --stage patrol");
  expect(plain(stdout)).toMatch(
    /14 of 20 conversations were rejected\..*Most common failure 14 conversations.* say "Bye"/,
  );
});
