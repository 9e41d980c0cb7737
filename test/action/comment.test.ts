import { expect, test } from "vitest";
import { BOT } from "../support/github.js";
import { jsonl } from "../support/workspace.js";
import { runBundle, TOKEN } from "./runner.js";
import { cases, config, pinnedProject, team, traces } from "./team.js";

const WORSE = { "traces.jsonl": traces(20) };
const FIXED = { "traces.jsonl": traces() };
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

test("a block writes the comment, summary, outputs and annotations, and the same comment turns green", async () => {
  const { open, github } = await team(await pinnedProject(), runBundle);
  const pull = open(WORSE);
  const blocked = await pull.check();
  expect(blocked.code).toBe(1);
  expect(blocked.outputs).toMatchObject({ verdict: "block", stage: "pr", "pass-rate": "0.5" });
  expect(blocked.summary).toContain("❌ Blocked");
  expect(pull.comments()).toEqual([expect.stringContaining("❌ Blocked")]);
  const errors = blocked.commands.filter((line) => line.startsWith("::error"));
  expect(errors).toHaveLength(10);
  expect(errors[1]).toMatch(/case c0 fails,file=cases.jsonl,line=1::required_facts/);

  const [{ id }] = github.comments;
  pull.push(FIXED);
  expect((await pull.check()).code).toBe(0);
  expect(github.comments).toMatchObject([{ id, body: expect.stringContaining("✅") }]);
});

test("bad input replaces a green comment with an error that names the line", async () => {
  const { open } = await team(await pinnedProject(), runBundle);
  const pull = open({});
  await pull.check();
  pull.push({ "tiergate.yml": config({ gaet: {} }) });
  const { code, outputs, commands } = await pull.check();
  expect([code, outputs.verdict]).toEqual([2, "error"]);
  expect(commands).toEqual([
    expect.stringMatching(/^::error .*file=tiergate.yml,line=4.*Did you mean "gate"/),
  ]);
  expect(pull.comments()).toEqual([expect.stringMatching(/Error.*tiergate.yml:4/s)]);
});

test("a read-only token gives a warning, the summary and the same verdict", async () => {
  const { open, github } = await team(await pinnedProject());
  github.readOnly = true;
  const { code, log, summary } = await open({}).check();
  expect(code).toBe(0);
  expect(log).toMatch(/::warning.*HTTP 403.*pull-requests: write/);
  expect(summary).toContain("✅");
});

test("a secondary rate limit and a server's fault are waited out", async () => {
  const { open, github } = await team(await pinnedProject());
  github.faults.push(
    { match: /POST .*comments/, status: 403, headers: { "retry-after": "0" }, times: 1 },
    { match: /GET .*comments/, status: 502, times: 1 },
  );
  const pull = open({});
  expect((await pull.check()).commands).toEqual([]);
  expect(pull.comments()).toHaveLength(1);
});

test("with 2,000 failures the verdict and the marker stay, and the count is shown", async () => {
  const files = await pinnedProject({}, { "cases.jsonl": cases(2000), "traces.jsonl": traces(0, 2000) });
  const pull = (await team(files)).open({ "traces.jsonl": traces(2000, 2000) });
  await pull.check();
  const [body] = pull.comments();
  expect(body).toMatch(/^<!-- tiergate:.*\n\*\*❌ Blocked/);
  expect(body).toContain("2,000");
  expect(Buffer.byteLength(body)).toBeLessThan(60_000);
});

test("our comment is found as the 130th, and copies of its marker are left alone", async () => {
  const { open, github } = await team(await pinnedProject());
  const pull = open(WORSE);
  await pull.check();
  const [ours] = github.comments;
  const other = (user, body) => ({ id: github.id(), issue: 1, user, body });
  const others = [
    other({ login: "someone", type: "User" }, ours.body),
    other({ login: "reviewer[bot]", type: "Bot" }, ours.body),
    other(BOT, `> ${ours.body}`),
    ...Array.from({ length: 126 }, () => other({ login: "someone", type: "User" }, "Nice.")),
  ];
  github.comments.unshift(...structuredClone(others));
  pull.push(FIXED);
  await pull.check();
  expect(github.comments).toEqual([...others, ours]);
  expect(ours.body).toContain("✅");
});

