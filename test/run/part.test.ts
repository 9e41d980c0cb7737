import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../../src/index.js";
import { readFailedCases } from "../../src/store/failed-cases.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { casesOf, idOf, liveTeam, team, traceOf, tracesOf } from "./team.js";

const RUN = ".tiergate/run";
const casesRun = (lines, out = RUN) => [
  ...new Set(lines(`${out}/decisions.jsonl`).map(({ case_id }) => case_id)),
];

/** A pinned team, whose cases 1 to 3 have since broken. */
async function broken() {
  const made = team({ count: 10 });
  await made.cli("pin");
  made.write({ "traces.jsonl": tracesOf(10, (n) => ({ good: n === 0 || n > 3 })) });
  return made;
}

/** The arguments that a shell makes of a command. */
function wordsOf(command) {
  return execFileSync("sh", ["-c", `tiergate() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
}

it("a part prints its conversations, with the faulty step marked", async () => {
  const { cli } = await broken();
  const { stdout } = await cli("run --case case-01 case-00");
  expect(stdout).toContain(
    [
      "✗ case-01 failed",
      "    1 user   Refund order 1.",
      '✗   2 agent  calls refund({"order":999})',
      "             ^ wrong `order`",
      "             → refunded",
      "    3 agent  Order 1 has been refunded in full.",
    ].join("\n"),
  );
  expect(stdout).toContain("Order 0 has been refunded in full.");
  expect(stdout).toContain("1 of 2 cases failed.");
  expect(stdout).not.toContain("case-02");
});

it("a part in which nothing fails is no pass, anywhere", async () => {
  const { cli, read, dir } = await broken();
  const { code, json } = await cli("run --case case-00 --json");
  expect([code, json.verdict, json.exit_code, json.part]).toEqual([
    1,
    "inconclusive",
    1,
    { cases: 1, of: 10 },
  ]);
  expect(json.changes).toEqual([]);
  expect(read(`${RUN}/junit.xml`)).toMatch(/<(failure|error)/);
  expect(read(`${RUN}/comment.md`)).toContain("a run of only some cases never counts as a pass");
  expect(existsSync(join(dir, RUN, "history.jsonl"))).toBe(false);
  expect((await cli(`merge ${RUN} --out merged`)).stderr).toContain("There is no shard");
});

it("a part runs the agent once on each chosen case, and on no other", async () => {
  const { cli, agent } = await liveTeam({ count: 10 });
  agent.isGood = () => false;
  await cli("run --scenario odd --case case-00");
  expect(agent.runs.map(([n]) => n).sort()).toEqual([0, 1, 3, 5, 7, 9]);
});

it("--failed means the last whole run's failures, after other parts and errors too", async () => {
  const { cli, lines, write } = await broken();
  await cli("run");
  await cli("run --case case-00");
  expect((await cli("run --case case-0")).code).toBe(2);
  write({ "traces.jsonl": tracesOf(10) });
  for (const _ of [1, 2]) {
    await cli("run --failed");
    expect(casesRun(lines)).toEqual(["case-01", "case-02", "case-03"]);
  }
  await cli("run --failed --scenario odd");
  expect(casesRun(lines)).toEqual(["case-01", "case-03"]);
  await cli("run");
  expect((await cli("run --failed")).stderr).toContain("No case failed in the last run");
});

it("--failed reads a stored list, and the folder of the first release", async () => {
  const formats = join(ROOT, "test/fixtures/formats");
  expect(await readFailedCases(join(formats, "failed-1"))).toEqual(["case-01", "case-03"]);
  expect(await readFailedCases(join(formats, "project-1/run"))).toEqual(["case-00"]);
  expect(await readFailedCases(workspace())).toBeUndefined();
});

it.each([
  ["--case cas-01", 'Did you mean "case-01"?'],
  ["--case case-01,case-02", "Put spaces between the names"],
  ["--scenario evn", 'Did you mean "even"?'],
  ["--failed", "--failed needs an earlier run"],
  ["--case case-01 --shard 1/2", "A shard has its own cases"],
  ["--case case-01 --stage patrol", "Patrol samples production"],
])("run %s is refused", async (flags, message) => {
  const { code, stderr } = await team({ count: 10 }).cli(`run ${flags}`);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

it("a chosen case that has no trace is an error", async () => {
  const { cli, write } = await broken();
  write({ "traces.jsonl": tracesOf(5) });
  const { code, stdout } = await cli("run --case case-00 case-09");
  expect(code).toBe(2);
  expect(stdout).toContain("case-09");
});

it("a cause's command, pasted into a shell, runs just its cases on the same traces", async () => {
  const ids = ["-v", "it's $HOME", "a b; echo *", "--json", "ünï", "x`y`", '"q"', "7"];
  const renamed = (n) => ids[n] ?? idOf(n);
  const traces = (each, trials) =>
    jsonl(
      Array.from({ length: 20 * trials }, (_, at) => ({
        ...traceOf(at % 20, each(at % 20)),
        case_id: renamed(at % 20),
        trial: Math.floor(at / 20),
      })),
    );
  const cwd = workspace({
    "my gate/gate.yml": "cases: cases.jsonl\nagent: { traces: traces.jsonl }\n",
    "my gate/cases.jsonl": jsonl(casesOf(20, (n) => ({ id: renamed(n) }))),
    "my gate/traces.jsonl": traces(() => ({}), 4),
    "new traces.jsonl": traces((n) => ({ good: n >= ids.length }), 1),
  });
  const files = ["--config", "my gate/gate.yml", "--baseline", "pinned.jsonl"];
  await tiergate(["pin", ...files], { cwd });
  const asked = ["run", ...files, "--stage", "push", "--seed", "9", "--traces", "new *.jsonl", "--json"];
  const [cause] = (await tiergate(asked, { cwd })).json.causes;
  const { json } = await tiergate([...wordsOf(cause.command), "--json"], { cwd });
  expect(json.changes.map(({ id }) => id)).toEqual(ids);
  expect([json.stage, json.provenance.seed, json.counts.reject, json.part.cases]).toEqual(["push", 9, 8, 8]);
});

it("the library runs a part, and gives its conversations", async () => {
  const { dir: cwd } = await broken();
  const { verdict, transcripts } = await run({ cwd, cases: ["case-00"], scenarios: "odd" });
  expect(verdict).toBe("inconclusive");
  expect(transcripts.map(({ case_id }) => case_id).sort()).toEqual([0, 1, 3, 5, 7, 9].map(idOf));
  await expect(run({ cwd, cases: [] })).rejects.toThrow("`cases` is empty");
});
