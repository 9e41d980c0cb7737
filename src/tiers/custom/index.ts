import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, extname, isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";
import * as z from "zod";
import { CHECK_NAMES, type CustomCheckConfig } from "../../config/checks.js";
import { text, word } from "../../config/fields.js";
import type { Project } from "../../config/load.js";
import { TIERS, type Tier } from "../../domain/signal.js";
import type { Host } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { validate } from "../../io/validate.js";
import { InputError, messageOf } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Evaluator } from "../evaluator.js";
import { askCommand } from "./command.js";
import type { Check, CheckInput } from "./define.js";
import { type CheckReply, inputWriter, readResult, toFailure, toSignal } from "./protocol.js";

export interface CustomChecks {
  evaluators: Evaluator[];
  names: string[];
  fingerprints: string[];
  close: () => void;
}

interface CustomCheck {
  name: string;
  tier: Tier;
  critical: boolean;
  /** Identifies the code that runs. */
  source: unknown;
  /** Its text, as far as it is known. */
  code: string;
  /** It is a module that can do nothing but look at its input. */
  isSelfContained: boolean;
  limit: LimitFunction;
  ask: (input: string) => Promise<CheckReply>;
}

export async function loadCustomChecks(project: Project, host: Host): Promise<CustomChecks> {
  const checks: CustomCheck[] = [];
  for (const entry of project.config.checks.custom) checks.push(...(await load(entry, project, host)));
  requireDistinctNames(checks, project);
  return {
    evaluators: checks.map((check) => checkEvaluator(check, project, host)),
    names: checks.map(({ name }) => name),
    fingerprints: checks.map(({ name, tier, critical, source }) =>
      fingerprint([name, tier, critical, source]),
    ),
    close: () => {
      for (const { limit } of checks) limit.clearQueue();
    },
  };
}

/** The words by which a module reaches anything outside itself. One in a comment counts too, which errs on the safe side. */
const WAYS_OUT =
  /\b(import|require|fetch|process|global|globalThis|eval|Function|constructor|WebSocket|EventSource)\b|[*}]\s*(as\s+\w+\s*)?from\s*["']/;
const OWN_IMPORT = /import\s*(type\s*)?\{[^}]*\}\s*from\s*["']tiergate["']/g;

async function load(entry: CustomCheckConfig, { dir }: Project, host: Host): Promise<CustomCheck[]> {
  const { command, timeout, exit_code } = entry;
  const limit = pLimit(entry.concurrency);
  const withSettings = (own: Partial<Check>, source: unknown, ask: CustomCheck["ask"]): CustomCheck => {
    const { name = own.name, tier = own.tier ?? "L1", critical = own.critical ?? true } = entry;
    const code = codeOf(command ?? [], dir, entry.module);
    return {
      name: name as string,
      tier,
      critical,
      source,
      code,
      isSelfContained: command === undefined && !WAYS_OUT.test(code.replace(OWN_IMPORT, "")),
      limit,
      ask,
    };
  };
  if (command !== undefined) {
    const file = missingScript(command, dir);
    const problem = `The script of the check "${entry.name}" is not there.`;
    if (file) throw new InputError(problem, "Restore it, or correct checks.custom.", { file });
    const source = [command, await Promise.all(existingScripts(command, dir).map(sourceFingerprint))];
    return [
      withSettings({}, source, (input) => askCommand({ command, timeout, exit_code }, input, dir, host)),
    ];
  }
  const file = resolve(dir, entry.module as string);
  const source = await sourceFingerprint(file);
  const checks = await importChecks(file, source, host);
  return checks.map((check) =>
    withSettings(check, source, (input) => askModule(check, input, timeout, host)),
  );
}

/** A user's own check may take a built-in one's name, and then replaces it. So a new built-in check breaks no config. */
function requireDistinctNames(checks: CustomCheck[], { config, file }: Project): void {
  const taken = new Set<string>(CHECK_NAMES);
  for (const { name } of checks) taken.delete(name);
  for (const { name } of [...config.checks.policies, ...checks]) {
    if (taken.has(name)) {
      const fix =
        "Give each policy and each check in checks.custom a name of its own. No policy may have a built-in check's.";
      throw new InputError(`Two checks are named "${name}".`, fix, { file });
    }
    taken.add(name);
  }
}

function checkEvaluator(check: CustomCheck, project: Project, host: Host): Evaluator {
  const inputFor = inputWriter(project.config.checks, check.tier, check.code);
  return {
    tier: check.tier,
    live: check.isSelfContained ? undefined : { name: check.name, critical: check.critical },
    evaluate: async (trace, testCase) => {
      const reply = await check.limit(() => check.ask(inputFor(trace, testCase)));
      if (reply.status === "broken")
        return toFailure("check_failed", `The check "${check.name}"`, reply, host.mask);
      return {
        status: "checked",
        signals: reply.status === "found" ? [toSignal(check, reply.finding, host.mask)] : [],
      };
    },
  };
}

const SCRIPT = /\.([cm]?[jt]s|py|sh|bash|rb|pl|php|go|java|lua|jq|r|ps1)$/i;

/** The same on every checkout, whatever git did to the line ends. */
async function sourceFingerprint(file: string): Promise<string> {
  return fingerprint((await readText(file)).replaceAll("\r\n", "\n"));
}

/** A command's line and the text of its scripts, or the text of a module. */
export function codeOf(command: string | string[], dir: string, module?: string): string {
  const files = module === undefined ? existingScripts(command, dir) : [resolve(dir, module)];
  return [command, files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "utf8"))]
    .flat()
    .join("\n");
}

