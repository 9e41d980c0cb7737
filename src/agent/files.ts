// The agent's files as they are now. Traces speak for the agent only while these stay the same.

import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { basename, join, posix, relative, sep } from "node:path";
import pMap from "p-map";
import { glob } from "tinyglobby";
import { agentEntries, namedBy, settingsPatterns, takenInBy } from "../config/files.js";
import { loadProject, type Project } from "../config/load.js";
import { idsIn, type Repository, repositoryOf } from "../io/git.js";
import type { Environment } from "../io/host.js";
import { RUN_FILES } from "../store/run-folder.js";
import { fingerprint } from "../text/fingerprint.js";

/** The ids of files' contents, by their paths from the config's folder. */
export type FileIds = Map<string, string>;

export interface AgentFiles {
  /** The config's folder, with no link in its path. */
  dir: string;
  repository?: Repository;
  /** What git tracks. */
  tracked: FileIds;
  /** Those, and the code that git does not track. */
  source: FileIds;
  /** Text that git does not track. It may be a prompt, or something that the agent wrote. */
  text: FileIds;
  /** Whether a path from the config's folder would be one of the agent's. */
  has: (path: string) => boolean;
}

const CODE = /\.(py|ipynb|[cm]?[jt]sx?|go|rs|java|kt|scala|rb|php|cs|swift|exs?|sh|sql)$/i;
const TEXT = /\.(txt|md|prompty?|j2|jinja2?|tmpl|ya?ml|json|toml|ini|cfg|xml|csv)$/i;
/** Folders that tools fill. What git tracks in them still counts. */
const FILLED_BY_TOOLS = ["**/.*/**", "**/node_modules/**", "**/site-packages/**", "**/__pycache__/**"];
/** Tiergate's usual files, those of another config too, and what only says when the gate runs. */
const AROUND_THE_GATE =
  /(^|\/)(\.tiergate\/|\.github\/|\.gitlab-ci\.yml$|\.git(ignore|attributes)$|CODEOWNERS$|tiergate\.([^/]*\.)?(ya?ml|jsonl?)$|tiergate\.(labels|recordings)\/)/;
const CONFIG = /(^|\/)tiergate\.([^/]*\.)?ya?ml$/;
/** What a repository tells people about itself. */
const FOR_PEOPLE = /(^|\/)(README|CHANGELOG|CONTRIBUTING|LICEN[CS]E)(\.(md|txt|rst))?$/;
const FILES_AT_ONCE = 16;

/** `others` are files and folders that a command was given, such as its traces, as absolute paths. */
export async function agentFiles(project: Project, env: Environment, others: string[]): Promise<AgentFiles> {
  const dir = await realpath(project.dir);
  const entries = agentEntries(project.config);
  const found = await repositoryOf(dir, env);
  const listed = (found && (await listedByGit(found, dir))) ?? (await listedOnDisk(dir));
  const isGates = gateFiles(project, others, await otherProjects(listed, project));
  const isTakenIn = takenInBy(project.config.paths);
  const has = (path: string): boolean =>
    entries.includes(path) || (isTakenIn(path) && !isGates(path) && !FOR_PEOPLE.test(path));

  const { repository } = listed;
  const isFilled = namedBy(FILLED_BY_TOOLS);
  const untracked = [
    ...listed.untracked.filter((path) => has(path) && !isFilled(path)),
    ...entries.filter((path) => !listed.ids.has(path)),
  ];
  // A word of the command may as well be a log that the agent writes.
  const isText = (path: string): boolean => TEXT.test(path) || (entries.includes(path) && !CODE.test(path));
  const read = (paths: string[]): Promise<FileIds> => contentIds(paths, dir, repository);
  const [edited, code, text] = await Promise.all([
    read(listed.edited.filter(has)),
    read(untracked.filter((path) => CODE.test(path))),
    read(untracked.filter(isText)),
  ]);
  const unedited = [...listed.ids].filter(([path]) => has(path) && !listed.edited.includes(path));
  const tracked = new Map([...unedited, ...edited]);
  return { dir, repository, tracked, source: new Map([...tracked, ...code]), text, has };
}

/** The repository's other projects. A config that cannot be read names no file. */
async function otherProjects({ ids, untracked }: Listing, { dir, file }: Project): Promise<Project[]> {
  const configs = [...ids.keys(), ...untracked].filter(
    (path) => CONFIG.test(path) && path !== basename(file),
  );
  const projects = await Promise.all(configs.map((path) => loadProject(path, dir).catch(() => undefined)));
  return projects.filter((each) => each !== undefined);
}

