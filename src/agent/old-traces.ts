// Recorded traces say nothing about a change that the agent had after they were recorded. Files that were written in
// this working tree tell their age by their times. Those that git checked out all have one time, so its history tells.

import { realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Project } from "../config/load.js";
import type { PinnedFiles } from "../domain/trial.js";
import { idsIn, type Repository } from "../io/git.js";
import type { Environment } from "../io/host.js";
import {
  type AgentFiles,
  agentFiles,
  besideConfig,
  changedFiles,
  contentIds,
  type FileIds,
  fingerprintOf,
  pathFrom,
} from "./files.js";

/** Files of traces, beside the agent as it is now. */
export interface TracesAndAgent {
  /** From the config's folder. */
  traces: string[];
  agent: AgentFiles;
}

/** `others` are the command's further files and folders, which are not the agent's either. */
export async function tracesAndAgent(
  project: Project,
  env: Environment,
  files: string[],
  others: string[],
): Promise<TracesAndAgent> {
  const agent = await agentFiles(project, env, [...files, ...others]);
  // A pipe has no age: it is being written now.
  const traces = files.filter((file) => statSync(file).isFile());
  return { agent, traces: traces.map((file) => pathFrom(agent.dir, realpathSync(file))) };
}

/** What a pin notes. Text that git does not track may be committed with the baseline or not, so it notes both ways. */
export async function pinnedFiles({ traces, agent }: TracesAndAgent): Promise<PinnedFiles> {
  const { dir, repository, source, text } = agent;
  return {
    agent: [...new Set([fingerprintOf(source), fingerprintOf(source, text)])],
    traces: repository && fingerprintOf(await contentIds(traces, dir, repository)),
  };
}

/**
 * The agent's files that changed after the traces were recorded. Undefined where none is known to have, and empty where
 * some did and history cannot name them. `base` is a commit to compare with, which a shallow clone may not lead to.
 */
export async function changedSinceRecording(
  { traces, agent }: TracesAndAgent,
  pinned: PinnedFiles | undefined,
  base?: string,
): Promise<string[] | undefined> {
  const isAsPinned = [agent.source, agent.tracked].some((ids) => pinned?.agent.includes(fingerprintOf(ids)));
  if (isAsPinned) return undefined;
  const checkedOut = await checkedOutTraces(traces, agent);
  const written = traces.filter((path) => !checkedOut.has(path));
  const recorded = Math.min(...written.map((path) => statSync(join(agent.dir, path)).ctimeMs));
  const newer = [...agent.source.keys()].filter((path) => changeTime(agent, path) > recorded);
  // Without a pin's word that the agent differs, a newer time may be that of a copy.
  if (pinned && newer.length > 0) return newer.sort();
  if (!agent.repository || checkedOut.size === 0) return undefined;
  return changedInHistory(checkedOut, agent, agent.repository, pinned, base);
}

function changeTime({ dir }: AgentFiles, path: string): number {
  return statSync(join(dir, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The traces that stand as git wrote them. A steady agent records the same bytes again, so contents cannot tell. */
async function checkedOutTraces(traces: string[], agent: AgentFiles): Promise<FileIds> {
  const { repository, dir } = agent;
  if (!repository) return new Map();
  const [head = "", index = ""] = await Promise.all([
    repository.ask(["ls-tree", "-r", "-z", "HEAD"]),
    repository.ask(["rev-parse", "--git-path", "index"]),
  ]);
  const committed = besideConfig(idsIn(head), repository, dir);
  const tracked = traces.filter((path) => committed.has(path));
  if (tracked.length === 0) return new Map();
  const edited = await repository.ask(["ls-files", "-z", "--modified", "--", ...literal(tracked, dir)]);
  const editedPaths = (edited?.match(/[^\0]+/g) ?? []).map((path) =>
    pathFrom(dir, join(repository.root, path)),
  );
  const gitWrote = statSync(resolve(repository.root, index.trim())).mtimeMs;
  const agentChanged = [...agent.source.keys()].reduce(
    (last, path) => Math.max(last, changeTime(agent, path)),
    0,
  );
  const wasWrittenAgain = (path: string): boolean => {
    const { birthtimeMs, mtimeMs } = statSync(join(dir, path));
    const isOverAgentsChange = birthtimeMs > 0 && birthtimeMs < agentChanged && agentChanged < mtimeMs;
    return editedPaths.includes(path) || mtimeMs > gitWrote || isOverAgentsChange;
  };
  return new Map(
    tracked.filter((path) => !wasWrittenAgain(path)).map((path) => [path, committed.get(path) as string]),
  );
}

async function changedInHistory(
  traces: FileIds,
  agent: AgentFiles,
  repository: Repository,
  pinned: PinnedFiles | undefined,
  base: string | undefined,
): Promise<string[] | undefined> {
  const [last = "", shallow = ""] = await Promise.all([
    repository.ask(["log", "-1", "--format=%H %P", "--", ...literal([...traces.keys()], agent.dir)]),
    repository.ask(["rev-parse", "--is-shallow-repository"]),
  ]);
  const [commit, parent] = last.trim().split(" ");
  const isCutOff = shallow.trim() === "true" && parent === undefined;
  for (const since of [commit, isCutOff ? base : undefined]) {
    const listing = since ? await repository.ask(["ls-tree", "-r", "-z", since]) : undefined;
    const then = besideConfig(idsIn(listing ?? ""), repository, agent.dir);
    if ([...traces].some(([path, id]) => then.get(path) !== id)) continue;
    const changed = changedFiles(new Map([...then].filter(([path]) => agent.has(path))), agent.tracked);
    if (changed.length > 0) return changed;
  }
  return isCutOff && base === undefined && pinned?.traces === fingerprintOf(traces) ? [] : undefined;
}

function literal(paths: string[], dir: string): string[] {
  return paths.map((path) => `:(literal)${join(dir, path)}`);
}
