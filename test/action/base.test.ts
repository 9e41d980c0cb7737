import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { serve } from "../support/server.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { TOKEN } from "./runner.js";
import {
  BASELINE,
  cases,
  config,
  gitIn,
  losing,
  pinned,
  pinnedProject,
  project,
  team,
  traces,
} from "./team.js";

const WORSE = { "traces.jsonl": traces(20) };
const repinned = async (files) => ({ ...files, [BASELINE]: await pinned({ ...project(), ...files }) });
const changesOf = async (pull, options) => (await pull.check(options)).result().bar?.changes ?? [];

const UNREADABLE = { code: 2, summary: expect.stringContaining("base commit could not be read") };
const ENCODED_TOKEN = btoa(`x-access-token:${TOKEN}`);
const withOrigin = (url) => (cwd) => gitIn(cwd)("remote", "set-url", "origin", url);

test.each([
  ["stored credentials", {}],
  ["the token alone", { credentials: false }],
  ["an origin that cannot be reached", { credentials: false, prepare: withOrigin("/nowhere") }],
])(
  "with %s, the baseline is that of the merge's first parent, not of the payload's base",
  async (_, checkout) => {
    const { open, commit } = await team(await repinned({ ...project(), ...WORSE }));
    const pull = open({ "tiergate.yml": config({ baseline: "other.jsonl" }) });
    commit("main", { [BASELINE]: await pinned(project()) });
    const { result } = await pull.check(checkout);
    expect(result().metrics[0]).toMatchObject({ candidate: 0.5, comparison: { baseline: 1 } });
  },
);

test.each([
  [1, 3],
  [2, 0],
])("at depth %i, 300 case files cost %i requests to the git server", async (depth, requests) => {
  const lines = cases(300).trim().split("\n");
  const files = Object.fromEntries(lines.map((line, n) => [`cases/${n}.jsonl`, line]));
  const { open, github } = await team({ ...project({ cases: "cases/*.jsonl" }), ...files });
  const { result } = await open({ "README.md": "a" }).check({ depth, credentials: false });
  expect([result().cases_total, result().bar]).toEqual([300, undefined]);
  expect(github.fetches.length).toBeLessThanOrEqual(requests);
  expect(github.requests.length).toBeLessThanOrEqual(3);
});

test("the token reaches no file, command line, hook or log, and no other server", async () => {
  const { open, commit, github } = await team(await pinnedProject());
  const pull = open({ "README.md": "a" });
  commit("main", { "a.md": "a" });
  const revision = pull.merged();
  commit("main", { "b.md": "b" });
  const elsewhere = [];
  const other = await serve(({ headers }, _, response) => {
    elsewhere.push(headers.authorization);
    response.writeHead(404).end();
  });
  const prepare = (cwd) => {
    withOrigin(other)(cwd);
    mkdirSync(join(cwd, ".git/hooks"));
    writeFileSync(join(cwd, ".git/hooks/reference-transaction"), "#!/bin/sh\nenv >> .git/seen", {
      mode: 0o755,
    });
  };
  const trace = join(workspace(), "commands");
  const { code, log, cwd } = await pull.check({
    revision,
    credentials: false,
    prepare,
    env: { GIT_TRACE: trace },
  });
  const files = [trace, ...globSync("**", { cwd, dot: true, absolute: true })];
  const written = [log, ...files.map((file) => readFileSync(file, "latin1"))].join();
  expect([
    code,
    written.includes("git fetch"),
    written.includes(TOKEN),
    written.includes(ENCODED_TOKEN),
  ]).toEqual([0, true, false, false]);
  expect(new Set(elsewhere)).toEqual(new Set([undefined]));
  expect(github.fetches[0].authorization).toEqual([`Basic ${ENCODED_TOKEN}`]);
  expect(gitIn(cwd)("rev-list", "--count", "HEAD")).toBe("1");
});

test("a partial clone gets the base's files with the token", async () => {
  const { open, git } = await team(await pinnedProject());
  const prepare = (cwd) => {
    losing(git("rev-parse", `main:${BASELINE}`))(cwd);
    gitIn(cwd)("config", "remote.origin.promisor", "true");
  };
  const { result, summary } = await open(await repinned(WORSE)).check({
    credentials: false,
    depth: 2,
    prepare,
  });
  expect(summary).not.toContain("could not be read");
  expect(result().metrics[0]).toMatchObject({ candidate: 0.5, comparison: { baseline: 1 } });
});

