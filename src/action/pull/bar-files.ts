import { createHash } from "node:crypto";
import { parseCases } from "../../cases/read.js";
import { parseTools } from "../../cases/tools.js";
import { parseConfig } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import { decode } from "../../io/read.js";
import { parseBaseline } from "../../store/baseline.js";
import { InputError } from "../../text/errors.js";
import { globInside, isGlob } from "../../text/glob.js";
import { besideConfig, globBesideConfig, type Tree } from "../repository/tree.js";
import type { Bar, Role } from "../settings/bar.js";

/** A config, and where it stands in its repository. */
export type Placed = Pick<Bar, "path" | "config">;

/** For the roles that can be given a folder, the files in it that count. */
const IN_FOLDER: Partial<Record<Role, string>> = { labels: "*.jsonl", protected: "**" };

/** The paths and globs, from the config's folder, of every file that has a part in the bar. */
export function barPatterns(config: Config): Record<Role, string[]> {
  const { checks, verify } = config;
  const format = checks.output_format;
  const schema = typeof format === "object" && "schema" in format ? [format.schema] : [];
  return {
    cases: config.cases,
    tools: config.tools === undefined ? [] : [config.tools],
    baseline: [config.baseline],
    rubric: [config.rubric],
    calibration: [config.calibration],
    agreement: [config.agreement],
    labels: verify?.labels ?? [],
    check: [
      ...checks.custom.flatMap(({ module, command }) => module ?? pathsIn(command)),
      ...schema.filter((path) => typeof path === "string"),
    ],
    verifier: pathsIn(verify?.command),
    protected: config.github.protected_paths,
  };
}

/** The words of a command that may name a file. */
export function pathsIn(command: string | string[] = []): string[] {
  const words =
    typeof command === "string" ? (command.match(/"[^"]*"|'[^']*'|[^\s;|&<>=]+/g) ?? []) : command;
  return words
    .map((word) => word.replace(/^["']|["']$/g, ""))
    .filter((word) => /^[\p{L}\p{N}_.][\p{L}\p{N}_./ @+-]*$/u.test(word));
}

export async function configIn(tree: Tree, path: string): Promise<Config | "unreadable" | "missing"> {
  const content = await tree.read(path);
  return content ? orUnreadable(() => parseConfig(decode(content, { file: path }), path)) : "missing";
}

export async function readBar(tree: Tree, placed: Placed): Promise<Bar> {
  const files: { role: Role; path: string; content: Buffer }[] = [];
  for (const [role, patterns] of Object.entries(barPatterns(placed.config)) as [Role, string[]][]) {
    for (const [path, content] of await readFiles(tree, placed.path, patterns, IN_FOLDER[role])) {
      files.push({ role, path, content });
    }
  }
  const texts = (wanted: Role): [string, string][] =>
    files.flatMap(({ role, path, content }) =>
      role === wanted ? [[decode(content, { file: path }), path]] : [],
    );
  return {
    ...placed,
    files: files.map(({ role, path, content }) => ({ role, path, digest: digestOf(content) })),
    cases: await orUnreadable(async () =>
      (await Promise.all(texts("cases").map((file) => parseCases(...file)))).flat(),
    ),
    tools: await orUnreadable(() => texts("tools").flatMap((file) => parseTools(...file))),
    baseline: await orUnreadable(
      () => texts("baseline").map((file) => parseBaseline(...file))[0] ?? "missing",
    ),
  };
}

async function readFiles(
  tree: Tree,
  config: string,
  patterns: string[],
  inFolder: string | undefined,
): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  const take = async (path: string): Promise<boolean> => {
    const content = await tree.read(path);
    if (content) found.set(path, content);
    return content !== undefined;
  };
  for (const pattern of patterns) {
    const literal = besideConfig(config, pattern);
    if (await take(literal)) continue;
    const matched = [
      ...(isGlob(pattern) ? await tree.glob(globBesideConfig(config, pattern)) : []),
      ...(inFolder ? await tree.glob(globInside(literal, inFolder)) : []),
    ];
    for (const path of matched.sort()) await take(path);
  }
  return found;
}

/** The same for a file in a commit and in a checkout, where git has changed its line ends or fetched it from LFS. */
function digestOf(content: Buffer): string {
  const text = content.toString("latin1");
  const pointer = /^version https:\/\/git-lfs\S+\noid sha256:(\w+)\nsize \d+\n$/.exec(text)?.[1];
  return pointer ?? createHash("sha256").update(text.replaceAll("\r\n", "\n"), "latin1").digest("hex");
}

/** A broken file on the base must not stop the pull request that mends it. The run reports one on the head. */
async function orUnreadable<const T>(parse: () => T | Promise<T>): Promise<T | "unreadable"> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof InputError) return "unreadable";
    throw error;
  }
}
