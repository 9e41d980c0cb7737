import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { tracesOf } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { workspace } from "../support/workspace.js";

async function written(files, flags = [], env = {}) {
  const cwd = workspace({ ".git/HEAD": "", ...files });
  const { json } = await tiergate(["init", "--json", ...flags], { cwd, env });
  return { text: readFileSync(join(cwd, ".github/workflows/tiergate.yml"), "utf8"), next: json.next.join() };
}

/** In each job, the steps between the checkout and the gate, and the gate's own. */
function jobsIn(text) {
  const jobs = Object.values(parse(text).jobs).map(({ steps }) => {
    const at = steps.findIndex(({ uses }) => /tiergate@/.test(uses));
    return { before: steps.slice(1, at), gate: steps[at] };
  });
  expect(jobs).toHaveLength(3);
  return jobs;
}

it("every job installs the agent, and gives only the gate its keys", async () => {
  const files = {
    "agent.py": "",
    "requirements.txt": "",
    ".env": "export SHOP_API_KEY=abc\nGITHUB_TOKEN=abc\nPORT=1",
    "package.json": JSON.stringify({ devDependencies: { tiergate: "github:acme/tiergate" } }),
  };
  const { text, next } = await written(files, [], { GROQ_API_KEY: "abc", EDITOR_API_KEY: "abc" });
  const keys = ["OPENAI", "ANTHROPIC", "GEMINI", "GROQ", "SHOP"].map((name) => `${name}_API_KEY`);
  for (const { before, gate } of jobsIn(text)) {
    expect(before).toEqual([{ run: "pip install -r requirements.txt" }]);
    expect(gate.uses).toBe("acme/tiergate@v1");
    expect(gate.env).toEqual(Object.fromEntries(keys.map((key) => [key, `\${{ secrets.${key} }}`])));
  }
  expect(text + next).not.toMatch(/OWNER|abc/);
});

it("a module in a subfolder is installed there", async () => {
  const files = { "bot/agent.mjs": "export default () => 1;", "bot/package-lock.json": "{}" };
  for (const { before, gate } of jobsIn((await written(files, ["--config", "bot/tiergate.yml"])).text)) {
    expect(before).toEqual([{ run: "npm ci", "working-directory": "bot" }]);
    expect(gate.with.config).toBe("bot/tiergate.yml");
  }
});

it("with recorded traces, every job shows the step that records them, which has the keys", async () => {
  const { text, next } = await written({ "logs/a.jsonl": tracesOf(2) }, ["--traces", "logs/*.jsonl"]);
  expect(text).toContain('write its traces to "logs/*.jsonl"');
  expect(next).toContain("the step that records traces");
  for (const { before, gate } of jobsIn(text.replace(/^( {6})# (?=- name| {2})/gm, "$1"))) {
    expect(before).toMatchObject([
      { run: "./record-traces.sh", env: { OPENAI_API_KEY: expect.any(String) } },
    ]);
    expect(gate.env).toBeUndefined();
  }
});
