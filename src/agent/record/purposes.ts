// What each model call is for, as its instructions and its tools show. An edited prompt keeps its purpose, so only a
// call that was added or taken out, such as a guardrail's, is reported.

import { type Exchange, isModels, type TrialReplay } from "../../domain/recording.js";
import { asFields, asList } from "../../text/json.js";
import { wordsIn } from "../../text/novelty.js";
import { cut, oneLine } from "../../text/safe.js";
import { toolListIn } from "../../traces/tools.js";
import { barePath } from "./apis/routes.js";

type Sent = Pick<Exchange, "via" | "path" | "request">;

interface Purpose {
  /** Its instructions or, without any, its path. */
  name: string;
  hasTools: boolean;
}

const LONGEST_NAME = 60;

function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join(" ");
  const { text, content, parts } = asFields(value);
  const inner = text ?? content ?? parts;
  return inner === undefined ? "" : textIn(inner);
}

function purposesOf(calls: Sent[]): Purpose[] {
  const found = new Map<string, Purpose>();
  for (const { path, request } of calls.filter(isModels)) {
    const body = asFields(request);
    const first = asFields(asList(body.messages ?? body.input)[0]);
    const leading = first.role === "system" || first.role === "developer" ? first : undefined;
    const given = body.instructions ?? body.system ?? body.systemInstruction ?? body.system_instruction;
    const name = textIn(given ?? leading).trim() || barePath(path);
    const hasTools = asList(toolListIn(body)).length > 0;
    found.set(`${hasTools} ${name}`, { name, hasTools });
  }
  return [...found.values()];
}

function isAlike(a: Purpose, b: Purpose): boolean {
  if (a.name === b.name) return a.hasTools === b.hasTools;
  const [ours, theirs] = [new Set(wordsIn(a.name)), new Set(wordsIn(b.name))];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return a.hasTools === b.hasTools && shared > Math.max(ours.size, theirs.size) / 2;
}

/** Of the purposes that have no like, those that are left once each has been paired with a rewritten one. */
function unpaired(own: Purpose[], others: Purpose[]): Purpose[] {
  const alone = (some: Purpose[], rest: Purpose[]): Purpose[] =>
    some.filter((each) => !rest.some((other) => isAlike(each, other)));
  const left = alone(own, others);
  for (const rewritten of alone(others, own)) {
    const at = left.findIndex(({ hasTools }) => hasTools === rewritten.hasTools);
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

export function changedModelCalls(
  pinned: Sent[],
  now: Sent[],
  mask: (text: string) => string,
): TrialReplay["model_calls"] {
  const before = purposesOf(pinned);
  const after = purposesOf(now).map((each) => ({ ...each, name: mask(each.name) }));
  const names = (found: Purpose[]): string[] => found.map(({ name }) => cut(oneLine(name), LONGEST_NAME));
  const [appeared, vanished] = [names(unpaired(after, before)), names(unpaired(before, after))];
  return appeared.length + vanished.length > 0 ? { appeared, vanished } : undefined;
}
