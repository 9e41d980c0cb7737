// Each kind of block has its cause, however few cases it rests on.
import { expect, it } from "vitest";
import { shop } from "../replay/setup.js";
import { jsonl } from "../support/workspace.js";
import { casesOf, liveTeam, team, tracesOf } from "./team.js";

const WRONG_ORDER = "`refund` with a wrong `order`";
const summaries = ({ json }) => json.causes.map(({ summary }) => summary);

it("a must_pass case, even one that failed when it was pinned", async () => {
  const failing = (trials) => ({ "traces.jsonl": tracesOf(40, (n) => ({ good: n !== 3 }), trials) });
  const { cli, write } = team({ files: failing(4) });
  await cli("pin");
  write({ "cases.jsonl": jsonl(casesOf(40, (n) => ({ must_pass: n === 3 }))), ...failing(1) });
  expect(summaries(await cli("run --json"))).toEqual([`1 case calls ${WRONG_ORDER}, and 1 did before`]);
});

it("a drop in one scenario, which a gain in another hides", async () => {
  const { cli, write } = team({ files: { "traces.jsonl": tracesOf(40, (n) => ({ good: n % 2 === 0 }), 4) } });
  await cli("pin");
  write({ "traces.jsonl": tracesOf(40, (n) => ({ good: n % 2 === 1 })) });
  expect(summaries(await cli("run --json"))).toEqual([
    `20 cases of \`even\` now call ${WRONG_ORDER}, and none did before`,
  ]);
});

it("a floor, with no baseline", async () => {
  const { cli } = team({
    config: { gate: { floors: { pass_rate: 0.9 } } },
    files: { "traces.jsonl": tracesOf(40, (n) => ({ good: n >= 8 })) },
  });
  expect((await cli("run --json")).json.causes).toMatchObject([
    { summary: `8 cases call ${WRONG_ORDER}`, baseline: null },
  ]);
});

it("a limit on the agent's tokens has none", async () => {
  const using = (tokens, trials) => ({
    "traces.jsonl": tracesOf(
      40,
      (n, trial) => ({ good: (n + trial + trials) % 4 > 0, usage: { tokens } }),
      trials,
    ),
  });
  const { cli, write } = team({
    config: { gate: { limits: { tokens: { max: 150 } } } },
    files: using(100, 4),
  });
  await cli("pin");
  write(using(200, 1));
  expect((await cli("run --json")).json).toMatchObject({ verdict: "block", causes: [] });
});

it("the command asks for as many trials as the rounds took", async () => {
  const { cli, agent } = await liveTeam({ count: 20 });
  agent.isGood = (n, trial) => n > 5 || (n + trial) % 2 === 0;
  const { json } = await cli("run --json");
  expect(json.trials).toBeGreaterThan(1);
  expect(json.causes[0].command).toContain(`--trials ${json.trials} --case`);
});

it("a replayed run shows where the change took effect", async () => {
  const { cli, version } = await shop({ count: 40, noise: 0.15, config: { pin: { trials: 4 } } });
  await cli("pin");
  expect((await cli("run")).causes).toEqual([]);
  const works = version.act;
  version.act = (name, order) => (name === "refund" ? "Error: no payments." : works(name, order));
  const { causes } = await cli("run");
  expect(causes.map(({ check }) => check).sort()).toEqual(["required_facts", "tool_errors", "usual_actions"]);
  expect(causes[0].diff).toEqual([
    expect.stringMatching(/^- refund returns: Done for \d+: refund-code/),
    "+ refund returns: failed: Error: no payments.",
  ]);
});
