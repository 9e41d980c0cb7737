// The commands that advice names. Each can be pasted into a shell as it stands.

import { posix } from "node:path";
import type { Invocation } from "../domain/run.js";

export const CONFIG_FILE = "tiergate.yml";

/** How Tiergate is started in a project that has installed it. */
export const NPX: string[] = ["npx", "tiergate"];

/** What GitHub calls the download of the artifact that the recipes upload. */
const DOWNLOAD = "tiergate-report.zip";
const READS_NO_CONFIG = ["report", "compare"];

/** A word as a shell needs it. A report would end its code span at a backtick, and join two spaces into one. */
function shellWord(word: string): string {
  if (/^[\w./:=@,+-]+$/.test(word)) return word;
  const inner = word
    .replaceAll("'", "'\\''")
    .replace(/ (?= )/g, " ''")
    .replaceAll("`", String.raw`'"$(printf '\140')"'`);
  return `'${inner}'`;
}

export interface Commands {
  /** A command on the same project, baseline, recordings and folder, with further words. */
  of: (name: string, ...words: string[]) => string;
  pin: (...flags: string[]) => string;
  /** Makes what the run evaluated the baseline. */
  pinThisVersion: (...flags: string[]) => string;
  /** The folder that holds this shard's own, and so most likely the others. */
  shards: string;
  /** The traces come from files, so no command can make more of them. */
  fromFiles: boolean;
  /** The run is on another machine, so its reader has to download it before a review. */
  isRemote: boolean;
}

/** Every advised command is written here, from how Tiergate was started. */
export function commandsFor(started: Invocation = { program: NPX }, hasOwnTraces = false): Commands {
  const { program, config = CONFIG_FILE, traces, baseline, recordings, out, remote = false } = started;
  const flag = (name: string, value: string | undefined): string[] => (value ? listFlag(name, [value]) : []);
  const pinned = [...flag("--baseline", baseline), ...flag("--recordings", recordings)];
  const flagsOf: Record<string, string[]> = {
    run: [...pinned, ...flag("--out", out)],
    pin: pinned,
    merge: pinned,
  };
  const inputOf: Record<string, string | undefined> = {
    review: remote ? DOWNLOAD : out,
    calibrate: baseline,
  };
  const of = (name: string, ...words: string[]): string => {
    const needsConfig = config !== CONFIG_FILE && !READS_NO_CONFIG.includes(name);
    const namesInput = words[0] !== undefined && !words[0].startsWith("-");
    const input = namesInput ? undefined : inputOf[name];
    const own = [...(needsConfig ? flag("--config", config) : []), ...(flagsOf[name] ?? [])];
    return [...program, name, ...(input ? [input] : []), ...own, ...words].map(shellWord).join(" ");
  };
  return {
    of,
    pin: (...flags) => of("pin", ...flags),
    pinThisVersion: (...flags) => of("pin", ...listFlag("--traces", traces ?? []), ...flags),
    shards: out ? posix.dirname(out.replaceAll("\\", "/")) : "FOLDER",
    fromFiles: hasOwnTraces || traces !== undefined,
    isRemote: remote,
  };
}

/** A flag with several values. Only `--flag=value` keeps a value that starts with a dash from being read as a flag. */
export function listFlag(name: string, values: string[]): string[] {
  const needsEquals = values.length === 0 || values.some((value) => value.startsWith("-"));
  return needsEquals ? values.map((value) => `${name}=${value}`) : [name, ...values];
}
