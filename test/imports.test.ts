import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { ROOT } from "./support/bundle.js";

/** From the entry points inward. A folder may import only from those after it, types too. */
const ORDER = `bundle action cli index shell commands run report agent tiers cases traces config store llm
  planted gate cascade stats io text domain`.split(/\s+/);
const PURE = ["report", "planted", "gate", "cascade", "stats", "text", "domain"];

const SRC = join(ROOT, "src");
const folderOf = (name) => name.split(/[/\\.]/)[0];

const sources = globSync("**/*.ts", { cwd: SRC }).map((name) => {
  const text = readFileSync(join(SRC, name), "utf8");
  const statements = text.matchAll(/^(?:import|export) [^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm);
  const imports = [...statements].map(([, fixed, lazy]) => fixed ?? lazy);
  const files = imports
    .filter((path) => path.startsWith("."))
    .map((path) => relative(SRC, join(SRC, dirname(name), path)).replace(/\.js$/, ".ts"));
  return { name, folder: folderOf(name), text, imports, files };
});
const names = (found) => found.map(({ name }) => name);

it("every folder has a place in the order", () => {
  expect([...new Set(sources.map(({ folder }) => folder))].sort()).toEqual(ORDER.toSorted());
});

it("imports point inward", () => {
  const outward = sources.flatMap(({ name, folder, files }) =>
    files
      .filter((file) => ORDER.indexOf(folderOf(file)) < ORDER.indexOf(folder))
      .map((file) => `${name} imports ${file}`),
  );
  expect(outward).toEqual([]);
});

it("only the shells import the reports, so nothing below them can read a sentence back", () => {
  const importers = sources.filter(({ files }) => files.some((file) => folderOf(file) === "report"));
  const allowed = ["action", "cli", "index", "shell", "report"];
  expect(names(importers.filter(({ folder }) => !allowed.includes(folder)))).toEqual([]);
});

it("no command is written by hand, since only a shell knows how Tiergate was started", () => {
  const code = ({ text }) => text.replace(/^\s*(\/\/|\/?\*).*$/gm, "");
  const written =
    /`tiergate (init|doctor|pin|run|merge|report|compare|review|promote|agree|calibrate|health)/;
  expect(names(sources.filter((each) => written.test(code(each))))).toEqual([]);
});

it("no files import each other in a circle", () => {
  // A file that imports none of those left is in no circle. Taking such files away must leave nothing.
  let left = sources;
  for (let before = 0; left.length !== before; ) {
    before = left.length;
    const known = new Set(names(left));
    left = left.filter(({ files }) => files.some((file) => known.has(file)));
    const imported = new Set(left.flatMap(({ files }) => files));
    left = left.filter(({ name }) => imported.has(name));
  }
  expect(names(left)).toEqual([]);
});

it("the domain imports nothing but zod from outside itself", () => {
  const domain = sources.filter(({ folder }) => folder === "domain");
  expect(
    names(domain.filter(({ imports }) => imports.some((path) => !path.startsWith("./") && path !== "zod"))),
  ).toEqual([]);
});

it("no type's name is exported twice", () => {
  const types = sources.flatMap(({ text }) =>
    [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(types.filter((name, at) => types.indexOf(name) !== at)).toEqual([]);
});

it.each([
  ["@actions/", "action"],
  ["openai", "llm"],
])("%s is imported only in %s", (library, folder) => {
  const importers = sources.filter(({ imports }) => imports.some((name) => name.startsWith(library)));
  expect([...new Set(importers.map((each) => each.folder))]).toEqual([folder]);
});

it("the pure folders touch no file, network, clock or environment", () => {
  const isImpure = ({ text, imports, files }) =>
    /\bprocess\.|Date\.now|new Date\(\)|Math\.random|\bfetch\(/.test(text) ||
    imports.some((name) => name.startsWith("node:") && !["node:crypto", "node:path"].includes(name)) ||
    files.some((file) => !PURE.includes(folderOf(file)));
  expect(names(sources.filter((each) => PURE.includes(each.folder) && isImpure(each)))).toEqual([]);
});
