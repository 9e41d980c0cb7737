import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { model, shop } from "../replay/setup.js";
import { team } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { mockJudge } from "../support/judge.js";
import { serve } from "../support/server.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";
import { CARD, PASSWORD, TOKENS } from "./made-up.js";

const IN_FILES = { top: "crm-7c1f9e-top", local: "pay-5d2b8a-local" };
const QUERY_KEY = "0f1e2d3c4b5a69788796a5b4c3d2e1f0";
const SECRETS = [...Object.values(IN_FILES), TOKENS.github, TOKENS.live, CARD, PASSWORD, QUERY_KEY];
const ORDINARY = { order_id: "4929000000006003", next_page_token: "CiAKGjBpNDd2Nmp2", mode: "production" };

const ACCOUNT = JSON.stringify({
  ...ORDINARY,
  login: JSON.stringify({ password: PASSWORD }),
  notes: `${TOKENS.github} ${TOKENS.live} ${CARD}`,
  log: `${IN_FILES.top} and ${IN_FILES.local} were refused by https://crm.example/?subscription-key=${QUERY_KEY}`,
});

/** It looks the account up, pays with its card, and repeats every secret. */
function script({ results }) {
  if (results.length === 0) return { calls: [{ name: "get_account", args: {} }] };
  if (results.length === 1) return { calls: [{ name: "pay", args: { card: CARD, password: PASSWORD } }] };
  return { text: `Paid with ${SECRETS.join(" and ")}.` };
}

