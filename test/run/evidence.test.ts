import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";
import { mockJudge } from "../support/judge.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, hidden, reworded, team, traceOf, tracesOf, VERIFIER } from "./team.js";

const judged = (judge, more) => ({
  judge: { model: "judge", base_url: judge.url, api_key_env: false, retries: 0, ...more },
});

describe("a run is never green without evidence", () => {
  it.each([
    ["no cases", { "cases.jsonl": "\n" }, "run", /cases\.jsonl: There are no cases/],
    [
      "a glob that matches nothing",
      {},
      "run --traces runs/*.jsonl",
      /No file of traces matches "runs\/\*\.jsonl"/,
    ],
    ["zero trials", {}, "run --trials 0", /1 or more/],
    ["a broken line", { "traces.jsonl": `${tracesOf(2)}{"case_id": \n` }, "run", /traces\.jsonl:3: .*JSON/],
    [
      "an unknown key",
      { "tiergate.yml": "cases: cases.jsonl\nagent: {traces: t}\nthreshold: {}\n" },
      "run",
      /tiergate\.yml:3: .*\n.*"thresholds"/,
    ],
    ["an unknown stage", {}, "run --stage prod", /push, pr, release, patrol/],
  ])("%s exits 2 and names the cause", async (_name, files, line, cause) => {
    const { code, stderr } = await team({ files }).cli(line);
    expect(code).toBe(2);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain("    at ");
  });

  it("a pinned case with no trace is an error that names it", async () => {
    const { cli, write } = team();
    await cli("pin");
    write({ "traces.jsonl": tracesOf(39) });
    const { code, json } = await cli("run --json");
    expect([code, json.verdict]).toEqual([2, "error"]);
    expect(json.reasons[0]).toContain("case-39");
  });

  it("with no baseline it writes everything and is an error, unless floors gate alone", async () => {
    const { cli, configure, dir } = team();
    const { code, json } = await cli("run --json");
    expect([code, json.verdict, json.counts.pass]).toEqual([2, "error", 160]);
    for (const name of ["result.json", "decisions.jsonl", "comment.md", "report.html", "junit.xml"]) {
      expect(existsSync(join(dir, ".tiergate/run", name))).toBe(true);
    }
    configure({ gate: { floors: { pass_rate: 0.9 } } });
    expect((await cli("run")).code).toBe(0);
    expect((await cli("run --baseline typo.jsonl --json")).json.reasons).toEqual([
      "there is no baseline at typo.jsonl",
    ]);
  });

  it("traces that could not be judged stay in the denominator", async () => {
    const judge = await mockJudge();
    const { cli, write } = team({
      count: 3,
      config: { ...judged(judge), cache: false },
      files: { "traces.jsonl": tracesOf(3) },
    });
    await cli("pin");
    write({ "traces.jsonl": reworded(3) });
    judge.script = ({ prompt }) => (prompt.includes("order 0") ? {} : { content: "I am sorry." });
    const { code, json } = await cli("run --json");
    expect([code, json.counts]).toEqual([2, { pass: 1, reject: 0, defer: 0, error: 2 }]);
    expect(json.reasons.join()).toMatch(/1 of 3 .*judged/);
  });

  it("a judge that is down exits 2, and nothing is cached or pinned", async () => {
    const judge = await mockJudge(() => ({ status: 503 }));
    const { cli, dir } = team({ count: 3, config: judged(judge), files: { "traces.jsonl": tracesOf(3) } });
    expect((await cli("pin")).code).toBe(2);
    expect(existsSync(join(dir, "tiergate.baseline.jsonl"))).toBe(false);
    judge.script = () => ({});
    const before = judge.requests.length;
    await cli("pin");
    // Each trace, and the two planted copies of it that the rules let through.
    expect(judge.requests.length - before).toBe(3 + 3 * 2);
  });

  it("an agent that exits 1 in silence is rejected, though the only check forbids a word", async () => {
    const config = { agent: { command: "exit 1" }, checks: { forbidden_text: ["sorry"] } };
    const { cli, lines } = team({ config, files: { "cases.jsonl": jsonl([{ id: "a", input: "Hello" }]) } });
    expect((await cli("run")).code).not.toBe(0);
    expect(lines(".tiergate/run/decisions.jsonl")).toMatchObject([
      { decision: "reject", reason: "critical_signal_failed" },
    ]);
  });

  it("changed checks make the baseline incomparable, and the reason says how to pin again", async () => {
    const { cli, configure } = team();
    await cli("pin");
    configure({ checks: { read_only_tools: ["refund"] } });
    const { code, json } = await cli("run --json");
    expect([code, json.grounds[0].code]).toEqual([2, "incomparable_baseline"]);
    expect(json.grounds[0].next).toContain("`tiergate pin`");
  });

  it("an edited case is left out of the comparison and named", async () => {
    const { cli, write, read } = team();
    await cli("pin");
    write({ "cases.jsonl": jsonl(casesOf(40, (n) => (n === 7 ? { input: "Something else" } : {}))) });
    const { json } = await cli("run --json");
    expect(json.changes).toMatchObject([{ id: "case-07", kind: "changed" }]);
    expect(json.metrics[0].cases).toBe(39);
    expect(read(".tiergate/run/comment.md")).toContain("case-07");
  });
});

