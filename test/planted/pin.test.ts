import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { tiergate } from "../support/cli.js";
import { mockJudge } from "../support/judge.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const BASELINE = "tiergate.baseline.jsonl";
const range = (count) => Array.from({ length: count }, (_, n) => n);
const refundOf = (n) => ({ name: "refund", args: { order: `A${n}` } });
const FULL = (n) => ({ calls: [refundOf(n)], contains: [`${n + 40}`] });

const refunding = (n) => [
  {
    role: "assistant",
    tool_calls: [{ id: "c", function: { name: "refund", arguments: `{"order":"A${n}"}` } }],
  },
  { role: "tool", tool_call_id: "c", content: `{"amount":${n + 40}}` },
  { role: "assistant", content: `Zanzibar Lamps refunded $${n + 40}.` },
];
const saying = (content) => () => [{ role: "assistant", content }];

/** A team with recorded traces, two trials of each case. */
function team({ size = 12, expects = FULL, does = refunding, config = {}, files = {} } = {}) {
  const cwd = workspace(files);
  const write = {
    cases: (of) =>
      writeFiles(cwd, {
        "cases.jsonl": jsonl(range(size).map((n) => ({ id: `c${n}`, input: `Order A${n}.`, expect: of(n) }))),
      }),
    traces: (of) => {
      const trace = (n, trial) => ({
        case_id: `c${n}`,
        trial,
        messages: [{ role: "user", content: `Order A${n}.` }, ...of(n, trial)],
      });
      writeFiles(cwd, { "traces.jsonl": jsonl(range(size).flatMap((n) => [trace(n, 0), trace(n, 1)])) });
    },
    config: (more) =>
      writeFiles(cwd, {
        "tiergate.yml": stringify({
          cases: "cases.jsonl",
          agent: { traces: "traces.jsonl" },
          ...config,
          ...more,
        }),
      }),
  };
  write.cases(expects);
  write.traces(does);
  write.config();
  const cli = (line) => tiergate(line.split(" "), { cwd });
  const json = async (line) => (await cli(`${line} --json`)).json;
  return {
    cli,
    json,
    write,
    put: (more) => writeFiles(cwd, more),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
  };
}

const all = (total, rejected = total, noticed = 0) => ({ total, rejected, noticed });

it("pin and run report what the rules catch, and the baseline keeps no text", async () => {
  const { cli, json, read } = team({ expects: (n) => (n === 3 ? { calls: [{ name: "refund" }] } : FULL(n)) });
  const { planted } = await json("pin");
  expect(planted).toEqual({
    kinds: {
      skipped_call: all(12),
      wrong_argument: all(12, 11),
      extra_call: all(12),
      gave_up: all(12),
      wrong_fact: all(12, 11, 1),
      invented_fact: all(12, 0, 12),
      rude: all(12, 0),
    },
    weak_cases: ["c3"],
  });
  expect(read(BASELINE)).not.toMatch(/Zanzibar|idiot|credit/);
  const result = await json("run --stage push");
  expect(result.false_pass.planted).toEqual(planted);
  expect(result.counts).toMatchObject({ pass: 24, reject: 0 });
  const sentence =
    "the checks caught 71 of 84 planted faults, but missed wrong arguments in 1 case, and rudeness in every case.";
  expect(read(".tiergate/run/comment.md")).toContain(sentence);
  expect((await cli("report")).stdout.replace(/\s+/g, " ")).toContain(sentence);
  expect(read(".tiergate/run/report.html")).toMatch(
    /Planted faults by case.*?<tbody><tr><th scope="row"><code>c3</s,
  );
});

it("a pin in shards, or of one case again, gives the file that a whole pin does", async () => {
  const { cli, read } = team({ expects: (n) => (n % 2 ? FULL(n) : {}) });
  await cli("pin");
  const whole = read(BASELINE);
  expect((await cli("pin --case c4")).code).toBe(0);
  expect(read(BASELINE)).toBe(whole);
  for (const shard of [1, 2]) await cli(`pin --shard ${shard}/2 --out shards/${shard}`);
  expect((await cli("pin --merge shards")).code).toBe(0);
  expect(read(BASELINE)).toBe(whole);
});

it("trials added to a single one let the comparison notice faults", async () => {
  const { json, write, read, put } = team({ expects: () => ({}) });
  const lines = read("traces.jsonl").trim().split("\n");
  put({ "traces.jsonl": lines.filter((_, at) => at % 2 === 0).join("\n") });
  expect((await json("pin")).planted.kinds.gave_up).toEqual(all(12, 0));
  write.traces(refunding);
  expect((await json("pin --add-trials")).planted.kinds.gave_up).toEqual(all(12, 0, 12));
});