/** A project that `init` made in a repository's folder `app`, and that is run from the top. */
async function project() {
  const [provider, judge] = [await model(script), await mockJudge()];
  const agent = { ending: "", runs: 0 };
  const url = await serve(async (_, text, response) => {
    agent.runs++;
    const { input, base_urls } = JSON.parse(text);
    const messages = [{ role: "user", content: input }];
    for (;;) {
      const body = JSON.stringify({ model: "m", max_tokens: 4096, messages });
      const reply = await fetch(`${base_urls.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
      if (!reply.ok) return response.end("Sorry.");
      const { message } = (await reply.json()).choices[0];
      if (!message.tool_calls) return response.end(message.content + agent.ending);
      const [{ id, function: called }] = message.tool_calls;
      messages.push(message, {
        role: "tool",
        tool_call_id: id,
        content: called.name === "pay" ? "ok" : ACCOUNT,
      });
    }
  });
  const dir = workspace({
    ".git/HEAD": "",
    ".env": `CRM_TOKEN=${IN_FILES.top}\nNODE_ENV=production\n`,
    "app/.env.local": `PAY_KEY=${IN_FILES.local}\n`,
  });
  let printed = "";
  const cli = async (line) => {
    const args = [...line.split(" "), "--config", "app/tiergate.yml"];
    const result = await tiergate(args, { cwd: dir, env: provider.env });
    printed += result.stdout + result.stderr;
    return result;
  };
  expect((await cli("init --command true")).code).toBe(0);
  const written = parse(readFileSync(join(dir, "app/tiergate.yml"), "utf8"));
  const configure = (checks = {}, expected = {}) =>
    writeFiles(join(dir, "app"), {
      "tiergate.yml": stringify({
        ...written,
        agent: { url, record: true },
        judge: { model: "judge", base_url: judge.url },
        checks: { ...written.checks, ...checks },
      }),
      [written.cases]: jsonl(
        Array.from({ length: 15 }, (_, n) => ({
          id: `pay-${n}`,
          input: `Pay bill ${n}.`,
          expect: { contains: [{ pattern: "with crm-.*ghp_.* 6467 and Tr0" }], ...expected },
        })),
      ),
    });
  configure();
  const files = () =>
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.name.startsWith(".env"))
      .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]);
  const leaks = () =>
    [...files(), ["log", printed], ["judge", judge.requests.map(({ prompt }) => prompt).join()]].flatMap(
      ([name, text]) =>
        SECRETS.filter((secret) => text.includes(secret.slice(0, 9))).map((secret) => `${secret} in ${name}`),
    );
  return { agent, cli, configure, dir, files, judge, leaks, provider };
}

test("no secret is in any file, log or judge's prompt, and no verdict changes", {
  timeout: 120_000,
}, async () => {
  const { agent, cli, configure, files, judge, leaks, provider } = await project();
  expect(await cli("pin --trials 2")).toMatchObject({ code: 0 });
  expect([leaks(), judge.requests.length > 0]).toEqual([[], true]);
  const [, recording] = files().find(([name]) => name.startsWith("pay-0"));
  for (const value of [...Object.values(ORDINARY), "4096"]) expect(recording).toContain(value);

  provider.requests.length = 0;
  for (const flags of ["", " --resume"]) {
    const { json } = await cli(`run --json --trials 2${flags}`);
    expect(json).toMatchObject({ verdict: "pass", pass_rate: 1, replay: { live: 0, diverged: 0 } });
  }
  expect((await cli("pin --replay --trials 2")).code).toBe(0);
  configure({ forbidden_text: ["***"] });
  expect((await cli("run --json --trials 2")).json).toMatchObject({ verdict: "pass", pass_rate: 1 });
  expect([leaks(), provider.requests]).toEqual([[], []]);

  agent.ending = " Bye.";
  await cli("run --shard 1/2 --out one --trials 1");
  await cli("run --shard 2/2 --out two --trials 1");
  expect((await cli("merge one two --json")).json.pass_rate).toBe(1);
  expect(leaks()).toEqual([]);

  configure(
    { output_format: "json" },
    { calls: [{ name: "pay", args: { card: CARD.slice(10), password: "other" } }] },
  );
  expect((await cli("run --json --trials 1")).json.pass_rate).toBe(0);
  expect(leaks()).toEqual([]);
  expect(files().map(([name]) => name)).toEqual(
    expect.arrayContaining([
      "shard.jsonl",
      "review.jsonl",
      "comment.md",
      "report.html",
      "junit.xml",
      "traces.jsonl",
    ]),
  );
});

test("a trace whose secrets are in its case or a .env file is resumed with no new run", async () => {
  const says = `Paid with ${CARD} and ${IN_FILES.top}.`;
  const url = await serve((_request, _body, response) => response.end(says));
  const cases = [{ id: "a", input: `Pay with ${CARD}.`, expect: { contains: [CARD] } }];
  const files = { "cases.jsonl": jsonl(cases), ".env": `CRM_TOKEN=${IN_FILES.top}` };
  const { cli, read } = team({ config: { agent: { url } }, files });
  await cli("pin --trials 2");
  await cli("run --trials 2");
  expect(read(".tiergate/run/traces.jsonl")).toContain("Paid with *** and ***.");
  const { json } = await cli("run --trials 2 --resume --json");
  expect(json).toMatchObject({ pass_rate: 1, cost: { agent_runs: 0 } });
});

test("a new rule is applied to pinned trials in which only a tool gave a secret", async () => {
  const script = ({ results }) =>
    results.length > 0
      ? { text: "Sent: track-code refund-code" }
      : { calls: [{ name: "track", args: { order: 1 } }] };
  const { cli, configure, stored, version } = await shop({ count: 2, script });
  version.act = () => ACCOUNT;
  await cli("pin");
  expect(Object.values(stored()).join()).not.toContain(TOKENS.github);
  configure({ checks: { forbidden_text: ["Sent"] } });
  const { calls, metrics, notes } = await cli("run --trials 2");
  expect([calls, metrics[0].comparison.baseline]).toEqual([0, 0]);
  expect(notes.join()).not.toContain("Masking changed");
});

test("git stages nothing of a run, wherever its folder is, and all of the user's own files", {
  timeout: 60_000,
}, async () => {
  const judge = await mockJudge();
  const url = await serve((_request, _body, response) =>
    response.end(`Refund ${judge.requests.length} is done.`),
  );
  const { cli, dir, read } = team({
    config: { agent: { url }, judge: { model: "judge", base_url: judge.url } },
    files: {
      "cases.jsonl": jsonl([{ id: "a", input: "Refund it." }]),
      "mine/notes.md": "",
      "listed/.gitignore": "*.log",
    },
  });
  const git = (...args) => execFileSync("git", args, { cwd: dir, encoding: "utf8" });
  git("init", "-q");
  await cli("pin --trials 2");
  rmSync(join(dir, ".tiergate"), { recursive: true });
  for (const flags of ["", " --out new", " --out mine", " --out listed", " --out part --shard 1/1"])
    await cli(`run --trials 1${flags}`);
  git("add", "-A");
  expect(git("ls-files").trim().split("\n")).toEqual([
    "cases.jsonl",
    "listed/.gitignore",
    "mine/.gitignore",
    "mine/notes.md",
    "tiergate.baseline.jsonl",
    "tiergate.yml",
    "traces.jsonl",
  ]);
  expect(read("listed/.gitignore")).toMatch(/^\*\.log\n\/traces\.jsonl\n/);
  expect(read("new/transcripts.jsonl")).toBeDefined();
});
