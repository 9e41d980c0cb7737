import { expect, test } from "vitest";
import { team, tracesOf } from "../run/team.js";
import { startJudge } from "../support/judge.js";

test("a mock judge whose script throws ends the command at once, and throws when it is closed", async () => {
  const judge = await startJudge(() => {
    throw new Error("A slip in the script.");
  });
  const config = { judge: { model: "m", base_url: judge.url } };
  const { code } = await team({ count: 1, config, files: { "traces.jsonl": tracesOf(1) } }).cli("pin");
  expect(judge.close).toThrow("A slip in the script.");
  expect([code, judge.requests.length]).toEqual([2, 1]);
});
