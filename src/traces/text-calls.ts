// Calls that an agent writes in its text or its code. Which of them ran, and with what, cannot be read from there.

import { callsOf, givesAnswer, type Step, type Unread } from "../domain/trace.js";
import { asFields, asList, asText } from "../text/json.js";

const anyOf = (parts: RegExp[], flags: string): RegExp =>
  new RegExp(parts.map(({ source }) => source).join("|"), flags);

const CALL_IN_TEXT = anyOf(
  [
    // Models' own marks, where the server has no parser for them.
    /<(?:tool_call|tool_use|function_calls?)>|<function=\w|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|```tool_(?:code|call)/,
    // ReAct: a name and then its input, a call as in code, or JSON.
    /^\W{0,2}(?:Action|Function Name)(?: \d+)?\W{0,2}:.{1,200}\s{1,20}\W{0,2}(?:Action|Function) Input/,
    /^\W{0,2}Action(?: \d+)?\W{0,2}:\W{0,2}\s{0,20}(?:```|\{|[\w.-]{1,64}[([])/,
  ],
  "m",
);

const MESSAGE_IS_CALL = anyOf(
  [
    /^\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*(?:"type":\s*"function",\s*)?"(?:name|tool|tool_name|action)":\s*"[\w.-]+",\s*"(?:parameters|arguments|args|(?:action|tool)_input)":/,
    // A step of smolagents' CodeAgent.
    /^\s*Thoughts?:[\s\S]*?(?:<code>|```py)|^\s*\{\s*"thought":[\s\S]*?"code":/,
  ],
  "",
);

/** How a loop without tool messages hands a result back to its model. */
const RESULT_IN_TEXT =
  /^\s*(?:Observation(?: \d+)?:|API output:|<(?:tool_response|tool_result|function_results)>)/;

export function unreadTextCalls(steps: Step[]): Unread[] {
  const hasCalls = steps.some(({ calls }) => calls.length > 0);
  const holdsCall = ({ role, text, calls }: Step, at: number): boolean => {
    if (role !== "assistant") return false;
    // A CodeAgent lists its code, as bare text, as the one call of each step.
    if (calls.length > 0) return calls[0]?.name === "python_interpreter" && typeof calls[0].args === "string";
    const next = steps[at + 1];
    if (next && next.role !== "assistant" && RESULT_IN_TEXT.test(next.text)) return true;
    // Where calls are recorded, the text only shows how the model asked for them.
    return !hasCalls && (CALL_IN_TEXT.test(text) || MESSAGE_IS_CALL.test(text));
  };
  return steps.some(holdsCall) ? [{ kind: "text_calls" }] : [];
}

/** `refund(`, but not `text.split(` or "refund(s)". */
const CALLED = /(?<![\w.])(?:(?:tools|functions|api|default_api)\.)?([A-Za-z_]\w{0,63})\((?!s\))/g;
/** A name in a tag, as the value of a key in JSON, or after a label. */
const MARKED =
  /(?:<|"(?:name|action|command|function|tool\w{0,5})": ?"|\b(?:action|call|tool): ?)([a-z][\w-]{0,63})/gi;

export function namesCalledIn(code: string): string[] {
  if (!code.includes("(")) return [];
  // Code inside JSON has its line breaks escaped.
  return Array.from(code.replaceAll("\\n", "\n").matchAll(CALLED), ([, name]) => name as string);
}

/** The names that an agent writes as if it called them: in code that a tool ran, or in its text if it has no calls. */
export function namesWritten(steps: Step[]): string[] {
  const calls = callsOf({ steps });
  const names: string[] = [];
  for (const { args } of calls) {
    const { code, tool_uses } = asFields(args);
    // OpenAI's `multi_tool_use.parallel` lists the calls that it stands for.
    for (const use of asList(tool_uses))
      names.push(asText(asFields(use).recipient_name).replace(/^functions\./, ""));
    if (typeof code === "string") for (const name of namesCalledIn(code)) names.push(name);
  }
  if (!calls.every(givesAnswer)) return names;
  const texts = steps.filter(({ role }) => role === "assistant").map(({ text }) => text);
  const marked = texts.flatMap((text) => Array.from(text.matchAll(MARKED), ([, name]) => name as string));
  return [...names, ...texts.flatMap(namesCalledIn), ...marked];
}
