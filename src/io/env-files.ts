import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "dotenv";

const ENV_FILE = /^\.env(rc|[._-].+)?$|\.env$|^\.dev\.vars$/;
/** These are committed, and hold placeholders. */
const EXAMPLE = /example|sample|template|\.dist$/i;
const MOST_BYTES = 1 << 20;

/** The variables of each `.env` file and its kin, from `folder` up to the top of its repository. */
export function readEnvFiles(folder: string, kin = ENV_FILE): Record<string, string>[] {
  const names = ifReadable(() => readdirSync(folder)) ?? [];
  const here = names
    .filter((name) => kin.test(name) && !EXAMPLE.test(name))
    .sort()
    .map((name) => ifReadable(() => variablesIn(join(folder, name))) ?? {});
  const isTop = existsSync(join(folder, ".git")) || folder === dirname(folder);
  return isTop ? here : [...here, ...readEnvFiles(dirname(folder), kin)];
}

function variablesIn(file: string): Record<string, string> | undefined {
  const stats = statSync(file);
  // A Python environment is often a folder named .env, and a password manager's pipe would block.
  if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
  const bytes = readFileSync(file);
  // Windows PowerShell writes UTF-16.
  return parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
}

/** The agent runs as the same user, so it cannot repeat what cannot be read here. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
