import { expect, test } from "vitest";
import { APPROVE, BASELINE, config, OVERRIDE, pinned, pinnedProject, project, team, traces } from "./team.js";

/** A worse agent, with the baseline that would hide it. */
async function worse(failing) {
  const files = { "traces.jsonl": traces(failing) };
  return { ...files, [BASELINE]: await pinned({ ...project(), ...files }) };
}

async function repinning(options) {
  const repository = await team(await pinnedProject());
  return { ...repository, pull: repository.open(await worse(20), options) };
}

const codeOf = async (run) => (await run).code;
const NO_HISTORY = { match: /activity/, status: 404 };

test("a pull request that pins a worse agent is red, and green with the label, in the queue too", async () => {
  const { pull } = await repinning();
  const red = await pull.check();
  expect(red.code).toBe(1);
  expect(red.result().grounds.map(({ code }) => code)).toEqual(
    expect.arrayContaining(["bar_moved", "significant_drop"]),
  );
  expect(pull.comments()[0]).toContain(
    "pinned again for 20 cases, whose rejected trials go from 0 of 20 to 20 of 20",
  );
  expect(pull.comments()[0]).not.toMatch(/run `npx tiergate pin/i);
  expect(await codeOf(pull.queue())).toBe(1);

  pull.label(APPROVE);
  expect(await codeOf(pull.check())).toBe(0);
  expect(pull.comments()).toEqual([expect.stringContaining("Approved by the label")]);
  expect(await codeOf(pull.queue())).toBe(0);

  pull.unlabel(APPROVE);
  expect(await codeOf(pull.check())).toBe(1);
});

test("the comment's record carries an approval over other commits, and not over another pin", async () => {
  const { pull, github, commit } = await repinning();
  github.faults.push(NO_HISTORY);
  pull.label(APPROVE);
  await pull.check();
  commit("main", { "tiergate.yml": config({ seed: 5 }) });
  pull.push({ "README.md": "More." });
  expect(await codeOf(pull.check())).toBe(0);

  pull.push(await worse(30), "main");
  expect(await codeOf(pull.check())).toBe(1);
  expect(pull.comments()[0]).toContain("has lapsed");
  expect(await codeOf(pull.queue())).toBe(1);
  pull.label("documentation");
  expect(await codeOf(pull.check())).toBe(1);
});

test("with a read-only token, GitHub's own times decide, whatever a commit's date", async () => {
  const { pull, github } = await repinning({ fork: true, branch: "fix/a+b" });
  github.readOnly = true;
  pull.label(APPROVE);
  pull.push({ "README.md": "More." });
  expect(await codeOf(pull.check({ credentials: false }))).toBe(0);
  expect(await codeOf(pull.queue())).toBe(0);

  pull.push(await worse(30), "main");
  const lapsed = await pull.check();
  expect([lapsed.code, lapsed.summary]).toEqual([1, expect.stringContaining("has lapsed")]);

  pull.unlabel(APPROVE);
  pull.label(APPROVE.toUpperCase());
  pull.label("documentation");
  expect(await codeOf(pull.check())).toBe(0);
});

test("a label counts on the first run ever, also on a run started again with its first payload", async () => {
  const { pull } = await repinning();
  const opened = pull.event();
  pull.label(APPROVE);
  expect(await codeOf(pull.check({ payload: opened, env: { GITHUB_RUN_ATTEMPT: "2" } }))).toBe(0);
});

test("the label's own run, started again after the label is gone, is red", async () => {
  const { pull, github } = await repinning();
  pull.label(APPROVE);
  const again = { payload: pull.event(), env: { GITHUB_RUN_ATTEMPT: "2" } };
  pull.unlabel(APPROVE);
  expect(await codeOf(pull.check(again))).toBe(1);
  github.faults.push({ match: /pulls/, status: 403 });
  expect(await codeOf(pull.check(again))).toBe(2);
});

test("a label whose history cannot be read does not count, and nor does a record that a person wrote", async () => {
  const { pull, github } = await repinning();
  pull.label(APPROVE);
  await pull.check();
  github.comments[0].user = { login: "someone", type: "User" };
  github.faults.push({ match: /events/, status: 403 });
  pull.push({ "README.md": "More." });
  const { code, summary } = await pull.check();
  expect([code, summary]).toEqual([1, expect.stringContaining("does not count")]);
  expect(await codeOf(pull.queue())).toBe(1);
});

test("an approved private fork, whose pushes are hidden, gets through the queue, which says so", async () => {
  const { pull, github } = await repinning({ fork: true });
  github.faults.push(NO_HISTORY);
  pull.label(APPROVE);
  const { code, summary } = await pull.queue();
  expect([code, summary]).toEqual([0, expect.stringContaining("could not be verified")]);
});

test("an approval lapses when the pull request is aimed at another branch", async () => {
  const { pull } = await repinning();
  pull.label(APPROVE);
  expect(await codeOf(pull.check())).toBe(0);
  pull.retarget("stable");
  const { code, summary } = await pull.check();
  expect([code, summary]).toEqual([1, expect.stringContaining("has lapsed")]);
});

test("the base names the label", async () => {
  const { open } = await team(await pinnedProject());
  const pull = open({ "tiergate.yml": config({ github: { approval_label: "bug" } }) });
  pull.label("bug");
  expect(await codeOf(pull.check())).toBe(1);
});

test("an override lets one commit through, on the record, and lapses with the next", async () => {
  const pull = (await team(await pinnedProject({ github: { comment: "on_failure" } }))).open({
    "traces.jsonl": traces(20),
  });
  pull.label(OVERRIDE);
  const { code, result } = await pull.check();
  expect([code, result().overridden_by]).toEqual([0, OVERRIDE]);
  expect(pull.comments()).toEqual([expect.stringContaining(OVERRIDE)]);
  expect(await codeOf(pull.queue())).toBe(0);
  pull.push({ "traces.jsonl": traces(30) });
  expect(await codeOf(pull.check())).toBe(1);
});

test("an override does not approve changed settings", async () => {
  const { pull } = await repinning();
  pull.label(OVERRIDE);
  expect(await codeOf(pull.check())).toBe(1);
});
