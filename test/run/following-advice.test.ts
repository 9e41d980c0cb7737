// What a report advises must lead a user to the fault, and what it could not check must be said.
import { expect, it } from "vitest";
import { run } from "../../src/index.js";
import { shop } from "../replay/setup.js";
import { mockJudge } from "../support/judge.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, liveTeam, team, traceOf, tracesOf } from "./team.js";

const RUN = ".tiergate/run";
const flat = (text) => text.replace(/\s+/g, " ");

async function broken(config = {}) {
  const made = team({ count: 20, config });
  await made.cli("pin");
  made.write({ "traces.jsonl": tracesOf(20, (n) => ({ good: n >= 8 })) });
  return { ...made, blocked: (await made.cli("run --json")).json };
}

it("a replayed run says that it did not check a limit on time, and how to", async () => {
  const { cli } = await shop({ config: { gate: { limits: { seconds: { max_p95: 60 } } } } });
  await cli("pin");
  expect((await cli("run --stage push")).warnings).toEqual([
    "`gate.limits.seconds` was not checked, since a replayed conversation has no time. To check it, run `tiergate run --stage push --no-replay`.",
  ]);
  expect((await cli("run --stage push --no-replay")).warnings).toEqual([]);
});

it("--failed runs the cases behind a block on a score, and shows it beside the baseline's", async () => {
  const { cli, write } = team({
    count: 12,
    config: { checks: { custom: [{ module: "own.mjs" }] }, gate: { scores: ["precision"] } },
    files: {
      "own.mjs": `export default { name: "precision", run: (given) => ({ pass: true, score: JSON.stringify(given).includes("Bye") ? 0.5 : 0.9 }) };`,
    },
  });
  await cli("pin");
  write({ "traces.jsonl": tracesOf(12, (n) => ({ closing: n < 10 ? " Bye." : "" })) });
  const { json } = await cli("run --json");
  expect(json.grounds[0].next).toContain('Find why the check "precision" gives lower scores');
  const { stdout } = await cli("run --failed");
  expect(stdout).toContain("! case-00 scored lower than in the baseline");
  expect(stdout).toContain("! precision: 0.5, against 0.9 in the baseline");
  expect(stdout).toContain("No case failed, and 10 cases scored lower than in the baseline.");
});

it("a part shows a lower rating with the judge's reason", async () => {
  let scores = 5;
  const judge = await mockJudge(() => ({ scores }));
  const { cli, write } = team({
    count: 2,
    config: { judge: { model: "judge-1", base_url: judge.url, api_key_env: false } },
  });
  await cli("pin");
  scores = 4;
  write({ "traces.jsonl": tracesOf(2, () => ({ closing: " Bye." })) });
  expect((await cli("run --case case-00")).stdout).toMatch(
    /! need satisfaction: 4 of 5, against 5 of 5 in the baseline\. \w/,
  );
});

it("a wrong selection leaves the blocked run's folder alone", async () => {
  const { cli, read, dir } = await broken();
  const files = () => ["result.json", "report.html", "decisions.jsonl"].map((name) => read(`${RUN}/${name}`));
  const before = files();
  for (const flags of ["--case case-0", "--scenario none", "--failed --case case-19", "--case"])
    expect((await cli(`run ${flags}`)).code).toBe(2);
  await expect(run({ cwd: dir, cases: "case-0" })).rejects.toThrow("There is no case");
  expect(files()).toEqual(before);
});

it("a part's trials are not in the command for a verdict", async () => {
  const { cli } = await liveTeam({ count: 4 });
  expect((await cli("run --trials 2 --case case-00")).stdout).toContain("Run `tiergate run --stage pr` for");
});

