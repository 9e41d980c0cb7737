import { createHash } from "node:crypto";
import { parseCases } from "../../cases/read.js";
import { parseTools } from "../../cases/tools.js";
import { type FileRole, settingsPatterns } from "../../config/files.js";
import { parseConfig } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import type { Case } from "../../domain/case.js";
import type { ToolDefinition } from "../../domain/trace.js";
import type { TrialSet } from "../../domain/trial.js";
import { unpackedBytes } from "../../io/packed.js";
import { decode } from "../../io/read.js";
import { parseBaseline } from "../../store/baseline.js";
import { InputError } from "../../text/errors.js";
import { globInside, isGlob } from "../../text/glob.js";
import { besideConfig, globBesideConfig, type Tree } from "../repository/tree.js";

export interface SettingsFile {
  role: FileRole;
  /** From the repository's root. */
  path: string;
  /** A hash of the content. */
  digest: string;
}

/** The gate's settings: all that an agent is measured against, in one version of a repository. */
export interface GateSettings {
  /** The config file, from the repository's root. */
  path: string;
  config: Config;
  files: SettingsFile[];
  /** Files that are `unreadable` are compared by their digests instead. */
  cases: Case[] | "unreadable";
  tools: ToolDefinition[] | "unreadable";
  baseline: TrialSet | "unreadable" | "missing";
}

/** One way in which a pull request may have made the gate easier to pass. */
export interface SettingsChange {
  sentence: string;
  /** The new state. An approval is tied to it, so it must differ whenever the effect could. */
  now: unknown;
}

/** For the roles that can be given a folder, the files in it that count. */
const IN_FOLDER: Partial<Record<FileRole, string>> = { labels: "**", protected: "**" };

export async function readConfigAt(tree: Tree, path: string): Promise<Config | "unreadable" | "missing"> {
  const content = await tree.read(path);
  return content ? orUnreadable(() => parseConfig(decode(content, { file: path }), path)) : "missing";
}

/** Reads the files that a config names. `configPath` is where that config is in the repository. */
export async function readSettings(tree: Tree, configPath: string, config: Config): Promise<GateSettings> {
  const files: { role: FileRole; path: string; content: Buffer }[] = [];
  for (const [role, patterns] of Object.entries(settingsPatterns(config)) as [FileRole, string[]][]) {
    for (const [path, content] of await readFiles(tree, configPath, patterns, IN_FOLDER[role])) {
      // A file that cannot be unpacked cannot be decoded either, and so counts as unreadable below.
      files.push({ role, path, content: await unpackedBytes(content, path).catch(() => content) });
    }
  }
  const texts = (wanted: FileRole): [string, string][] =>
    files.flatMap(({ role, path, content }) =>
      role === wanted ? [[decode(content, { file: path }), path]] : [],
    );
  return {
    path: configPath,
    config,
    files: files.map(({ role, path, content }) => ({ role, path, digest: contentDigest(content) })),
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

/** A file has the same digest in a commit and in a checkout, even if git changed its line ends or got it from LFS. */
function contentDigest(content: Buffer): string {
  const text = content.toString("latin1");
  const pointer = /^version https:\/\/git-lfs\S+\noid sha256:(\w+)\nsize \d+\n$/.exec(text)?.[1];
  return pointer ?? createHash("sha256").update(text.replaceAll("\r\n", "\n"), "latin1").digest("hex");
}

/** A broken file on the base must not stop the pull request that fixes it. The run reports one in the checkout. */
async function orUnreadable<const T>(parse: () => T | Promise<T>): Promise<T | "unreadable"> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof InputError) return "unreadable";
    throw error;
  }
}