test.each([
  { login: "release-manager", type: "User" },
  { login: "our-app[bot]", type: "Bot" },
])("a token of $login finds its comment again, and removes a double", async (user) => {
  const { open, github } = await team(await pinnedProject());
  github.user = user;
  const pull = open(WORSE);
  await pull.check();
  github.comments.push({ ...github.comments[0], id: github.id() });
  pull.push(FIXED);
  await pull.check();
  expect(pull.comments()).toEqual([expect.stringContaining("✅")]);
});

test("an older run never overwrites a newer one's comment", async () => {
  const pull = (await team(await pinnedProject())).open(WORSE);
  await pull.check({ run: 20 });
  pull.push(FIXED);
  await pull.check({ run: 19, env: { GITHUB_RUN_ATTEMPT: "2" } });
  expect(pull.comments()).toEqual([expect.stringContaining("❌")]);
});

test("each config has its own comment, on the branch fix/a+b and with a space in its path", async () => {
  const files = await pinnedProject({ cases: "case*.jsonl" });
  const { open } = await team({ ...files, ...under("my agent (new)", files) });
  const pull = open(under("my agent (new)", { "cases.jsonl": cases(39) }), { branch: "fix/a+b" });
  await pull.check();
  const { result } = await pull.check({
    inputs: { config: "./my agent (new)/tiergate.yml" },
    credentials: false,
  });
  expect(result().bar.changes).toEqual(["Case `c39` is removed."]);
  expect(pull.comments()).toEqual([expect.stringContaining("✅"), expect.stringContaining("❌")]);
});

test("on_failure comments only on a failure, and then keeps that comment true", async () => {
  const pull = (await team(await pinnedProject({ github: { comment: "on_failure" } }))).open({});
  await pull.check();
  expect(pull.comments()).toEqual([]);
  for (const files of [WORSE, FIXED]) {
    pull.push(files);
    await pull.check();
  }
  expect(pull.comments()).toEqual([expect.stringContaining("✅")]);
});

test("never means no comment on a block either", async () => {
  const pull = (await team(await pinnedProject({ github: { comment: "never" } }))).open(WORSE);
  expect((await pull.check()).code).toBe(1);
  expect(pull.comments()).toEqual([]);
});

test("an agent's text is inert in the comment, the summary and the log, and secrets are masked", async () => {
  const text = `${TOKEN} @someone #12 </details> a|b \`x\`\n::error::pwned ##[error]pwned`;
  const expecting = { calls: [{ name: "refund", args: { note: "x" } }] };
  const refund = (note) => {
    const call = { id: "1", function: { name: "refund", arguments: JSON.stringify({ note }) } };
    return jsonl([{ case_id: "c0", messages: [{ role: "assistant", content: note, tool_calls: [call] }] }]);
  };
  const one = cases(1, () => ({ must_pass: true, expect: expecting }));
  const { open } = await team(await pinnedProject({}, { "cases.jsonl": one, "traces.jsonl": refund("x") }));
  const pull = open({ "traces.jsonl": refund(text) });
  const { log, summary, commands } = await pull.check();
  for (const markdown of [summary, ...pull.comments()]) {
    expect(markdown).toContain("@someone");
    expect(markdown.replace(/(`+).*?\1/g, "")).not.toMatch(/@someone|#12|a\|b/);
    expect(markdown).not.toContain(TOKEN);
  }
  expect(commands.filter((line) => !line.startsWith("::error title=Tiergate"))).toEqual([]);
  expect(log).not.toMatch(new RegExp(`##\\[|${TOKEN}`));
});
