import stringify from "safe-stable-stringify";
import { callsOf, type Step, type Trace, UNREAD_KINDS, type Unread } from "../domain/trace.js";
import { asFields, asList, asName, type Fields, isFields, unpacked } from "../text/json.js";
import { groupBy } from "../text/keys.js";

/** Adds what was not read to a trace, each thing once. A name is kept only if it is one, and not free text. */
export function noteUnread<T extends Pick<Trace, "unread">>(trace: T, found: readonly Unread[]): T {
  if (found.length === 0) return trace;
  const named = [...(trace.unread ?? []), ...found].map(({ kind, name }) =>
    name !== undefined && /^[\p{L}\p{N}_.:/ -]{1,80}$/u.test(name) ? { kind, name } : { kind },
  );
  trace.unread = [...new Map(named.map((each) => [`${each.kind} ${each.name}`, each])).values()];
  return trace;
}

/** What a saved trace says was not read when the agent gave it. */
export function savedUnread(saved: unknown): Unread[] {
  return asList(saved).flatMap((entry) => {
    const kind = UNREAD_KINDS.find((each) => each === asFields(entry).kind);
    return kind ? [{ kind, name: asName(asFields(entry).name) }] : [];
  });
}

/** Keys that hold what was asked, wanted or allowed, and not what the agent did. */
const NOT_DONE =
  /expect|reference|gold|ground|truth|target|reward|criteria|assert|available|allowed|forbidden|schema|definition|^(task|examples?|demos?|request|inputs?)$/i;
const LISTS_CALLS =
  /^(tools?|functions?)[_ ]?(calls?|called|uses?|used|invocations?|invoked|executions?)$|^(called|used|invoked)_?tools$|^(actionGroup|function|api)InvocationInput$/i;
const CALL_TYPE = /^(tool|function)([_-]?(call|use))?$|^tool[_-]call[_-]?(item|request)/i;

/** The call that an object records, as its name and arguments. A tool's definition has a schema, and is none. */
function asCall(value: Fields, isListed: boolean): [string, unknown] | undefined {
  const own = value.tool ?? value.tool_name ?? value.toolName ?? value.function_name ?? value["tool.name"];
  const name = own ?? value.name ?? value.function ?? value.apiPath;
  if (typeof name !== "string") return undefined;
  const args = value.arguments ?? value.args ?? value.tool_input ?? value.tool_args ?? value["tool.args"];
  if (args !== undefined) return [name, args];
  const loose = value.input ?? value.parameters ?? value.params ?? value.kwargs ?? value.input_parameters;
  if (isFields(asFields(loose).properties)) return undefined;
  const isMarked = own !== undefined || (typeof value.type === "string" && CALL_TYPE.test(value.type));
  return isListed || (isMarked && loose !== undefined) ? [name, loose] : undefined;
}

/** All that looks like a call inside a value, in any format. What a tool returned is data, whatever it looks like. */
export function callsWithin(value: unknown, key = ""): [name: string, args: unknown][] {
  const isListed = LISTS_CALLS.test(key);
  const inner = isListed || /^(outputs?|response|metadata)$/.test(key) ? unpacked(value) : value;
  if (typeof inner === "string") return isListed && /^[\w.-]+$/.test(inner) ? [[inner, undefined]] : [];
  if (Array.isArray(inner)) return inner.flatMap((item) => callsWithin(item, key));
  if (!isFields(inner) || inner.role === "tool" || /result|response|output/.test(asName(inner.type) ?? ""))
    return [];
  const call = asCall(inner, isListed);
  if (call) return [call];
  if (typeof inner.tool_name_0 === "string") return numberedCalls(inner);
  return Object.keys(inner).flatMap((each) => (NOT_DONE.test(each) ? [] : callsWithin(inner[each], each)));
}

/** DSPy's ReAct numbers its keys, and ends with a `finish` that is no tool. */
function numberedCalls(trajectory: Fields): [string, unknown][] {
  return Object.entries(trajectory).flatMap(([key, name]): [string, unknown][] =>
    /^tool_name_\d+$/.test(key) && typeof name === "string" && name !== "finish"
      ? [[name, trajectory[key.replace("name", "args")]]]
      : [],
  );
}

/** The tools that `value` shows more different calls of than the steps have. */
export function unreadCalls(value: unknown, key: string, steps: Step[]): Unread[] {
  const found = NOT_DONE.test(key) ? [] : callsWithin(value, key);
  if (found.length === 0) return [];
  const read = groupBy(callsOf({ steps }), ({ name }) => name);
  return [...groupBy(found, ([name]) => name)].flatMap(([name, calls]): Unread[] => {
    const different = new Set(calls.flatMap(([, args]) => stringify(unpacked(args)) ?? []));
    return Math.max(different.size, 1) > (read.get(name)?.length ?? 0) ? [{ kind: "calls", name }] : [];
  });
}

/** How models write a call in their text, where the server has no parser for it. */
const CALL_IN_TEXT =
  /<tool_call>|<function_calls>|<function=\w|\[TOOL_CALLS\]|<\|python_tag\|>|^(Action|Function Name): .{1,200}\s{1,20}(Action|Function) Input:/m;

/** A whole message that is a call in JSON, as Llama writes one, or a step of smolagents, which calls tools in code. */
const MESSAGE_IS_CALL =
  /^\s*(?:(?:```\w*\s*)?(?:\[\s*)?\{\s*(?:"type":\s*"function",\s*)?"name":\s*"[\w.-]+",\s*"(?:parameters|arguments)":|Thought:[\s\S]*?(?:<code>|```py))/;

/** An agent that calls tools in its text has no other calls, so only a trace without any is searched. */
export function unreadTextCalls(steps: Step[]): Unread[] {
  if (steps.some(({ calls }) => calls.length > 0)) return [];
  const isFound = steps.some(
    ({ role, text }) => role === "assistant" && (CALL_IN_TEXT.test(text) || MESSAGE_IS_CALL.test(text)),
  );
  return isFound ? [{ kind: "text_calls" }] : [];
}

export function endsInAnswer(steps: Step[]): boolean {
  const last = steps.findLast(({ role }) => role === "assistant");
  return last !== undefined && last.calls.length === 0 && last.text !== "";
}

const ANSWER_KEY =
  /^(final|actual|agent|model)_?(answer|output|response|result)$|^(answer|completion|reply|result|submission)$/i;

/** What a record holds beside the keys that were read. `messages` is its list of them, if it has one. */
export function unreadIn(record: Fields, messages: unknown, steps: Step[]): Unread[] {
  const found = unreadTextCalls(steps);
  // Every trace passes here, so these loops pass over the usual keys without allocating.
  for (const key in record) {
    const value = record[key];
    if (!value || value === messages || value === true || key === "case_id") continue;
    // Definitions are long, and only a logger that lists what ran puts arguments in `tools`.
    if (key !== "tools" || asCall(asFields(asList(value)[0]), false))
      found.push(...unreadCalls(unpacked(value), key, steps));
    if (ANSWER_KEY.test(key) && !endsInAnswer(steps)) found.push({ kind: "answer", name: key });
  }
  for (const message of asList(messages) as Fields[]) {
    if (message.role !== "tool") addBesideContent(message, steps, found);
  }
  return found;
}

function addBesideContent(message: Fields, steps: Step[], found: Unread[]): void {
  for (const key in message) {
    if (key === "role" || key === "content" || key === "parts") continue;
    if (key === "tool_calls" && message.role === "assistant") continue;
    if (typeof message[key] === "object") found.push(...unreadCalls(message[key], key, steps));
  }
}
