import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { marked } from "marked";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { generatedFiles } from "../../scripts/generated.js";
import { parseCases } from "../../src/cases/read.js";
import { parseConfig } from "../../src/config/load.js";
import { BUNDLED_RUBRICS, parseRubric } from "../../src/config/rubric.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = globSync(["README.md", "docs/**/*.md", "examples/*/README.md"], { cwd: ROOT });

function tokensOf(page, type) {
  const found = [];
  void marked.walkTokens(
    marked.lexer(read(page)),
    (token) => void (token.type === type && found.push({ ...token, page })),
  );
  return found;
}
const everywhere = (type) => PAGES.flatMap((page) => tokensOf(page, type));
const blocks = everywhere("code");
const yamlBlocks = blocks.filter(({ lang }) => lang === "yaml");

const validatorOf = (name) =>
  new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(read(`schemas/${name}.schema.json`)));

it.each(Object.entries(generatedFiles()))("%s is as `npm run generate` writes it", (path, text) => {
  expect(read(path)).toBe(text);
});

it("every config in the docs is valid, to Tiergate and to an editor", () => {
  const configs = yamlBlocks.filter(({ text }) => text.startsWith("# tiergate.yml"));
  expect(configs.length).toBeGreaterThan(20);
  const fits = validatorOf("config");
  for (const { page, text } of configs) {
    const whole = { cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, ...parse(text) };
    parseConfig(stringify(whole), page);
    expect(fits(whole) || fits.errors, text).toBe(true);
  }
  expect(fits({ cases: "c", agent: { traces: "t" }, gate: { alhpa: 1 } })).toBe(false);
});

it("every key of the config is on its page, or on a page that its row links to", () => {
  const keysIn = (schema) =>
    typeof schema === "object" && schema !== null
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)]
      : [];
  const keys = new Set(keysIn(JSON.parse(read("schemas/config.schema.json"))));
  expect(keys).toContain("max_p95_rise");
  const linked = tokensOf("docs/config.md", "link").map(({ href }) => href.split("#")[0] || "config.md");
  const pages = [...new Set(linked)].map((name) => `docs/${name}`);
  const written = [...everywhere("codespan"), ...blocks].filter(({ page }) => pages.includes(page));
  const names = new Set(written.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  expect([...keys].filter((key) => !names.has(key))).toEqual([]);
});

it("every rubric in the docs is valid, and the bundled ones fit the editors' schema", async () => {
  const rubrics = yamlBlocks.filter(
    ({ text }) => /^(extends|dimensions):/m.test(text) && /^version:/m.test(text),
  );
  expect(rubrics.length).toBeGreaterThan(0);
  for (const { page, text } of rubrics) await parseRubric(text, page);
  const fits = validatorOf("rubric");
  for (const text of [
    ...rubrics.map((each) => each.text),
    ...BUNDLED_RUBRICS.map((name) => read(`rubrics/${name}.yml`)),
  ]) {
    expect(fits(parse(text)) || fits.errors, text).toBe(true);
  }
});

it("every case in the docs is valid", async () => {
  const lists = yamlBlocks.filter(({ text }) => /^- id:/m.test(text));
  expect(lists.length).toBeGreaterThan(2);
  for (const { text } of lists) expect(await parseCases(text, "cases.yaml")).not.toHaveLength(0);

  const cases = blocks.filter(
    ({ lang, text }) => /^json/.test(lang ?? "") && /^\{\s*"id":.*"expect"/s.test(text),
  );
  expect(cases.length).toBeGreaterThan(0);
  for (const { text } of cases) expect(await parseCases(text, "cases.json")).not.toHaveLength(0);
});

const helps = new Map();
async function helpOf(command) {
  if (!helps.has(command))
    helps.set(command, await tiergate([...(command ? [command] : []), "--help"], { cwd: ROOT }));
  const { code, stdout } = helps.get(command);
  return code === 0 && stdout.includes(`Usage: tiergate ${command ?? ""}`) ? stdout : "";
}
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

it("every command in the docs exists, with its flags", async () => {
  const lines = [...blocks.filter(({ lang }) => lang === "sh"), ...everywhere("codespan")].flatMap(
    ({ page, text }) =>
      [
        ...text
          .replaceAll("\\\n", " ")
          .matchAll(/(?:^|npx |dist\/)(?:tiergate|cli\.js) ([a-z]+)([^|;&#\n]*)/gm),
      ].map(([, command, rest]) => ({ page, command, rest })),
  );
  expect(lines.length).toBeGreaterThan(50);
  for (const { page, command, rest } of lines) {
    expect(flagsIn(await helpOf(command)), `${page}: tiergate ${command}${rest}`).toEqual(
      expect.arrayContaining(["--json", ...flagsIn(rest)]),
    );
  }
});

it("every command is on the page of the command line", async () => {
  const commands = [...(await helpOf()).matchAll(/^ {2}([a-z]+) \[/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== "help");
  expect(commands).toContain("promote");
  expect(commands.filter((name) => !read("docs/cli.md").includes(`\`${name}\``))).toEqual([]);
});

it("the README leads to every page of the manual", () => {
  const linked = tokensOf("README.md", "link").map(({ href }) => href.split("#")[0]);
  expect(PAGES.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

it("every link leads to a file, and to a heading in it", () => {
  const slug = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w\s-]/g, "")
      .replace(/\s/g, "-");
  const links = [...everywhere("link"), ...everywhere("image"), ...tokensOf("CHANGELOG.md", "link")];
  const broken = links.filter(({ page, href }) => {
    if (/^\w+:/.test(href)) return false;
    const [path, anchor] = href.split("#");
    const target = path === "" ? page : join(dirname(page), path);
    return (
      !existsSync(join(ROOT, target)) || (anchor && !tokensOf(target, "heading").map(slug).includes(anchor))
    );
  });
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});
