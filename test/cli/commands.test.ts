import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { programOf } from "../../src/cli/program.js";
import { pin } from "../../src/index.js";
import { inertProse } from "../../src/report/markdown.js";
import { wrap } from "../../src/report/terminal.js";
import { commandsFor, listFlag } from "../../src/text/commands.js";
import { team, tracesOf } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

describe("the words that start Tiergate", () => {
  const SCRIPT = "node_modules/tiergate/dist/cli.js";
  function machine() {
    const dir = workspace({
      [`app/${SCRIPT}`]: "",
      "app/agent/x": "",
      [`lib/${SCRIPT}`]: "",
      "my clone/dist/cli.js": "",
    });
    const link = (from, to) => {
      mkdirSync(dirname(join(dir, from)), { recursive: true });
      symlinkSync(join(dir, to), join(dir, from));
    };
    link("bin/tiergate", `lib/${SCRIPT}`);
    link("app/node_modules/.bin/tiergate", `app/${SCRIPT}`);
    const PATH = [join(dir, "app/node_modules/.bin"), join(dir, "bin")].join(":");
    return (script, cwd) => programOf(join(dir, script), join(dir, cwd), { PATH });
  }

  it.each([
    ["npx, or a script of npm", "app/node_modules/.bin/tiergate", "app", ["npx", "tiergate"]],
    ["npx in a folder of the project", "app/node_modules/.bin/tiergate", "app/agent", ["npx", "tiergate"]],
    ["a global install", "bin/tiergate", "app", ["tiergate"]],
    ["a clone", "my clone/dist/cli.js", ".", ["node", "my clone/dist/cli.js"]],
    ["another project's install", `app/${SCRIPT}`, ".", ["node", `app/${SCRIPT}`]],
  ])("after %s", (_, script, cwd, words) => {
    expect(machine()(script, cwd)).toEqual(words);
  });
});

it.each(["my file", "it's", "two  spaces", "a`b", "$HOME", "*.jsonl", "-x", "退款 1"])(
  "%j reaches a shell as it is, from a comment and from a narrow terminal",
  (word) => {
    const command = commandsFor({ program: ["printf", "%s|"], config: "a b.yml" }).pin(
      ...listFlag("--case", [word]),
    );
    const sentence = `Then run \`${command}\`.`;
    for (const shown of [inertProse(sentence), wrap(sentence, 20).join("\n")]) {
      const printed = execFileSync("sh", ["-c", /`(.*)`/.exec(shown)[1]]).toString();
      expect(printed).toBe(`pin|--config|a b.yml|--case${word === "-x" ? "=" : "|"}${word}|`);
    }
  },
);

it("a run's commands have its config, its baseline and its folder, also when it is rendered again", async () => {
  const unverified = { "traces.jsonl": tracesOf(20, () => ({ outcome: undefined }), 4) };
  const { dir, write, read } = team({ count: 20, files: unverified });
  renameSync(join(dir, "tiergate.yml"), join(dir, "my gate.yml"));
  const named = ["--config", "my gate.yml", "--baseline", "my base.jsonl"];
  await tiergate(["pin", ...named], { cwd: dir });
  write({ "traces.jsonl": tracesOf(20, (n) => ({ good: n >= 8, outcome: undefined })) });
  await tiergate(["run", ...named, "--out", "my run"], { cwd: dir });
  await tiergate(["report", "my run"], { cwd: dir });
  const comment = read("my run/comment.md");
  const own = "--config 'my gate.yml' --baseline 'my base.jsonl'";
  expect(comment).toContain(`tiergate run ${own} --out 'my run' --stage pr --case case-00`);
  expect(comment).toContain(`tiergate pin ${own} --case case-00`);
  expect(comment).toContain("tiergate review 'my run' --config 'my gate.yml'");
});

it("an error's command has the config, in the terminal, the JSON and the library", async () => {
  const { dir } = team({ count: 2 });
  renameSync(join(dir, "tiergate.yml"), join(dir, "my gate.yml"));
  const advice = "tiergate pin --config 'my gate.yml'` first";
  const { stderr, json } = await tiergate(["pin", "--new-cases", "--config", "my gate.yml", "--json"], {
    cwd: dir,
  });
  for (const text of [stderr, json.reasons[0]]) expect(text).toContain(`\`${advice}`);
  await expect(pin({ cwd: dir, config: "my gate.yml", add: "cases" })).rejects.toThrow(`\`npx ${advice}`);
});

it("--trials on recorded traces gets a warning, and is in no advice", async () => {
  const { cli } = team({ count: 20 });
  for (const line of ["pin", "run", "run --stage patrol"]) {
    const { code, json } = await cli(`${line} --trials 8 --json`);
    expect([code, json.warnings[0]]).toEqual([0, expect.stringContaining("every trace in the files counts")]);
    expect(JSON.stringify(json)).not.toContain("--trials 8");
  }
});

it("a merged run says so, and adds up the notes of its shards", async () => {
  const { cli, write, read } = team({ count: 20 });
  await cli("pin");
  write({
    "traces.jsonl": tracesOf(20, () => ({
      messages: [{ role: "assistant", content: [{ type: "hologram" }, { type: "text", text: "Done." }] }],
    })),
  });
  const whole = (await cli("run --json")).json;
  for (const n of [1, 2, 3]) await cli(`run --shard ${n}/3 --out shards/${n}`);
  expect(JSON.parse(read("shards/1/result.json")).grounds[0].next).toContain("`tiergate merge shards`");
  const merged = (await cli("merge shards --json")).json;
  const counts = ({ warnings }) => warnings.flatMap((text) => /^\d+ traces? ha/.exec(text) ?? []);
  expect(counts(whole)).toContain("20 traces ha");
  expect(counts(merged)).toEqual(counts(whole));
  expect(read(".tiergate/run/comment.md")).toContain("merged from 3 shards");
});