it("a change of checks is measured again from the recordings", async () => {
  const { json, write } = team({ config: { recordings: "recordings" } });
  await json("pin");
  write.config({ checks: { forbidden_text: ["idiot"] } });
  expect((await json("run --stage push")).false_pass.planted.kinds.rude).toEqual(all(12));
  expect((await json("pin --rescore")).planted.kinds.rude).toEqual(all(12));
});

it("only a check that cannot reach a live system sees a copy, and the others are not measured", async () => {
  const note = (who) =>
    `appendFileSync(new URL("seen", import.meta.url), "${who} " + JSON.stringify(input) + "\\n")`;
  const script = (who) =>
    `import { appendFileSync, readFileSync } from "node:fs"; const input = readFileSync(0, "utf8"); ${note(who)}; console.log("true");`;
  const { json, read } = team({
    size: 1,
    files: {
      "polite.mjs": "export default ({ answer }) => !/idiot/.test(answer);",
      "ledger.mjs": `import { appendFileSync } from "node:fs"; export default (input) => !${note("module")};`,
      "check.mjs": script("command"),
      "verify.mjs": script("verifier"),
    },
    config: {
      checks: {
        custom: [
          { module: "polite.mjs" },
          { module: "ledger.mjs" },
          { name: "db", command: "node check.mjs" },
        ],
      },
      verify: { command: "node verify.mjs" },
    },
  });
  const { planted, planted_detail } = await json("pin");
  expect(planted.kinds.rude).toEqual(all(1));
  expect(planted_detail.not_measured).toEqual(["db", "ledger", "verifier"]);
  expect(read("seen").trim().split("\n")).toHaveLength(2 * 3);
});

describe("the judge", () => {
  const judged = async (more = {}, options = {}) => {
    const judge = await mockJudge(({ prompt }) => ({ scores: prompt.includes("idiot") ? 1 : 5 }));
    const config = { judge: { model: "j", base_url: judge.url, api_key_env: false, ...more } };
    const copies = () => judge.requests.filter(({ prompt }) => /idiot|credit to your/.test(prompt)).length;
    return { judge, copies, ...team({ config, ...options }) };
  };

  it("sees a capped sample, which a dry run shows, the spend counts and the cache keeps", async () => {
    const { judge, copies, json, read } = await judged();
    const dry = await json("pin --dry-run");
    expect([dry.planted_copies, judge.requests.length]).toEqual([20, 0]);
    const { planted_detail, cost } = await json("pin");
    expect(planted_detail.judge).toMatchObject({
      tried: 20,
      rejected: 10,
      originals: 10,
      originals_passed: 10,
    });
    expect([copies(), cost.L2.requests, dry.requests]).toEqual([
      20,
      judge.requests.length,
      judge.requests.length,
    ]);
    expect(read(BASELINE)).not.toMatch(/Zanzibar|idiot/);
    expect((await json("pin")).cost.L2.requests).toBe(0);

    expect((await json("run --stage push")).false_pass.planted.kinds.rude).toEqual(all(12, 0));
    expect((await json("run --stage pr")).false_pass.planted.kinds.rude).toEqual(all(12, 10));
    expect(copies()).toBe(20);
  });

  it("stops at its cap, and the pin is still written", async () => {
    const { judge, json } = await judged({ limits: { requests: 5 } }, { size: 2 });
    const { warnings, counts } = await json("pin");
    expect([judge.requests.length, counts.pass]).toEqual([5, 4]);
    expect(warnings.join()).toContain("no usable answer on 3 planted faults");
  });

  it.each([
    ["rejects some faults", undefined, 0],
    ["rejects nothing", () => ({}), 1],
  ])("that %s decides whether cases with no `expect` can pass", async (_, script, exit) => {
    const { judge, json, write } = await judged(
      {},
      { size: 40, expects: () => ({}), does: saying("Hello.") },
    );
    if (script) judge.script = script;
    await json("pin");
    write.traces(saying("Hi."));
    expect((await json("run --stage pr")).exit_code).toBe(exit);
  });
});