it.each([
  ["tool_errors", (trace) => Object.assign(trace.messages[2], { content: "Error: refused" })],
  ["max_turns", (trace) => Object.assign(trace, { tiergate_turn_limit: 3 })],
])("%s is the main cause of a wrong state in the same cases, and only there", async (check, spoil) => {
  const traces = (isSpoiled, isWrong, trials) =>
    Array.from({ length: 20 * trials }, (_, at) => {
      const n = at % 20;
      const trace = traceOf(n, { trial: Math.floor(at / 20), state: { paid: !isWrong(n) } });
      if (isSpoiled(n)) spoil(trace);
      return trace;
    });
  const never = () => false;
  const { cli, write } = team({
    files: {
      "cases.jsonl": jsonl(
        casesOf(20, () => ({
          input: { turns: ["Hi", { when: "order", say: "7" }] },
          expect: { state: { paid: true } },
        })),
      ),
      "traces.jsonl": jsonl(traces(never, never, 4)),
    },
  });
  await cli("pin");
  const checks = async (isSpoiled) => {
    write({ "traces.jsonl": jsonl(traces(isSpoiled, (n) => n < 8, 1)) });
    return (await cli("run --json")).json.causes.map((cause) => cause.check);
  };
  expect(await checks((n) => n < 8)).toEqual([check, "expected_state"]);
  expect((await checks((n) => n > 14))[0]).toBe("expected_state");
});

it("a block that no pin lifts is advised first, by its check's name, and with no pin", async () => {
  const { read } = await broken({ gate: { never: ["expected_calls"] } });
  const advice = /What to do\n\n(.*?)\n\n/s.exec(read(`${RUN}/comment.md`))[1];
  expect(advice).toMatch(/^- Read what the check `expected_calls` found/);
  expect(advice).not.toContain("tiergate pin");
});

it("an intended change to what cases expect starts with editing them, and accepts no drop", async () => {
  const { blocked, cli, write } = await broken();
  const [, command] = /edit the `expect` of those cases, then run `tiergate (.*?)`/.exec(
    blocked.grounds[0].next,
  );
  const edited = (n) => (n < 8 ? { expect: { calls: [{ name: "refund", args: { order: 999 } }] } } : {});
  write({
    "cases.jsonl": jsonl(casesOf(20, edited)),
    "traces.jsonl": tracesOf(20, (n) => ({ good: n >= 8, outcome: true }), 4),
  });
  expect((await cli(command)).code).toBe(0);
  expect((await cli("run --json")).json).toMatchObject({ verdict: "pass", counts: { reject: 0 } });
});

it("only a difference like a time or an id is called one, in the open", async () => {
  const { cli, version, read } = await shop();
  version.system = () => "It is 12:01. You help.";
  await cli("pin");
  const hints = async (system) => {
    version.system = () => system;
    await cli("run --stage push");
    return [/#### No request was the same/, /only the clock/].map((words) =>
      words.test(read(`${RUN}/comment.md`).split("<details>")[0]),
    );
  };
  expect(await hints("It is 12:01. You help. Be nice.")).toEqual([false, false]);
  expect(await hints("It is 12:02. You help.")).toEqual([true, true]);
});

it("the page shows a script as lines, and opens the expected state where that failed", async () => {
  const input = { turns: ["Hi", { when: "order", say: "7" }] };
  const { cli, read } = team({
    files: {
      "cases.jsonl": jsonl(casesOf(1, () => ({ input, expect: { state: { paid: true } } }))),
      "traces.jsonl": tracesOf(1, () => ({ state: { paid: false } })),
    },
    config: { gate: { floors: { pass_rate: 1 } } },
  });
  await cli("run");
  expect(read(`${RUN}/report.html`)).toMatch(
    /open><summary>What the case expects.*Hi\nWhen the agent says \/order\/: 7.*Expected state/s,
  );
});

it("compare says why it is less sure than the run that blocked", async () => {
  const { cli, agent } = await liveTeam({ count: 30 });
  await cli("run --out base");
  agent.isGood = (n) => n >= 2;
  const own = await cli("run --out candidate");
  expect([own.code, flat(own.stdout)]).toEqual([1, expect.stringMatching(/\(\d+ confirming\) ·/)]);
  const { code, stdout } = await cli("compare base candidate");
  expect(code).toBe(0);
  expect(flat(stdout)).toContain("The candidate's own run blocked");
  expect(flat(stdout)).toMatch(/\d+ confirming trials did not count/);
});

it("an error has no false-pass risk beside it", async () => {
  const { code, stdout } = await team({ count: 4 }).cli("run");
  expect([code, stdout.includes("There is no baseline")]).toEqual([2, true]);
  expect(stdout).not.toContain("False-pass risk");
});
