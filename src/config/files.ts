// Which files of a project are the gate's own, and which are the agent's. Paths are from the config's folder.

import { posix } from "node:path";
import { pathMatcher } from "../text/glob.js";
import type { Config } from "./schema.js";

/** Where labels are kept, unless `verify.labels` says otherwise. */
export const LABELS_FOLDER = "tiergate.labels";

/** What the gate uses a file for. The comment shows this word. */
export type FileRole =
  | "cases"
  | "tools"
  | "baseline"
  | "rubric"
  | "calibration"
  | "agreement"
  | "labels"
  | "check"
  | "verifier"
  | "protected";

/** The paths and globs of every file that belongs to the gate's settings. */
export function settingsPatterns(config: Config): Record<FileRole, string[]> {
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
    labels: verify?.labels ?? [LABELS_FOLDER],
    check: [
      ...checks.custom.flatMap(({ module, command }) => module ?? pathsInCommand(command)),
      ...schema.filter((path) => typeof path === "string"),
    ],
    verifier: pathsInCommand(verify?.command),
    protected: config.github.protected_paths,
  };
}

/** The words of a command that may name a file. */
export function pathsInCommand(command: string | string[] = []): string[] {
  const words =
    typeof command === "string" ? (command.match(/"[^"]*"|'[^']*'|[^\s;|&<>=]+/g) ?? []) : command;
  return words
    .map((word) => word.replace(/^["']|["']$/g, ""))
    .filter((word) => /^[\p{L}\p{N}_.][\p{L}\p{N}_./ @+-]*$/u.test(word));
}

/** The files that the config starts the agent from. */
export function agentEntries({ agent }: Config): string[] {
  return [agent.module ?? [], pathsInCommand(agent.command)].flat().map((path) => posix.normalize(path));
}

/** Whether a path is named by any of the patterns, each of which is a path, a glob or a folder. */
export function namedBy(patterns: string[]): (path: string) => boolean {
  const plain = patterns.map((pattern) => posix.normalize(pattern).replace(/\/$/, ""));
  const matches = pathMatcher(plain.flatMap((glob) => [glob, glob === "." ? "**" : `${glob}/**`]));
  return (path) => plain.includes(path) || matches(path);
}

/** Whether `paths` takes a file in. With no `paths`, it takes in every file. */
export function takenInBy(paths: string[] = []): (path: string) => boolean {
  const wanted = paths.filter((pattern) => !pattern.startsWith("!"));
  const isWanted = wanted.length > 0 ? namedBy(wanted) : (): boolean => true;
  const isLeftOut = namedBy(paths.filter((pattern) => pattern.startsWith("!")).map((not) => not.slice(1)));
  return (path) => isWanted(path) && !isLeftOut(path);
}
