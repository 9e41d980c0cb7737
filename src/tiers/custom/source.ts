import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { readText } from "../../io/read.js";
import { fingerprint } from "../../text/fingerprint.js";

const SCRIPT = /\.([cm]?[jt]s|py|sh|bash|rb|pl|php|go|java|lua|jq|r|ps1)$/i;

/** The same on every checkout, whatever git did to the line ends. */
export async function sourceFingerprint(file: string): Promise<string> {
  return fingerprint((await readText(file)).replaceAll("\r\n", "\n"));
}

/** The project's scripts that a command names. An interpreter or a data file would differ between machines. */
export function scriptsOf(command: string | string[], dir: string): string[] {
  return namedScripts(command, dir).filter((file) => existsSync(file));
}

/** The script of a plain command such as `python check.py`, if it is not there. A longer one may find it elsewhere. */
export function missingScript(command: string | string[], dir: string): string | undefined {
  const words = typeof command === "string" ? command.trim().split(/\s+/) : command;
  const isPlain = words.length === 2 || (words.length === 1 && words[0]?.includes("/"));
  return isPlain ? namedScripts(command, dir).find((file) => !existsSync(file)) : undefined;
}

function namedScripts(command: string | string[], dir: string): string[] {
  const words = typeof command === "string" ? (command.match(/"[^"]*"|'[^']*'|[^\s;|&]+/g) ?? []) : command;
  return words
    .map((word) => word.replace(/^["']|["']$/g, ""))
    .filter((word) => SCRIPT.test(word) && !isAbsolute(word))
    .map((word) => resolve(dir, word));
}