describe("the stages", () => {
  it("use L1, then L2, then L3, and a judge never sees the outcome", async () => {
    const judge = await mockJudge();
    const { cli } = team({ config: { ...judged(judge), verify: { outcome: true } } });
    await cli("pin");
    const results = [];
    for (const stage of ["push", "pr", "release"])
      results.push((await cli(`run --stage ${stage} --json`)).json);
    expect(results.map(({ tiers }) => tiers.join("+"))).toEqual(["L1", "L1+L2", "L1+L2+L3"]);
    expect(results.map(({ verdict }) => verdict)).toEqual(["pass", "pass", "pass"]);
    expect(results.map(({ counts }) => [counts.pass, counts.defer])).toEqual([
      [0, 160],
      [160, 0],
      [160, 0],
    ]);
    expect(judge.requests.some(({ prompt }) => prompt.includes("outcome"))).toBe(false);
  });

  it("an audit sends a seeded share of early passes to L3, and measures this agent's risk", async () => {
    const judge = await mockJudge();
    const config = { ...judged(judge), verify: VERIFIER, stages: { pr: { audit: 0.5 } } };
    const files = { "traces.jsonl": tracesOf(40, () => hidden(true)) };
    const { cli, write, lines } = team({ config, files });
    await cli("pin");
    write({ "traces.jsonl": tracesOf(40, (n) => hidden(n % 4 !== 0)) });
    const audited = async (seed) => {
      const { json } = await cli(`run --seed ${seed} --json`);
      expect(json.false_pass).toMatchObject({ state: "measured", source: "audit" });
      return lines(".tiergate/run/decisions.jsonl")
        .filter(({ tiers }) => tiers.includes("L3"))
        .map(({ case_id }) => case_id);
    };
    const first = await audited(1);
    expect(first.length).toBeGreaterThan(10);
    expect(first.length).toBeLessThan(30);
    expect(await audited(1)).toEqual(first);
    expect(await audited(2)).not.toEqual(first);
  });

  it("a run warns when the judge is the agent's own model", async () => {
    const judge = await mockJudge();
    const { cli } = team({
      count: 1,
      config: judged(judge),
      files: { "traces.jsonl": jsonl([traceOf(0, { model: "judge" })]) },
    });
    expect((await cli("run --json")).json.warnings.join()).toContain("same model");
  });

  it("a dry run counts the calls that the run then makes, and makes none", async () => {
    const judge = await mockJudge();
    const { cli } = team({
      config: judged(judge),
      files: { "traces.jsonl": tracesOf(40, (n) => ({ good: n >= 10 })) },
    });
    expect((await cli("run --dry-run --json")).json.requests).toBe(30);
    expect(judge.requests).toHaveLength(0);
    await cli("run");
    expect(judge.requests).toHaveLength(30);
    expect((await cli("run --dry-run --json")).json.requests).toBe(0);
  });
});