/** The project's scripts that a command names. An interpreter or a data file would differ between machines. */
function existingScripts(command: string | string[], dir: string): string[] {
  return namedScripts(command, dir).filter((file) => existsSync(file));
}

/** The script of a plain command such as `python check.py`, if it is not there. A longer one may find it elsewhere. */
function missingScript(command: string | string[], dir: string): string | undefined {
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

const checkSchema = z.strictObject({
  name: text.optional(),
  tier: word(TIERS).optional(),
  critical: z.boolean().optional(),
  run: z.custom<Check["run"]>((run) => typeof run === "function", "expected a function"),
});

/** The checks that a module exports. One that has no name takes the file's. */
async function importChecks(file: string, version: string, host: Host): Promise<Check[]> {
  let exported: unknown;
  try {
    // The query makes a process that runs twice see an edit, as the fingerprint does.
    exported = (await import(/* webpackIgnore: true */ `${pathToFileURL(file).href}?v=${version}`)).default;
  } catch (error) {
    const fix = "Fix the module, so that Node can import it.";
    throw new InputError(`The check cannot be loaded: ${host.mask(messageOf(error))}`, fix, { file });
  }
  const checks = [exported ?? []].flat();
  if (checks.length === 0) {
    const fix = "Make its default export a function, an object with `name` and `run`, or a list of those.";
    throw new InputError("The module exports no check.", fix, { file });
  }
  return checks.map((each) => {
    const check = validate(checkSchema, typeof each === "function" ? { run: each } : each, { file });
    return { ...check, name: check.name ?? basename(file, extname(file)) };
  });
}

/** Runs a module's check on one input. The time-out ends a wait; it cannot end a loop that never yields. */
function askModule(check: Check, input: string, timeout: number, { signal }: Host): Promise<CheckReply> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const finish = (reply?: CheckReply): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      if (reply) resolve(reply);
      else reject(signal.reason);
    };
    const abort = (): void => finish();
    const late: CheckReply = {
      status: "broken",
      problem: `timed out after ${timeout} s`,
      fix: "Raise its timeout.",
    };
    const timer = setTimeout(finish, timeout * 1000, late);
    signal.addEventListener("abort", abort);
    runCheck(check, JSON.parse(input)).then(finish, reject);
  });
}

async function runCheck(check: Check, input: CheckInput): Promise<CheckReply> {
  const fix = "It must return true, false, { pass, detail }, or null where it does not apply.";
  try {
    const result = await check.run(input);
    const reply = readResult(result);
    return (
      reply ?? { status: "broken", problem: `returned ${inspect(result, { maxStringLength: null })}`, fix }
    );
  } catch (error) {
    return { status: "broken", problem: `threw: ${messageOf(error)}`, fix };
  }
}
