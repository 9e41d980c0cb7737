import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "dotenv";

const ENV_FILE = /^\.env(rc|[._-].+)?$|\.env$|^\.dev\.vars$/;
/** These are committed, and hold placeholders. */
const EXAMPLE = /example|sample|template|\.dist$/i;
const MOST_BYTES = 1 << 20;

/** The variables of each `.env` file and its kin, from `folder` up to the top of its repository. */
export function readEnvFiles(folder: string, kin = ENV_FILE): Record<string, string>[] {
  const here = filesIn(folder, kin);
  const isTop = existsSync(join(folder, ".git")) || folder === dirname(folder);
  return isTop ? here : [...here, ...readEnvFiles(dirname(folder), kin)];
}

/** The same of the folders directly inside `folder`, such as `backend/.env` and `.streamlit/secrets.toml`. */
export function readEnvFilesBelow(folder: string): Record<string, string>[] {
  const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && entry.name !== "node_modules")
    .flatMap(({ name }) => filesIn(join(folder, name), name === ".streamlit" ? /^secrets\.toml$/ : ENV_FILE));
}

function filesIn(folder: string, kin: RegExp): Record<string, string>[] {
  return (ifReadable(() => readdirSync(folder)) ?? [])
    .filter((name) => kin.test(name) && !EXAMPLE.test(name))
    .sort()
    .map((name) => ifReadable(() => variablesIn(join(folder, name))) ?? {});
}

/** A value with a `#` and no quotes. Python, Docker and shells take all of it, and `parse` would cut it there. */
const WITH_HASH = /^([^#=\n]+= *)([^\s"'`#]+#[^\s`]*)/gm;

function variablesIn(file: string): Record<string, string> | undefined {
  const stats = statSync(file);
  // A Python environment is often a folder named .env, and a password manager's pipe would block.
  if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
  const bytes = readFileSync(file);
  // Windows PowerShell writes UTF-16.
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  return parse(text.replace(WITH_HASH, "$1`$2`"));
}

/** The agent runs as the same user, so it cannot repeat what cannot be read here. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