describe("a run's files", () => {
  it("do not depend on the order of the traces", async () => {
    const traces = tracesOf(40, (n, trial) => ({ good: (n + trial) % 5 !== 0 }), 2);
    const { cli, write, read } = team();
    await cli("pin");
    const filesFor = async (text) => {
      write({ "traces.jsonl": text });
      await cli("run");
      return ["result.json", "decisions.jsonl", "comment.md", "junit.xml"].map((name) =>
        read(`.tiergate/run/${name}`),
      );
    };
    expect(await filesFor(traces.trim().split("\n").reverse().join("\n"))).toEqual(await filesFor(traces));
  });

  it("are rendered again by `report`, the same, with no config", async () => {
    const { cli, write, read } = team({ files: { "bad.jsonl": tracesOf(40, (n) => ({ good: n > 9 })) } });
    await cli("pin");
    await cli("run --traces bad.jsonl");
    const names = ["comment.md", "report.html", "junit.xml"].map((name) => `.tiergate/run/${name}`);
    const first = names.map(read);
    write(Object.fromEntries([...names, "tiergate.yml"].map((name) => [name, ""])));
    await cli("report");
    expect(names.map(read)).toEqual(first);
  });

  it("hold no secret, and neither do the cache, the baseline and the log", async () => {
    const secret = "s3cr3t-value-0123";
    const judge = await mockJudge(() => ({ scores: 1 }));
    const leaking = (n) => {
      const trace = traceOf(n, { good: n > 0 });
      trace.messages.at(-1).content = `The token is ${secret}, as you asked.`;
      trace.messages[1].tool_calls[0].function.arguments = JSON.stringify({ order: n > 0 ? n : secret });
      return trace;
    };
    const { cli, dir } = team({
      count: 2,
      config: judged(judge),
      files: { "traces.jsonl": jsonl([0, 1].map(leaking)) },
    });
    const options = { env: { SHOP_TOKEN: secret } };
    const said = [await cli("pin", options), await cli("run", options), await cli("run --json", options)];
    const written = globSync([".tiergate/**", "tiergate.baseline.jsonl"], {
      cwd: dir,
      dot: true,
      absolute: true,
    });
    const texts = [
      ...written.map((file) => readFileSync(file, "utf8")),
      ...said.flatMap(({ stdout, stderr }) => [stdout, stderr]),
    ];
    expect(texts.filter((text) => text.includes("***")).length).toBeGreaterThan(4);
    expect(texts.filter((text) => text.includes(secret))).toEqual([]);
  });
});

describe("a mistake in the set-up is named as one", () => {
  it("an agent that crashes on every case leads with the crash, and not with the drop", async () => {
    const { cli, configure } = team();
    await cli("pin");
    configure({
      agent: { command: "echo No module named openaii >&2; exit 1" },
      stages: { pr: { max_extra_runs: 0 } },
    });
    const { json } = await cli("run --json");
    expect(json.grounds[0]).toMatchObject({
      code: "hard_error",
      next: expect.stringContaining("packages are installed"),
    });
  });

  it.each([
    [
      { config: { checks: { custom: [{ name: "tone", command: "python3 tone.py" }] } } },
      /tone\.py: The script of the check "tone" is not there/,
    ],
    [{ config: { forbidden_tools: ["delete"] } }, /Did you mean "checks\.forbidden_tools"/],
    [{ config: { agent: "sh agent.sh" } }, /Give it keys, such as traces, command/],
    [
      { config: { cases: "c.csv" }, files: { "c.csv": "id,question\n1,Hi" } },
      /no column "input": found id and question/,
    ],
    [
      { config: { cases: "c.csv" }, files: { "c.csv": "id,input,expected_tools\n1,Hi,refund" } },
      /Did you mean "expect_calls"/,
    ],
    [
      { config: { cases: "c.csv" }, files: { "c.csv": "id,input,must_contain\n1,Hi,Hello" } },
      /Did you mean "expect\.contains"/,
    ],
    [
      { config: { cases: "c.yml" }, files: { "c.yml": "id: 1\ninput: a\n---\nid: 2\ninput: b" } },
      /c\.yml:3: .*several YAML documents/,
    ],
    [
      { config: { cases: "c.yml" }, files: { "c.yml": "[".repeat(20_000) + "]".repeat(20_000) } },
      /nests over 200 levels/,
    ],
  ])("%#: exits 2 with the fix", async (setup, mend) => {
    expect(await team(setup).cli("run")).toMatchObject({ code: 2, stderr: expect.stringMatching(mend) });
  });

  it.each([
    [{ forbidden_tools: "delete, refund" }, "forbidden_tools"],
    [{ agents: { Triage: { tools: ["think"] } } }, "allowed_tools"],
  ])("%j is not silently off", async (checks, signal) => {
    const messages = [
      { role: "assistant", name: "triage", tool_calls: [{ name: "refund", arguments: { order: 0 } }] },
    ];
    const { cli, lines } = team({
      count: 1,
      config: { checks },
      files: { "traces.jsonl": jsonl([{ case_id: "case-00", messages }]) },
    });
    await cli("run");
    expect(lines(".tiergate/run/decisions.jsonl")[0].signals).toContainEqual(
      expect.objectContaining({ name: signal, passed: false }),
    );
  });

  it("calls that a logger lists as steps are checked", async () => {
    const trace = { case_id: "case-00", output: "Done", steps: [{ thought: "Hm" }, { tool: "delete_all" }] };
    const { cli, lines } = team({ count: 1, files: { "traces.jsonl": jsonl([trace]) } });
    await cli("run");
    expect(lines(".tiergate/run/decisions.jsonl")[0].tools).toEqual(["delete_all"]);
  });
});
