import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonl, writeFiles } from "../support/workspace.js";
import { runBundle, TOKEN } from "./runner.js";
import { shardsOf } from "./shards.js";
import { APPROVE, BASELINE, cases, pinned, pinnedProject, project, team, traces } from "./team.js";

const REPORTING = `
  import { writeFileSync } from "node:fs";
  writeFileSync("seen.json", JSON.stringify(process.env));
  console.error("::error::from the agent ##[error]from the agent");
`;

test.each([
  [{ command: "node agent.mjs" }, `${REPORTING} console.log("::add-mask::refunded");`],
  [{ module: "agent.mjs" }, `${REPORTING} export default () => "::add-mask::refunded";`],
])("the agent %j gets no token, input or command file, and issues no command", async (agent, source) => {
  const files = project({ agent, gate: { floors: { pass_rate: 1 } } });
  const { run } = await team({ ...files, "cases.jsonl": cases(1), "agent.mjs": source }, runBundle);
  const env = { GITHUB_TOKEN: TOKEN, ACTIONS_RUNTIME_TOKEN: "runtime-secret", AGENT_KEY: "the agent's own" };
  const { code, cwd, commands } = await run(
    "push",
    "refs/heads/main",
    {},
    { env, inputs: { "api-key": "judge-secret" } },
  );
  expect([code, commands]).toEqual([0, []]);
  const seen = readFileSync(join(cwd, "seen.json"), "utf8");
  expect(seen).toContain("the agent's own");
  expect(seen).not.toMatch(new RegExp(`${TOKEN}|-secret|INPUT_|GITHUB_OUTPUT|GITHUB_STEP_SUMMARY`));
});

test("shards say nothing, and merged they give the verdict and decisions of one run, in one comment", async () => {
  const worse = { "traces.jsonl": traces(20) };
  const pull = (await team(await pinnedProject())).open({
    ...worse,
    [BASELINE]: await pinned({ ...project(), ...worse }),
  });
  const merging = await shardsOf(pull, 2);
  expect(pull.comments()).toEqual([]);

  const [merged, whole] = [await pull.check(merging("1", "2")), await pull.check()];
  const decisions = ({ cwd }) => readFileSync(join(cwd, ".tiergate/run/decisions.jsonl"), "utf8");
  expect([merged.code, merged.result().grounds]).toEqual([1, whole.result().grounds]);
  expect(decisions(merged)).toBe(decisions(whole));

  const refusal = async (options) => {
    expect((await pull.check(options)).code).toBe(2);
    return pull.comments();
  };
  expect(await refusal(merging("1"))).toEqual([expect.stringContaining("2/2 is missing")]);
  expect(await refusal(merging("1", "1", "2"))).toEqual([expect.stringContaining("twice")]);
  // The label changes the baseline in force, which these shards did not have.
  pull.label(APPROVE);
  expect(await refusal(merging("1", "2"))).toEqual([expect.stringContaining("differ in their baseline")]);
});

test("shards of an earlier commit are refused", async () => {
  const pull = (await team(await pinnedProject())).open({});
  const merging = await shardsOf(pull, 1);
  const same = await pull.check(merging("1"));
  expect([same.code, same.result().warnings]).toEqual([0, []]);
  pull.push({ "traces.jsonl": traces(20) });
  const { code, summary } = await pull.check(merging("1"));
  expect([code, summary]).toEqual([2, expect.stringContaining("The shards ran on the commit")]);
});

test("shards of a lighter stage cannot stand in for this one", async () => {
  const pull = (await team(await pinnedProject())).open({});
  const merging = await shardsOf(pull, 1, { stage: "push" });
  const { code, summary } = await pull.check(merging("1"));
  expect([code, summary]).toEqual([2, expect.stringContaining("The shards ran the stage push")]);
});

test.each([
  [{ shard: "5/4" }, "5/4"],
  [{ stage: "nightly" }, "no stage"],
  [{ config: "missing.yml" }, "actions/checkout"],
])("the inputs %j are an error that says why", async (inputs, cause) => {
  const { code, outputs, log } = await (await team(project())).run("push", "refs/heads/main", {}, { inputs });
  expect([code, outputs.verdict, log]).toEqual([2, "error", expect.stringContaining(cause)]);
});

test("a fall in production opens one issue, and the next night updates it", async () => {
  const { run, github } = await team(project());
  github.issues.push(...Array.from({ length: 120 }, (_, n) => ({ number: n, state: "closed", body: null })));
  const history = ".tiergate/run/history.jsonl";
  let kept: string | undefined;
  const night = async (silent) => {
    const day = jsonl(
      Array.from({ length: 100 }, (_, n) => ({ output: n < silent ? "" : `Done ${github.id()}.` })),
    );
    const prepare = (cwd) => writeFiles(cwd, { "day.jsonl": day, ...(kept && { [history]: kept }) });
    const done = await run("schedule", "refs/heads/main", {}, { inputs: { traces: "day.jsonl" }, prepare });
    expect(existsSync(join(done.cwd, history)), done.log).toBe(true);
    kept = readFileSync(join(done.cwd, history), "utf8");
    return done;
  };
  const open = () => github.issues.filter(({ user }) => user);
  for (const _ of [1, 2, 3]) expect((await night(2)).code).toBe(0);
  expect(open()).toEqual([]);

  expect((await night(50)).outputs).toMatchObject({ stage: "patrol", verdict: "block" });
  const [{ body }] = open();
  github.issues.push(
    ...Array.from({ length: 120 }, (_, n) => ({ number: 200 + n, state: "open", body: null })),
  );
  expect((await night(90)).code).toBe(1);
  expect(open()).toHaveLength(1);
  expect(open()[0].body).not.toBe(body);
});