describe("unchecked cases", () => {
  const chatting = (checked) =>
    team({ size: 40, expects: (n) => (n < checked ? { contains: ["hello"] } : {}), does: saying("Hello.") });

  it("fail pr and release once their conversations change, and not before", async () => {
    const { json, write } = chatting(19);
    expect((await json("pin")).warnings.join()).toContain("21 of 40 cases are unchecked");
    expect((await json("run --stage pr")).verdict).toBe("pass");
    write.traces(saying("Hello. Go away."));
    for (const stage of ["pr", "release"]) {
      const { exit_code, grounds } = await json(`run --stage ${stage}`);
      expect([exit_code, grounds[0].code, grounds[0].cases.length]).toEqual([1, "unchecked_cases", 21]);
      expect(grounds[0].next).toContain("expect.contains");
    }
    const push = await json("run --stage push");
    expect([push.exit_code, push.warnings.join()]).toEqual([0, expect.stringContaining("are unchecked")]);
    // A part of the set says nothing about the whole.
    for (const part of ["--case c30", "--shard 1/2"])
      expect((await json(`run ${part}`)).warnings.join()).not.toContain("unchecked");
  });

  it("do not fail a run where they are half, or where their actions are compared", async () => {
    const half = chatting(20);
    await half.json("pin");
    half.write.traces(saying("Hello there."));
    expect((await half.json("run --stage pr")).verdict).toBe("pass");
    const acting = team({ expects: () => ({}) });
    expect((await acting.json("pin")).planted_detail.unchecked).toEqual([]);
  });
});

describe("advice", () => {
  it("from pin and doctor closes the holes once it is pasted", async () => {
    const { cli, json, write } = team({ size: 2, expects: () => ({}), config: { recordings: "recordings" } });
    const pasted = ({ stdout }) =>
      [...stdout.matchAll(/^ +("expect": .*)$/gm)].map(([, line]) => JSON.parse(`{${line}}`).expect);
    const expects = pasted(await cli("pin"));
    expect(expects).toEqual([FULL(0), FULL(1)]);
    expect(pasted(await cli("doctor"))).toEqual(expects);
    write.cases((n) => expects[n]);
    expect(await json("pin --rescore")).toMatchObject({ counts: { reject: 0 }, planted: { weak_cases: [] } });
  });

  it.each([
    [{ to: "jo@shop.example" }, "jo@shop", false],
    [{ roles: { "jo@shop.example": "editor" } }, "jo@shop", false],
    [{ value: "Tr0ub4dor&3x" }, "Tr0ub4dor", false],
    [{ to: "billing" }, "billing", true],
  ])("has no personal data that the case lacks: %j", async (more, text, isShown) => {
    const does = (n) => {
      const messages = refunding(n);
      messages[0].tool_calls[0].function.arguments = JSON.stringify({ order: `A${n}`, ...more });
      return [{ role: "user", content: "My password is Tr0ub4dor&3x" }, ...messages];
    };
    const { stdout } = await team({ size: 2, expects: () => ({}), does }).cli("pin");
    expect(stdout.includes(text)).toBe(isShown);
  });

  it("never rejects a good trial, and says where only a judge can help", async () => {
    const does = (n, trial) =>
      n === 0 && trial === 0 ? refunding(n) : saying("Hello there, how are you?")();
    const { cli } = team({ size: 1, expects: () => ({}), does });
    const { stdout } = await cli("pin");
    expect(stdout).not.toContain('"expect":');
    expect(stdout).toContain('The trials of "c0" do different things');
    const chat = team({ size: 1, expects: () => ({}), does: saying("Hello there, how are you?") });
    expect((await chat.cli("pin")).stdout.replace(/\s+/g, " ")).toContain("only a judge can");
  });
});

it("a judge that rejects little is named beside the faults that it was not asked about", async () => {
  const judge = await mockJudge();
  const config = { judge: { model: "mock", base_url: judge.url, api_key_env: false } };
  const { cli, read } = team({ size: 14, config });
  await cli("pin");
  await cli("run");
  expect(read(".tiergate/run/comment.md")).toMatch(
    /the judge missed (\d+) of the \1 that it saw, and was not asked/,
  );
});

it("a late trial, which is held packed, gives the same faults and hashes as a first one", async () => {
  const pinnedAs = async (trial) => {
    const { json, put, read } = team({ size: 3, expects: () => ({}) });
    const does = (n) => (n === 0 ? refunding(n) : saying("Grüße, 你好!")());
    const messages = (n) => [{ role: "user", content: `Order A${n}.` }, ...does(n)];
    put({ "traces.jsonl": jsonl(range(3).map((n) => ({ case_id: `c${n}`, trial, messages: messages(n) }))) });
    const { planted } = await json("pin");
    return {
      planted,
      hashes: read(BASELINE).match(/"answer_hash":"\w+"/g),
      isLate: read(BASELINE).includes('"trial":9'),
    };
  };
  const first = await pinnedAs(0);
  expect(first.hashes.length).toBeGreaterThan(0);
  expect(await pinnedAs(9)).toEqual({ ...first, isLate: true });
});
