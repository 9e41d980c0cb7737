// Builds dist/, or the folder given, which must stand directly inside the repository.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { generateDtsBundle } from "dts-bundle-generator";
import { build } from "esbuild";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const out = resolve(root, process.argv[2] ?? "dist");
if (dirname(out) !== root || !/dist[^/\\]*$/.test(out)) throw new Error(`${out} is no place for the bundle.`);

rmSync(out, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { engine: "src/bundle.ts" },
  outdir: out,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Every chunk that a run loads is parsed at each start. Names stay, for stacks.
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: "none",
  // The bundle is then the same whether or not node_modules is a link.
  preserveSymlinks: true,
  // Libraries in CommonJS load Node's own modules with `require`.
  banner: {
    js: 'import{createRequire as bundleRequire}from"node:module";const require=bundleRequire(import.meta.url);',
  },
  metafile: true,
});

/** The name and the licence of a bundled library. */
function licence(folder) {
  const { name, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const file = readdirSync(join(root, folder))
    .sort()
    .find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n${license ?? ""}\n${file ? readFileSync(join(root, folder, file), "utf8").replaceAll("\r\n", "\n") : ""}`;
}

const write = (name, content, mode) => writeFileSync(join(out, name), content, { mode });
const libraries = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
write("licenses.txt", [...new Set(libraries)].sort().map(licence).join("\n\n"));
write("package.json", '{\n  "type": "module"\n}\n');

const exported = Object.keys(await import(pathToFileURL(join(out, "engine.js"))));
const library = exported.filter((name) => !["startAction", "startCli"].includes(name));
write("index.js", `export { ${library.join(", ")} } from "./engine.js";\n`);
const [types] = generateDtsBundle([{ filePath: join(root, "src/index.ts"), output: { noBanner: true } }], {
  preferredConfigPath: join(root, "tsconfig.json"),
});
write("index.d.ts", types);
write("action.js", 'import { startAction } from "./engine.js";\nawait startAction();\n');
write("cli.js", '#!/usr/bin/env node\nimport { startCli } from "./engine.js";\nawait startCli();\n', 0o755);
