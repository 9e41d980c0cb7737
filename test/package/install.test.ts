import { execFile } from "node:child_process";
import { cpSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { tracesOf } from "../run/team.js";
import { DIST, ROOT } from "../support/bundle.js";
import { workspace, writeFiles } from "../support/workspace.js";

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

function sh(cwd, program, ...args) {
  const env = {
    PATH: process.env.PATH,
    HOME: workspace(),
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  return promisify(execFile)(program, args, { cwd, env });
}

/** What the repository holds for the package, away from this checkout's node_modules. */
function source() {
  const dir = workspace();
  for (const name of ["package.json", "README.md", "LICENSE", ...manifest.files]) {
    cpSync(name === "dist" ? DIST : join(ROOT, name), join(dir, name), { recursive: true });
  }
  return dir;
}

async function tarball() {
  const dir = source();
  return join(dir, (await sh(dir, "npm", "pack", "--silent")).stdout.trim());
}

async function gitUrl() {
  const dir = source();
  await sh(dir, "git", "init", "--quiet");
  await sh(dir, "git", "add", ".");
  await sh(
    dir,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "-m",
    "Release",
  );
  return `git+${pathToFileURL(dir)}`;
}

async function installed(from) {
  const dir = workspace({ "package.json": '{"type": "module"}' });
  await sh(dir, "npm", "install", "--no-audit", "--save-dev", await from());
  return dir;
}

it.each([
  ["npm pack", tarball],
  ["a git URL", gitUrl],
])("installed from %s, it sets up, pins, passes and blocks", async (_name, from) => {
  const dir = await installed(from);
  writeFiles(dir, { "good.jsonl": tracesOf(40), "bad.jsonl": tracesOf(40, (n) => ({ good: n > 11 })) });
  const tiergate = (...args) => sh(dir, join(dir, "node_modules/.bin/tiergate"), ...args);
  await tiergate("init", "--traces", "good.jsonl");
  expect(readFileSync(join(dir, "tiergate.yml"), "utf8")).toContain(
    "$schema=node_modules/tiergate/schemas/config.schema.json",
  );
  await tiergate("pin");
  await tiergate("run");
  await expect(tiergate("run", "--traces", "bad.jsonl")).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Blocked"),
  });

  const files = globSync("node_modules/**", { cwd: dir, absolute: true });
  expect(files.reduce((bytes, file) => bytes + statSync(file).size, 0)).toBeLessThan(10e6);
  expect(
    Object.keys(manifest.scripts).filter((name) => /^(pre|post)?install$|^prepare$|^build$/.test(name)),
  ).toEqual([]);
});

it("the installed library runs inside vitest, and its types need no other package", async () => {
  const dir = await installed(tarball);
  cpSync(join(ROOT, "examples/library"), dir, { recursive: true });
  symlinkSync(join(ROOT, "node_modules/vitest"), join(dir, "node_modules/vitest"));
  const { stdout } = await sh(
    dir,
    process.execPath,
    join(ROOT, "node_modules/vitest/vitest.mjs"),
    "run",
    "--reporter=json",
  );
  expect(JSON.parse(stdout)).toMatchObject({ numPassedTests: 2, numFailedTests: 0 });

  writeFiles(dir, {
    "use.ts": `import { compare, run, type Verdict } from "tiergate";
      export const verdicts: Verdict[] = [(await run({ stage: "push" })).verdict, (await compare("a", "b")).verdict];
      // @ts-expect-error: there is no such stage
      await run({ stage: "nightly" });`,
  });
  const tsc = [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    "use.ts",
    "--noEmit",
    "--strict",
    // This skips only TypeScript's own declarations. The package's are still checked.
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
  ];
  expect((await sh(dir, process.execPath, ...tsc)).stdout).toBe("");
});
