import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Notice } from "../domain/notice.js";
import type { Invocation, Progress } from "../domain/run.js";
import { NPX } from "../text/commands.js";
import { alsoHiding, createMasks, type Masks, withSecretsHidden } from "../text/mask.js";
import { type Secret, secretsIn } from "../text/secrets.js";
import { readEnvFiles, readEnvFilesBelow } from "./env-files.js";
import { realSleep, type Sleep } from "./retry.js";

export type Environment = Record<string, string | undefined>;

/** All that the engine takes from the process that runs it. Only the entry points read `process` itself. */
export interface Host extends Masks {
  cwd: string;
  env: Environment;
  now: () => Date;
  sleep: Sleep;
  /** Aborted on Ctrl-C: child processes and requests end with it. */
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** Tells a person something at once, while a command works. */
  say: (notice: Notice) => void;
  /** Advised commands are built from this. */
  invocation: Invocation;
  /** No model and no recorded service may be called. */
  replayOnly?: boolean;
}

export interface HostOptions extends Partial<Omit<Host, keyof Masks>> {
  /** Texts to hide, beside the values of environment variables that are named like secrets. */
  secrets?: string[];
}

export function createHost(options: HostOptions = {}): Host {
  const env = options.env ?? process.env;
  const cwd = options.cwd ?? process.cwd();
  const host: Host = {
    cwd,
    env,
    ...createMasks(env, options.secrets),
    now: options.now ?? (() => new Date()),
    sleep: options.sleep ?? realSleep,
    signal: options.signal ?? new AbortController().signal,
    onProgress: options.onProgress ?? (() => {}),
    say: options.say ?? (() => {}),
    invocation: options.invocation ?? { program: NPX },
  };
  return withEnvFiles(host, cwd);
}

/** The same host, also hiding the secrets in the `.env` files that an agent in `folder` may load. */
export function withEnvFiles(host: Host, folder: string): Host {
  const known = new Set(host.known.map(({ text }) => text));
  const inFiles = (files: Record<string, string>[]): Secret[] =>
    files.flatMap((each) => secretsIn(each, true));
  // A file further down is often another program's, and hiding its "postgres" would only garble text.
  const below = inFiles(readEnvFilesBelow(resolve(folder))).filter(({ isWord }) => !isWord);
  const secrets = [...inFiles(readEnvFiles(resolve(folder))), ...below];
  return {
    ...host,
    ...withSecretsHidden(
      host,
      secrets.filter(({ text }) => !known.has(text)),
    ),
  };
}

/** The same host, also hiding `secrets`. */
export function withSecrets(host: Host, secrets: (string | undefined)[]): Host {
  const given = secrets.filter((secret) => secret !== undefined);
  return { ...host, ...alsoHiding(host, given) };
}

const HERE: string = dirname(fileURLToPath(import.meta.url));
/** The installed package's folder. The bundle's files stand one level below it, and this source file two. */
const PACKAGE_ROOT: string = dirname(basename(HERE) === "io" ? dirname(HERE) : HERE);

/** A file that ships with the package. Built at run time, so that the bundler does not copy it. */
export function packagePath(...parts: string[]): string {
  return join(...[PACKAGE_ROOT, ...parts]);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}

/** The top of the git repository that a folder is in, if it is in one. */
export function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryRoot(dirname(folder));
}