test.each([403, 404])("a base that answers %i is an error, not a first baseline", async (status) => {
  const { open, github } = await team(await pinnedProject());
  github.faults.push({ match: /^GIT/, status });
  const pull = open(await repinned(WORSE));
  const { code, outputs } = await pull.check({ credentials: false });
  expect([code, outputs.verdict]).toEqual([2, "error"]);
  expect(pull.comments()).toEqual([expect.stringContaining("base commit could not be read")]);
});

test("so is a token that is refused, a workspace without git, and a listed baseline that git lacks", async () => {
  const { open, git } = await team(await pinnedProject());
  const pull = open(await repinned(WORSE));
  const prepare = losing(git("rev-parse", `main:${BASELINE}`));
  expect(
    await pull.check({ credentials: false, inputs: { "github-token": "ghs_expired0123" } }),
  ).toMatchObject(UNREADABLE);
  expect(await pull.check({ git: false })).toMatchObject({
    code: 2,
    summary: expect.stringContaining("have git 2.31"),
  });
  expect(await pull.check({ depth: 2, prepare })).toMatchObject(UNREADABLE);
});

test("no baseline on either side is an error that says so", async () => {
  const { result } = await (await team(project())).open({}).check({ credentials: false });
  expect(result().grounds[0]).toMatchObject({ verdict: "error", code: "no_baseline" });
});

test.each([
  ["baseline", project()],
  ["config and baseline", { "README.md": "" }],
])("the first %s needs no approval, and the comment says what it is worth", async (_, before) => {
  const { code, summary } = await (await team(before)).open(await pinnedProject()).check();
  expect([code, summary]).toEqual([0, expect.stringContaining("compared with itself")]);
});

test("another way to run the agent, and new cases pinned as failing, are told and need no approval", async () => {
  const pull = (await team(await pinnedProject())).open({
    ...(await repinned({
      "cases.jsonl": cases(42),
      "traces.jsonl": traces(0, 42).replace(/Order 4[01] is refunded/g, "No"),
    })),
    "tiergate.yml": config({ agent: { traces: "trace*.jsonl", concurrency: 1 } }),
  });
  const { code, result } = await pull.check();
  expect([code, ...result().warnings]).toEqual([
    0,
    'This pull request changes how the agent is run: `agent.traces` loses `["traces.jsonl"]` and gains `["trace*.jsonl"]`.',
    "This pull request pins 2 new cases that fail every trial, and so cannot show a drop: `c40` and `c41`.",
  ]);
});

test("adding cases, and pinning only those, needs no approval", async () => {
  const { open } = await team(await pinnedProject());
  const { code, result } = await open(
    await repinned({ "cases.jsonl": cases(45), "traces.jsonl": traces(0, 45) }),
  ).check();
  expect(code).toBe(0);
  expect(result().metrics[0].cases).toBe(45);
});

test("a deleted baseline is a change, and so are lines taken out of it", async () => {
  const files = await pinnedProject();
  const pull = (await team(files)).open({ [BASELINE]: null });
  expect(await changesOf(pull)).toEqual([expect.stringContaining("is removed")]);
  pull.push({ [BASELINE]: files[BASELINE].replace(/^.*"c7".*\n/m, "") });
  expect(await changesOf(pull)).toEqual(["The baseline no longer holds 1 case: `c7`."]);
});

test("the files that the config names are part of the gate's settings, whatever their line ends", async () => {
  const more = {
    verify: { command: "sh 'tools/my verify.sh'", labels: "labels/*.jsonl" },
    github: { protected_paths: "lib/**" },
    stages: { pr: { max_tier: "L1" } },
  };
  const files = {
    "tools/my verify.sh": "exit 0\n",
    "labels/a.jsonl": "",
    "lib/a.sh": "a\n",
    "lib/b.sh": "b\n",
  };
  const { open } = await team({ ...project(more), ...files });
  const pull = open({
    "tools/my verify.sh": "true\n",
    "labels/b.jsonl": "",
    "lib/a.sh": "changed\n",
    "tiergate.calibration.json": "{}",
    ".tiergate/cache/forged": "{}",
  });
  const changes = await changesOf(pull, { prepare: (cwd) => writeFiles(cwd, { "lib/b.sh": "b\r\n" }) });
  expect(changes.map((sentence) => /`(.*?)`/.exec(sentence)[1]).sort()).toEqual([
    ".tiergate/cache/forged",
    "labels/b.jsonl",
    "lib/a.sh",
    "tiergate.calibration.json",
    "tools/my verify.sh",
  ]);
});

