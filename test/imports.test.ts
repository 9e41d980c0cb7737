import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { ROOT } from "./support/bundle.js";

/** From the shells inward. A folder may import values from its own row and from later rows. */
const LAYERS = [
  ["bundle"],
  ["action", "cli", "index"],
  ["onboarding", "bar"],
  ["run", "compare"],
  ["flywheel"],
  ["store"],
  ["report", "agent", "tiers", "baseline"],
  ["gate", "rubric", "cases"],
  ["config", "traces"],
  ["record", "cascade", "stats", "io", "host", "package-root"],
  ["text", "errors", "limits"],
];
const PURE = ["cascade", "stats", "gate", "report", "record", "text"];

/** These describe plain data, and import only from the last layer, so any folder may use them. */
const DATA_TYPES = /traces\/(trace|shape)\.js$/;

const SRC = join(ROOT, "src");
const folderOf = (path) => relative(SRC, path).split(/[/\\.]/)[0];
const layerOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

const sources = globSync("**/*.ts", { cwd: SRC, absolute: true }).map((path) => {
  const text = readFileSync(path, "utf8");
  const statements = text.matchAll(/^(?:import|export) (?!type )[^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm);
  const imports = [...statements].map(([, fixed, lazy]) => fixed ?? lazy);
  const folders = imports
    .filter((name) => name.startsWith(".") && !DATA_TYPES.test(name))
    .map((name) => folderOf(join(dirname(path), name)));
  return { name: relative(SRC, path), folder: folderOf(path), text, imports, folders };
});

it("every folder has a layer", () => {
  expect([...new Set(sources.map(({ folder }) => folder))].sort()).toEqual(LAYERS.flat().sort());
});

it("imports point inward", () => {
  const outward = sources.flatMap(({ name, folder, folders }) =>
    folders.filter((other) => layerOf(other) < layerOf(folder)).map((other) => `${name} imports ${other}`),
  );
  expect(outward).toEqual([]);
});

it("only the Action imports @actions", () => {
  const importers = sources.filter(({ imports }) => imports.some((name) => name.startsWith("@actions/")));
  expect([...new Set(importers.map(({ folder }) => folder))]).toEqual(["action"]);
});

it("the pure folders touch no file, network, clock or environment", () => {
  const isImpure = ({ text, imports, folders }) =>
    /\bprocess\.|Date\.now|new Date\(\)|Math\.random|\bfetch\(/.test(text) ||
    imports.some((name) => name.startsWith("node:") && name !== "node:crypto") ||
    folders.some((folder) => !PURE.includes(folder) && !["errors", "limits"].includes(folder));
  expect(
    sources.filter((each) => PURE.includes(each.folder) && isImpure(each)).map(({ name }) => name),
  ).toEqual([]);
});
