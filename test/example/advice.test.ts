// Every command that a report advises is pasted into a shell, in a project that has the README's install.
import { exec } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../examples/weather/stand-in.js";
import { DIST, ROOT } from "../support/bundle.js";
import { copyExample } from "../support/example.js";
import { workspace } from "../support/workspace.js";

/** The files that npm writes. test/package/install.test.ts has npm itself do it, which is far slower. */
function project(env = {}) {
  const dir = workspace({ "package.json": '{"type": "module"}' });
  const installed = join(dir, "node_modules/tiergate");
  for (const name of ["package.json", "assets", "rubrics", "dist"])
    cpSync(name === "dist" ? DIST : join(ROOT, name), join(installed, name), { recursive: true });
  mkdirSync(join(dir, "node_modules/.bin"));
  symlinkSync(join(installed, "dist/cli.js"), join(dir, "node_modules/.bin/tiergate"));
  const PATH = process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":");
  const offline = { npm_config_offline: "true", npm_config_update_notifier: "false" };
  const options = { cwd: dir, env: { PATH, HOME: workspace(), USER: "ann", ...offline, ...env } };
  const paste = async (command) => {
    // `review` serves its page until it is stopped, so it writes a sheet here.
    const child = exec(command.includes(" review ") ? `${command} --export sheet.csv` : command, options);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const [code] = await once(child, "close");
    return { code, output };
  };
  return { dir, paste, read: (file) => readFileSync(join(dir, file), "utf8") };
}

function advised(...reports) {
  const found = reports
    .join("\n")
    .matchAll(/`([^`\n]*tiergate [a-z][^`\n]*)`|^ *([^\s`]* ?tiergate [a-z].*)$/gm);
  return [...new Set([...found].map(([, inline, block]) => inline ?? block))];
}

/** What each kind of advised command must do. Those that change the baseline come last. */
const KINDS = [
  [/ run .*--case /, 1, /\d+ of \d+ cases? failed|scored lower/],
  [/ run .*--seed /, 1, /Blocked/],
  [/ review /, 0, /Wrote \d+ traces/],
  [/ doctor/, 0, /In order/],
  [/ pin .*--rescore/, 0, /Evaluated the pinned conversations again/],
  [/ pin(?! .*--rescore)/, 0, /Pinned \d+ cases?/],
];

/** The several commands of one kind differ only in their cases, so the first stands for them. */
async function follow(commands, paste) {
  const isKnown = (command) =>
    command.startsWith("npx tiergate ") && KINDS.some(([kind]) => kind.test(command));
  expect(commands.filter((command) => !isKnown(command))).toEqual([]);
  const shapes = new Map(
    commands.toReversed().map((command) => [command.replace(/--case .*/, "--case"), command]),
  );
  for (const [kind, code, said] of KINDS)
    for (const command of [...shapes.values()].filter((each) => kind.test(each)))
      expect(await paste(command), command).toEqual({ code, output: expect.stringMatching(said) });
}

test("the advice on the demo's blocked version works, with spaces in its paths", async () => {
  const standIn = await startStandIn();
  onTestFinished(standIn.close);
  const { dir, paste, read } = project({ OPENAI_BASE_URL: standIn.url, OPENAI_API_KEY: "none" });
  copyExample(join(dir, "my agent"));
  const config = "my agent/tiergate.v2.yml";
  writeFileSync(join(dir, config), `${read(config)}pin: { trials: 2 }\n`);
  const { code, output } = await paste(`npx tiergate run --config '${config}' --out 'my run' --verbose`);
  expect(code, output).toBe(1);
  const commands = advised(output, read("my run/comment.md"));
  expect(commands.length).toBeGreaterThan(3);
  await follow(commands, paste);
}, 180_000);

test("the advice to a project with no baseline leads to a verdict", async () => {
  const { dir, paste, read } = project();
  cpSync(join(ROOT, "examples/library"), join(dir, "my agent"), { recursive: true });
  rmSync(join(dir, "my agent/tiergate.baseline.jsonl"), { force: true });
  const run = "npx tiergate run --config 'my agent/tiergate.yml' --baseline 'my base.jsonl' --stage push";
  const { code, output } = await paste(run);
  expect(code, output).toBe(2);
  await follow(advised(output), paste);
  expect(read("my base.jsonl")).toContain('"case_id"');
  expect((await paste(run)).code).toBe(0);
}, 60_000);
