import { describe, expect, test } from "vitest";
import { createVerifier } from "../../src/tiers/verify.js";
import { call, calls, says, testCase, trace } from "../support/builders.js";
import { host, project, workspace } from "../support/workspace.js";

function verify(config, { sources = {}, more, env, subject = testCase() } = {}) {
  const verifier = createVerifier(project({ verify: config }, workspace()), host({ env }), sources);
  return verifier.evaluate(trace([calls(call("refund", { order: 7 })), says("Done.")], more), subject);
}

const node = (code) => [process.execPath, "-e", code];

describe("sources", () => {
  const judge = {
    tier: "L3",
    evaluate: () => ({ status: "checked", signals: [{ name: "judge" }], verified: true }),
  };
  const all = { labels: "labels.jsonl", outcome: true, command: "exit 1" };
  const answered = async (...args) => {
    const { signals, verified } = await verify(...args);
    return [signals.map(({ name }) => name).join(), verified];
  };

  test("are asked in order of strength", async () => {
    const more = { outcome: true };
    expect(await answered(all, { sources: { judge }, more })).toEqual(["outcome", true]);
    expect(await answered(all, { sources: { judge } })).toEqual(["verifier", false]);
    expect(await answered({ command: "echo null" }, { sources: { judge }, more })).toEqual(["judge", true]);
  });

  test("give a signal that is not critical", async () => {
    expect((await verify({ outcome: true }, { more: { outcome: false } })).signals).toMatchObject([
      { tier: "L3", passed: false, score: 0, critical: false },
    ]);
  });

  test("a missing outcome with nothing after it is an error", async () => {
    expect(await verify({ outcome: true })).toMatchObject({ status: "failed", cause: "no_outcome" });
  });

  test("labels alone have no finding on a trace that nobody labelled", async () => {
    const finding = await verify({ labels: "labels.jsonl" });
    expect(finding).toEqual({ status: "checked", signals: [] });
  });

  test("a broken verifier does not fall back on the judge", async () => {
    expect((await verify({ command: "exit 3" }, { sources: { judge } })).status).toBe("failed");
  });
});

describe("a verifier", () => {
  test("gets the case with its expect, and the trace as chat messages", async () => {
    const command = node(`const input = JSON.parse(require("fs").readFileSync(0));
      const seen = [input.case.expect.answer, input.case.tier, input.trace.messages.at(-1).content, input.calls[0].args];
      console.log(JSON.stringify({ pass: true, detail: seen }))`);
    const subject = testCase({ expect: { answer: "42" }, metadata: { tier: "gold" } });
    expect((await verify({ command }, { subject })).signals[0].detail).toBe(
      '["42","gold","Done.",{"order":7}]',
    );
  });

  test.each([
    [`echo '{"pass": true}'`, true, ""],
    [`echo '{"pass": false, "detail": "no row"}'`, false, "no row"],
    [`echo '{"passed": false, "reason": "no row"}'; exit 1`, false, "no row"],
    [`echo connecting; echo '{"pass": false, "detail": "no row"}'`, false, "no row"],
    [`printf '{\\n"pass": true\\n}'`, true, ""],
    ["echo False", false, "It failed, and gave no detail."],
    ["exit 1", false, "It failed, and gave no detail."],
    ["echo no row at 10:30 >&2; exit 1", false, "no row at 10:30"],
  ])("that runs %j finds %s", async (command, verified, detail) => {
    expect(await verify({ command })).toMatchObject({ verified, signals: [{ detail }] });
  });

  const traceback = `printf 'Traceback (most recent call last):\\n  File "v.py", line 1\\nKeyError: 7\\n' >&2`;

  test.each([
    [node("null.x"), "TypeError: Cannot read"],
    [node("throw 'boom'"), "crashed"],
    [[process.execPath, "missing.js"], "Cannot find module"],
    [`${traceback}; exit 1`, "KeyError: 7"],
    [`${traceback} | cat`, "KeyError: 7"],
    [`printf '  File "v.py", line 1\\nSyntaxError: invalid syntax\\n' >&2; exit 1`, "SyntaxError"],
    ["no-such-program-here", "exit code 127"],
    ["no-such-program-here | grep -q yes", "not found"],
    [["./no-such-program-here"], "could not be started"],
    ["kill -9 $$", "SIGKILL"],
    ["echo looks fine to me", "printed no result"],
    ["exit 0", "set `exit_code: true`"],
    ["echo cannot reach the database >&2", "printed no result: cannot reach the database"],
    ["echo {}", "printed no result"],
    [`echo '{"pass": "false"}'`, "printed no result"],
    [`echo '{"pass": true, "passed": false}'`, "printed no result"],
    [`echo '{"pass": true, "score": 5}'`, "printed no result"],
    [`echo '{"pass": true, "error": "no database"}'`, 'a pass with the error "no database"'],
    [`echo '{"pass": true}'; exit 1`, "exited with 1"],
    [`echo '{"pass": false}'; exit 2`, "exit code 2"],
  ])("that runs %j is an error", async (command, words) => {
    expect(await verify({ command })).toMatchObject({
      status: "failed",
      cause: "verifier_failed",
      detail: expect.stringContaining(words),
    });
  });

  test.each([
    ["exit 0", { verified: true }],
    ["echo 3 passed in 0.1s", { verified: true }],
    [`${traceback}; exit 1`, { verified: false, signals: [{ detail: "KeyError: 7" }] }],
    ["echo no tests ran; exit 5", { status: "failed" }],
    [`echo '{"pass": false}'`, { status: "failed" }],
  ])("with exit_code, that runs %j gives %j", async (command, finding) => {
    expect(await verify({ command, exit_code: true })).toMatchObject(finding);
  });

  test("that hangs is an error", async () => {
    expect((await verify({ command: "sleep 30", timeout: 0.05 })).detail).toContain("timed out");
  });

  test("cannot leak a secret", async () => {
    const finding = await verify(
      { command: "echo $DB_PASSWORD; exit 3" },
      { env: { DB_PASSWORD: "hunter2hunter2" } },
    );
    expect(finding.detail).toContain("code 3: ***");
  });
});
