// An expectation that nothing reads would let any answer pass, so it is refused before the agent runs. What counts
// is the config, and not the stage: at `push` a judge is configured, and is not meant to run.

import type { CheckName } from "../config/checks.js";
import { type Case, type Expectation, everyExpectation } from "../domain/case.js";
import { type Fix, InputError } from "../text/errors.js";
import { count, named, quoted } from "../text/phrases.js";
import { codeOf } from "../tiers/custom/index.js";
import type { Setup } from "./setup.js";

/** These only say how or where another key applies. */
type Modifier = "match" | "turns";

interface Reader {
  isConfigured: (setup: Setup) => boolean;
  fix: string;
}

function check(name: CheckName): Reader {
  return {
    isConfigured: ({ rules }) => rules.names.includes(name),
    fix: `Remove "${name}: off" from checks.overrides, or remove the key. With "${name}: { critical: false }" its failures reject nothing.`,
  };
}

/** The type makes sure that a new key of `expect` names what reads it. */
const READERS: Record<Exclude<keyof Expectation, Modifier>, Reader> = {
  calls: check("expected_calls"),
  contains: check("required_facts"),
  forbidden_tools: check("forbidden_tools"),
  forbidden_text: check("forbidden_text"),
  state: check("expected_state"),
  state_rules: check("expected_state"),
  criteria: {
    isConfigured: ({ project: { config } }) => (config.judge ?? config.verify?.judge) !== undefined,
    fix: "Add a `judge` to the config, or remove the criteria.",
  },
  answer: {
    isConfigured: ({ project: { config } }) => (config.verify?.judge ?? config.verify?.command) !== undefined,
    fix: "Add `verify.judge` or `verify.command`, or put what the agent must say in `expect.contains`. A check of your own counts if its code names `expect` and `answer`.",
  },
};

const OTHER_TOOLS_FIX: Fix = ({ of }) =>
  `Move what is expected into \`expect\`, or convert a file of promptfoo, DeepEval or ADK with \`${of("init", "--from", "FILE")}\`. Move your own data into \`metadata\`.`;

export function refuseUnreadExpectations(setup: Setup, cases: readonly Case[]): void {
  const scripts = ownScripts(setup);
  const isInOwnScript = (...words: string[]): boolean =>
    scripts.some((code) => words.every((word) => code.has(word)));
  const refuse = (key: string, isHolder: (each: Case) => boolean | undefined, fix: Fix): void => {
    const holders = cases.filter(isHolder);
    if (holders.length === 0) return;
    const which = `${count(holders.length, "case")}: ${named(holders.map(({ id }) => id))}`;
    throw new InputError(`Nothing checks ${quoted(key)}, in ${which}.`, fix, holders[0]?.place);
  };

  for (const key of new Set(cases.flatMap(({ unread = [] }) => unread))) {
    // A column such as `__expected1` is metadata without its underscores. A key beside the cases reaches no script.
    const field = key.replace(/^_+|^metadata\./, "");
    const isNamed = isInOwnScript(field);
    const isUnread = ({ unread, metadata }: Case): boolean | undefined =>
      unread?.includes(key) && !(isNamed && (key in metadata || field in metadata));
    refuse(key, isUnread, OTHER_TOOLS_FIX);
  }
  for (const [key, { isConfigured, fix }] of Object.entries(READERS)) {
    if (isConfigured(setup) || isInOwnScript("expect", key)) continue;
    const holds = (expect: Expectation): boolean => asksSomething(key, expect[key as keyof Expectation]);
    refuse(`expect.${key}`, (each) => everyExpectation(each).some(holds), fix);
  }
}

/** `calls: []` asks that nothing changes. Any other empty list asks nothing. */
function asksSomething(key: string, value: unknown): boolean {
  if (Array.isArray(value)) return key === "calls" || value.length > 0;
  return value !== undefined && value !== "";
}

/** The words in each of the user's own checks and in the verifier, which all get the whole case. */
function ownScripts({ project: { config, dir } }: Setup): Set<string>[] {
  const programs = [...config.checks.custom, { command: config.verify?.command, module: undefined }];
  return programs.map(({ command = [], module }) => new Set(codeOf(command, dir, module).match(/\w+/g)));
}