test.each([{}, { credentials: false }])("a folder stands for the files in it (%j)", async (checkout) => {
  const more = { verify: { labels: "labels (new)" }, github: { protected_paths: "lib/" } };
  const kept = { "labels (new)/a.jsonl": "", "lib/a.sh": "a\n", "lib/deep/b.sh": "b\n" };
  const pull = (await team({ ...project(more), ...kept })).open({
    "labels (new)/b.jsonl": "",
    "labels (new)/README.md": "",
    "lib/deep/b.sh": null,
  });
  expect(await changesOf(pull, checkout)).toEqual([
    "The protected file `lib/deep/b.sh` is removed, or no longer used.",
    "The labels file `labels (new)/README.md` is added.",
    "The labels file `labels (new)/b.jsonl` is added.",
  ]);
});

test("what the job builds or installs is no change, but what it does to a committed file is", async () => {
  const more = { verify: { command: ".venv/bin/python verify.py" }, github: { protected_paths: "lib" } };
  const pull = (await team({ ...project(more), "verify.py": "", "lib/a.py": "" })).open({});
  const built = { ".venv/bin/python": "", "lib/__pycache__/a.pyc": "", "verify.py": "pass" };
  expect(await changesOf(pull, { prepare: (cwd) => writeFiles(cwd, built) })).toEqual([
    "The verifier file `verify.py` is edited.",
  ]);
});

test("a link that leads the cache to committed files is a change", async () => {
  const { open, origin } = await team({ ...(await pinnedProject()), "notes/cache/reply": "{}" });
  symlinkSync("notes", join(origin, ".tiergate"));
  expect(await changesOf(open({}))).toEqual([
    expect.stringContaining("`.tiergate` is committed to the judge's cache"),
  ]);
});

test("the base's cases are read through a linked folder", async () => {
  const files = { ...(await pinnedProject()), "real/cases.jsonl": cases() };
  const { open, origin, commit } = await team(files);
  symlinkSync("real", join(origin, "linked"));
  commit("main", { "tiergate.yml": config({ cases: "linked/cases.jsonl" }) });
  expect(await changesOf(open({ "real/cases.jsonl": cases(39), "traces.jsonl": traces(0, 39) }))).toEqual([
    expect.stringContaining("c39"),
  ]);
});

test("a looser schema in the file of tools is a change", async () => {
  const tools = (required) => ({
    "tools.json": JSON.stringify([{ name: "refund", parameters: { required } }]),
  });
  const { open } = await team(await pinnedProject({ tools: "tools.json" }, tools(["order"])));
  expect(await changesOf(open(tools([])))).toEqual([expect.stringContaining("the tool `refund`")]);
});

test("a quarantine of the cases that the pull request breaks is a change", async () => {
  const quarantine = { reason: "flaky", until: "2999-01-01" };
  const shielded = cases(40, (n) => (n < 20 ? { quarantine } : {}));
  const pull = (await team(await pinnedProject())).open({ ...WORSE, "cases.jsonl": shielded });
  expect((await pull.check()).code).toBe(1);
  expect(pull.comments()).toEqual([expect.stringContaining("is quarantined until 2999-01-01")]);
});

describe("a config at a new path", () => {
  const step = (path) => `jobs: { gate: { steps: [{ uses: o/tiergate@v1, with: { config: ${path} } }] } }`;
  const fresh = async () => ({
    "new.yml": config({ baseline: "new.jsonl" }),
    "new.jsonl": await pinned({ ...project(), ...WORSE }),
    ...WORSE,
  });
  const inputs = { config: "new.yml" };

  test.each([
    ["the old one is deleted", { "tiergate.yml": null }],
    ["the workflow no longer names the old one", { ".github/workflows/gate.yml": step("new.yml") }],
    ["it uses the old one's baseline", { "new.yml": config({ gate: { min_drop: 1 } }) }],
  ])("takes over the settings if %s", async (_, more) => {
    const { open } = await team({
      ...(await pinnedProject()),
      ".github/workflows/gate.yml": step("tiergate.yml"),
    });
    const changes = await changesOf(open({ ...(await fresh()), ...more }), { inputs });
    expect(changes).toContain("The config moves from `tiergate.yml` to `new.yml`.");
  });

  test("is otherwise another agent's first", async () => {
    const { open } = await team(await pinnedProject());
    expect(await changesOf(open(await fresh()), { inputs })).toEqual([]);
  });
});

test("a broken config on the base can be fixed, with approval", async () => {
  const { open } = await team({ ...(await pinnedProject()), "tiergate.yml": "cases: [" });
  expect(await changesOf(open({ "tiergate.yml": config() }))).toEqual([
    expect.stringContaining("cannot be read"),
  ]);
});