/** Whether an absolute path is of the cases, baseline, traces or other data that a project's config names. */
function dataOf({ config, dir }: Project): (file: string) => boolean {
  const { check, verifier, protected: _, ...settings } = settingsPatterns(config);
  const written = [config.recordings, config.history, config.cache || undefined];
  const traces = [config.agent.traces, config.patrol.traces];
  const isNamed = namedBy(
    [Object.values(settings), written, traces].flat(2).filter((each) => each !== undefined),
  );
  return (file) => isNamed(pathFrom(dir, file));
}

function gateFiles(project: Project, others: string[], neighbours: Project[]): (path: string) => boolean {
  const { config, dir, file } = project;
  const { check, verifier } = settingsPatterns(config);
  const given = others.map((path) => pathFrom(dir, path));
  const data = [project, ...neighbours].map(dataOf);
  const isData = (path: string): boolean => data.some((has) => has(join(dir, path)));
  // A word of a command can be a folder that holds the agent too, as in `pytest .`, so only its files count.
  const files = [basename(file), ...check, ...verifier].map((path) => pathFrom(dir, join(dir, path)));
  const isGiven = (path: string): boolean => given.some((each) => `${path}/`.startsWith(`${each}/`));
  return (path) => AROUND_THE_GATE.test(path) || files.includes(path) || isData(path) || isGiven(path);
}

export function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, "/");
}

interface Listing {
  repository?: Repository;
  /** Of the tracked files, as git last saw them. */
  ids: FileIds;
  edited: string[];
  untracked: string[];
}

async function listedByGit(repository: Repository, dir: string): Promise<Listing | undefined> {
  const [staged, changed] = await Promise.all([
    repository.ask(["ls-files", "-z", "--stage"]),
    repository.ask(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]),
  ]);
  if (staged === undefined || changed === undefined) return undefined;
  const ids = besideConfig(idsIn(staged), repository, dir);
  const paths = (changed.match(/[^\0]+/g) ?? []).map((path) => pathFrom(dir, join(repository.root, path)));
  const [edited, untracked] = [paths.filter((path) => ids.has(path)), paths.filter((path) => !ids.has(path))];
  return { repository, ids, edited, untracked };
}

/** The same files, by their paths from the config's folder and not from the repository's root. */
export function besideConfig(ids: FileIds, { root }: Repository, dir: string): FileIds {
  return root === dir ? ids : new Map([...ids].map(([path, id]) => [pathFrom(dir, join(root, path)), id]));
}

async function listedOnDisk(dir: string): Promise<Listing> {
  const all = await glob("**", { cwd: dir, ignore: FILLED_BY_TOOLS, followSymbolicLinks: false });
  // In a repository, the folder of a run ignores itself.
  const isOfRun = namedBy(all.filter((path) => path.endsWith(`/${RUN_FILES.decisions}`)).map(posix.dirname));
  return { ids: new Map(), edited: [], untracked: all.filter((path) => !isOfRun(path)) };
}

/** Paths that are no files are left out. In a repository, git gives the ids, so that a commit changes none. */
export async function contentIds(paths: string[], dir: string, repository?: Repository): Promise<FileIds> {
  const isFile = (path: string): boolean =>
    !path.includes("\n") && statSync(join(dir, path), { throwIfNoEntry: false })?.isFile() === true;
  const files = paths.filter(isFile);
  if (files.length === 0) return new Map();
  const input = files.map((path) => `${join(dir, path)}\n`).join("");
  const byGit = await repository?.ask(["hash-object", "--stdin-paths"], input);
  const hash = async (path: string): Promise<string> =>
    createHash("sha256")
      .update(await readFile(join(dir, path)).catch(() => ""))
      .digest("hex");
  const ids = byGit?.split("\n") ?? (await pMap(files, hash, { concurrency: FILES_AT_ONCE }));
  return new Map(files.map((path, at) => [path, ids[at] as string]));
}

export function fingerprintOf(...parts: FileIds[]): string {
  return fingerprint(Object.fromEntries(parts.flatMap((ids) => [...ids])));
}

/** The variables that choose the agent's model. The same files with another model are another agent. */
export function modelVariables(env: Environment): FileIds {
  const choosesModel = (name: string): boolean =>
    /(^|_)(MODEL(_NAME|_ID)?|DEPLOYMENT(_NAME)?)$/.test(name) && !/JUDGE/.test(name);
  return new Map(
    Object.entries(env).flatMap(([name, value]) =>
      value && choosesModel(name) ? [[`$${name}`, value]] : [],
    ),
  );
}

/** The paths that only one side has, or that have other contents there. */
export function changedFiles(before: FileIds, now: FileIds): string[] {
  return [...new Set([...before.keys(), ...now.keys()])]
    .filter((path) => before.get(path) !== now.get(path))
    .sort();
}
