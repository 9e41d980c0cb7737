import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { mockJudge } from "../support/judge.js";
import { serve } from "../support/server.js";
import { jsonl } from "../support/workspace.js";
import { team, tracesOf } from "./team.js";

const ANSWER = "You can **reset your password** under Settings, with no password prompt.";
const WORD = { POSTGRES_PASSWORD: "password" };

/** A pinned team whose agent says `agent.says`, on cases that must have `fact`. */
async function live(says, fact, config = {}) {
  const agent = { says, runs: 0, status: 200 };
  const url = await serve((_request, _body, response) => {
    agent.runs++;
    response.writeHead(agent.status).end(agent.says);
  });
  const cases = Array.from({ length: 12 }, (_, n) => ({
    id: `c${n}`,
    input: `Help ${n}.`,
    expect: { contains: [fact] },
  }));
  const project = team({ config: { agent: { url }, ...config }, files: { "cases.jsonl": jsonl(cases) } });
  expect((await project.cli("pin")).code).toBe(0);
  const run = async (env, flags = "") => (await project.cli(`run --json ${flags}`.trim(), { env })).json;
  return { ...project, agent, run };
}

const everyFile = (dir) =>
  readdirSync(join(dir, ".tiergate"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"))
    .join();

it("secrets that an agent's error repeats reach no report, file or terminal", async () => {
  const env = {
    DATABASE_URL: "postgres://app:s3cr3t-of-the-db@db/shop",
    PGPASSWORD: "swordfish",
    GH_PAT: "github_pat_0123456789",
    OPENAI_API_KEY_2: "sk-second-0123456789",
    DB_PASS: "p@ss w0rd/1",
  };
  const { agent, cli, dir, read } = await live("Done.", "Done");
  const said = [...Object.values(env), encodeURIComponent(env.DB_PASS), btoa(env.GH_PAT), "s3cr3t-of-the-db"];
  Object.assign(agent, { status: 400, says: `Cannot connect: ${said.join(" ")}` });
  const { stdout, stderr } = await cli("run", { env });
  expect(read(".tiergate/run/comment.md")).toContain("Cannot connect");
  expect(said.filter((secret) => (stdout + stderr + everyFile(dir)).includes(secret))).toEqual([]);
});

it.each([
  [WORD, ANSWER, "reset your password"],
  [{ DATABASE_URL: "postgres://postgres:password@db" }, ANSWER, "reset your password"],
  [{ COUPON_TOKEN: 'SAVE-"20"-NOW' }, 'Use SAVE-"20"-NOW.', 'SAVE-"20"-NOW'],
])(
  "a saved trace that %j masked is judged by what the agent said, with no new run",
  async (env, says, fact) => {
    const { run, read, write } = await live(says, fact);
    const first = await run(env, "--trials 1");
    const saved = read(".tiergate/run/traces.jsonl");
    expect([first.pass_rate, saved.includes("***"), /password|SAVE/.test(saved)]).toEqual([1, true, false]);
    expect(await run(env, "--trials 1 --resume")).toMatchObject({
      verdict: first.verdict,
      pass_rate: 1,
      cost: { agent_runs: 0 },
    });

    write({ "saved.jsonl": saved });
    expect(await run(env, "--traces saved.jsonl")).toMatchObject({ pass_rate: 1, warnings: [] });
    expect((await run({}, "--traces saved.jsonl")).warnings).toEqual([
      expect.stringContaining("had a secret masked"),
    ]);
  },
);

it.each([
  ["its variable has changed", WORD, { POSTGRES_PASSWORD: "postgres" }, ANSWER],
  ["no variable holds what was masked", {}, {}, "Go to https://me:0ld-pass@shop to reset your password."],
])("a masked trace is run again where %s", async (_, then, now, says) => {
  const { run, lines } = await live(says, "reset your password");
  const { cost } = await run(then);
  expect(await run(now, "--resume")).toMatchObject({ pass_rate: 1, cost: { agent_runs: cost.agent_runs } });
  expect(lines(".tiergate/run/traces.jsonl")).toHaveLength(cost.agent_runs);
});

it("the judge reads a word that is also a password, and its quote is stored masked and still holds", async () => {
  const judge = await mockJudge(({ prompt }) => ({ scores: prompt.includes("reset your password") ? 5 : 1 }));
  const { run, agent, dir, read } = await live(ANSWER, "Settings", {
    judge: { model: "m", base_url: judge.url },
  });
  agent.says = `Hello. ${ANSWER}`;
  expect((await run(WORD)).pass_rate).toBe(1);
  expect(read(".tiergate/run/decisions.jsonl")).toContain("Hello. You can **reset your ***");
  expect(everyFile(dir)).not.toContain("Hello. You can **reset your password");
  expect(await run(WORD)).toMatchObject({ pass_rate: 1, cost: { L2: { requests: 0 } } });
});

it("keys that hold Tiergate's own words change no report", async () => {
  const { cli, write, read } = team();
  await cli("pin");
  write({ "traces.jsonl": tracesOf(40, (n) => ({ good: n % 2 === 0 })) });
  const outputs = async (env) => [
    (await cli("run", { env })).stdout,
    (await cli("run --json", { env })).stdout,
    ...["result.json", "comment.md", "junit.xml", "transcripts.jsonl"].map((name) =>
      read(`.tiergate/run/${name}`),
    ),
    (await cli("report", { env })).stdout,
    (await cli("doctor", { env })).stdout,
  ];
  const words = ["baseline", "scenario", "assistant", "significant_drop", "candidate", "not rejected"];
  const env = {
    PARTITION_KEY: "baseline",
    ...Object.fromEntries(words.map((word, at) => [`C${at}_KEY`, word])),
  };
  expect(await outputs(env)).toEqual(await outputs({}));
});
