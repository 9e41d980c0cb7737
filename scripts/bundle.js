// Builds dist/, or the folder given, which must stand directly inside the repository.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import ncc from "@vercel/ncc";
import { minify } from "terser";
import { declarations } from "./declarations.js";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const out = resolve(root, process.argv[2] ?? "dist");
if (dirname(out) !== root || !/dist[^/\\]*$/.test(out)) throw new Error(`${out} is no place for the bundle.`);

// Each `import()` becomes a file of its own, which a run loads only if it gets there.
const { code, assets } = await ncc(join(root, "src/bundle.ts"), {
  cache: false,
  quiet: true,
  target: "es2022",
  filename: "engine.js",
  license: "licenses.txt",
});

function write(name, content, mode) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), content, { mode });
}

/** ncc minifies only its main file, and every file that a run loads is parsed at each start. Names stay, for stacks. */
async function shortened(source) {
  // write-file-atomic reads `__filename`, which an ES module lacks.
  const preamble = source.includes("__filename") ? "const __filename=import.meta.url;" : undefined;
  const options = { module: true, compress: false, mangle: false, format: { comments: false, preamble } };
  return (await minify(source, options)).code;
}

rmSync(out, { recursive: true, force: true });
for (const [name, { source }] of Object.entries({ ...assets, "engine.js": { source: code } }))
  write(name, name.endsWith(".js") ? await shortened(String(source)) : source);

const exported = Object.keys(await import(pathToFileURL(join(out, "engine.js"))));
const library = exported.filter((name) => !["startAction", "startCli"].includes(name));
write("index.js", `export { ${library.join(", ")} } from "./engine.js";\n`);
write("index.d.ts", declarations(root));
write("action.js", 'import { startAction } from "./engine.js";\nawait startAction();\n');
write("cli.js", '#!/usr/bin/env node\nimport { startCli } from "./engine.js";\nawait startCli();\n', 0o755);
