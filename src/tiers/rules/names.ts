import type { ChecksConfig } from "../../config/checks.js";
import type { Notice } from "../../domain/notice.js";
import { warning } from "../../domain/notice.js";
import { InputError } from "../../text/errors.js";
import { nameMatcher } from "../../text/glob.js";
import { memoize } from "../../text/keys.js";

/** Whether a tool is among names or globs. The same few tools come up in every trace, so answers are kept. */
export function toolSet(globs: readonly string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = globs.filter((glob) => /[*?{[]/.test(glob)).map(compileGlob);
  return memoize((name) => globs.includes(name) || matchers.some((matches) => matches(name)));
}

/** Frameworks put a namespace such as `crm.` or `mcp__github__` before a tool's own name. */
export function withoutNamespace(name: string): string {
  return name.split(/__|[./:]/).at(-1) as string;
}

/** Like `toolSet`, and a tool is among them under any namespace. */
export function forbiddenSet(globs: readonly string[]): (name: string) => boolean {
  const matches = toolSet(globs);
  return memoize((name) => matches(name) || matches(withoutNamespace(name)));
}

const compileGlob = memoize((glob: string) => {
  try {
    return nameMatcher(glob);
  } catch {
    throw new InputError(`The glob of tools "${glob}" cannot be read.`, "Write each range like [a-z].");
  }
});

/** An agent that is not listed may call any tool, so a name that no trace has leaves the real agent unchecked. */
export function unusedAgents({ agents, overrides }: ChecksConfig, seen: ReadonlySet<string>): Notice[] {
  if (overrides.allowed_tools === "off") return [];
  const names = [...seen].sort();
  const known = new Set(names.map((name) => name.toLowerCase()));
  return Object.keys(agents)
    .filter((name) => !known.has(name.toLowerCase()))
    .map((name) => warning("unused_agent", { name, seen: names }));
}
