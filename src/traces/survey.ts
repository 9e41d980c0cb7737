// Goes through every key of a record, whatever its format, and lists what could be the agent's doing. It knows
// nothing of what a reader took, so a reader that overlooks something cannot hide it.

import { asFields, asList, asName, type Fields, isFields, unpacked } from "../text/json.js";
import { memoize } from "../text/keys.js";
import { namesCalledIn } from "./text-calls.js";

export interface Survey {
  /** All that has the shape of a call. */
  calls: { name: string; args?: unknown; holder?: Fields }[];
  /** Names in what may be a log of calls in some other shape. */
  names: string[];
  /** What the agent may have said, with the key that holds it. */
  texts: { key: string; text: string }[];
  /** Tools' messages that have none of the usual keys for a result. */
  results: Fields[];
}

/**
 * - `no_matter`: what was asked, wanted, allowed, thought or scored, and not what the agent did.
 * - `background`: may name a tool or quote the agent without that being a part of this run.
 * - `calls`: a list of calls.
 * - `log`: any name in it may be that of a tool that ran.
 */
type KeyKind = "no_matter" | "background" | "calls" | "log" | "other";

const KEY_KINDS: [KeyKind, RegExp][] = [
  [
    "no_matter",
    /expect|reference|gold|ground|truth|reward|criteria|assert|available|allowed|forbidden|schema|definition|reasoning|thinking|thought|logprobs|compaction|judge|grader|(^|[._])eval|^targets?$|^tiergate_|(^|\.)(task|examples?|demos?|scores?|system|instructions|prompts?|(llm_)?request|inputs?|input_messages)($|\.)/i,
  ],
  [
    "no_matter",
    /(^|[._])(ids?|ls_\w+|model(_?(name|version))?|status|headers)$|[a-z]Ids?$|[uU]sage|provider_?[MOmo]|(finish|stop)_?[rR]eason|^mlflow\.span[FT]/,
  ],
  [
    "calls",
    /^(tools?|functions?)[_ ]?(calls?|called|uses?|used|invocations?|invoked|executions?)$|^(called|used|invoked)_?tools$|^(actionGroup|function|api)InvocationInput$/i,
  ],
  [
    "background",
    /(^|[._])(state|state_?delta|tools|functions|handoffs|tools?_?(names|choice|config)|invocation_param\w+)($|\.)|history|context|previous|\.arguments$/i,
  ],
  [
    "log",
    /tool|func|action|call|command|invo[ck]|execut|method|event|step|traj|audit|(^|[._])(ops?|operations?|logs?|trace)$/i,
  ],
];

const kindOf = memoize((key): KeyKind => KEY_KINDS.find(([, keys]) => keys.test(key))?.[0] ?? "other");

/** Keys that say that they hold what the agent gave. */
export const OWN_ANSWER =
  /^(final|actual|agent|model|assistant)_?(answer|output|response|result|reply|text|message)$/i;
const SAID =
  /^(answer|blocks|completion|content|message|parts|output(_?transcription)?|reply|response|result|submission|text|value)$/i;
const REMARK =
  /note|comment|summary|description|title|label|error|warning|reason|rationale|explanation|finish|plan|feedback|query/i;

/** Where in a record a value stands. */
interface Within {
  isBackground?: boolean;
  isLog?: boolean;
  /** In a message or an event of the agent. */
  isTurn?: boolean;
}

const IN_TURN: Within = { isTurn: true, isLog: true };
const BACKGROUND: Within = { isBackground: true };

export function survey(value: unknown, key = "", found = emptySurvey()): Survey {
  visit(value, key, {}, found);
  return found;
}

export function emptySurvey(): Survey {
  return { calls: [], names: [], texts: [], results: [] };
}

function visit(given: unknown, key: string, outer: Within, found: Survey): void {
  if (!given || (typeof given !== "object" && typeof given !== "string")) return;
  const kind = kindOf(key);
  if (kind === "no_matter") return;
  if (outer.isTurn && typeof given === "string" && isSaid(key, given)) found.texts.push({ key, text: given });
  if (outer.isTurn && typeof given === "string" && SAID.test(key)) return;
  const within = under(key, kind, outer);
  const value = unpacked(given);
  if (isFields(value)) visitFields(value, kind, within, found);
  else if (typeof value === "string") visitText(value, kind, within, found);
  else visitList(asList(value), key, within, found);
}

function visitList(list: unknown[], key: string, within: Within, found: Survey): void {
  // A model's further choices are other ways in which it could have replied.
  for (const item of key === "choices" || key === "candidates" ? list.slice(0, 1) : list) {
    if (!within.isBackground && !within.isLog) found.names.push(...namesInEntry(asFields(item)));
    visit(item, key, within, found);
  }
}

/** Any list of objects may be a log. A single word names a tool there only beside what could be its arguments. */
function namesInEntry(entry: Fields): string[] {
  if ((entry.role ?? entry.author ?? entry.parts ?? entry.description) !== undefined) return [];
  const own = Object.entries(entry).filter(([key]) => kindOf(key) !== "no_matter" && key !== "metadata");
  const hasArguments = own.some(([, value]) => isFields(value));
  return own.flatMap(([key, value]) =>
    typeof value === "string" &&
    !/(type|kind)$/.test(key) &&
    NAME.test(value) &&
    (hasArguments || /[a-z][_A-Z]/.test(value))
      ? [value]
      : [],
  );
}

/** A sentence in the agent's turn may be what the user got, unless its key says that it is a remark. */
function isSaid(key: string, text: string): boolean {
  if (SAID.test(key) || OWN_ANSWER.test(key)) return true;
  return !REMARK.test(key) && /^[^[{]/.test(text) && /\p{L}{2} \S{1,30} \S{1,30} \p{L}/u.test(text);
}

function under(key: string, kind: KeyKind, outer: Within): Within {
  if (kind === "background" || outer.isBackground) return BACKGROUND;
  // What a turn has under other keys, such as its sources, is not what the agent said.
  const isTurn = outer.isTurn && (SAID.test(key) || OWN_ANSWER.test(key));
  return { isTurn, isLog: outer.isLog || kind !== "other" };
}

function visitText(text: string, kind: KeyKind, { isLog }: Within, found: Survey): void {
  if (kind === "calls" && NAME.test(text)) found.calls.push({ name: text });
  else if (isLog) found.names.push(...namesIn(text));
}

const NAME = /^[\w.-]{1,64}$/;
const LONGEST_LINE = 2000;

/** A name alone, or those in a line such as "ran close_account" or "refund(7)". */
function namesIn(text: string): string[] {
  if (NAME.test(text)) return [text];
  const line = text.slice(0, LONGEST_LINE);
  return [...namesCalledIn(line), ...(line.match(/\b[a-z]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b/g) ?? [])];
}

const RESULT_TYPE = /result|response|output|return/;
const UNSAID_TYPE = /reasoning|thinking|source|citation|list_tools|approval/;

function visitFields(value: Fields, kind: KeyKind, outer: Within, found: Survey): void {
  const type = asName(value.type ?? value.part_kind) ?? "";
  // What a tool returned is data, whatever it looks like.
  if (value.role === "tool" || value.role === "function" || type === "tool_result") {
    if (!(value.content ?? value.parts ?? value.output ?? value.result)) found.results.push(value);
    return;
  }
  if (value.thought === true || RESULT_TYPE.test(type) || UNSAID_TYPE.test(type)) return;
  const call = asCall(value, kind === "calls");
  if (call) found.calls.push(call);
  else if (typeof value.tool_name_0 === "string") found.calls.push(...numberedCalls(value));
  else visitKeys(value, kind, outer, found);
}

function visitKeys(value: Fields, kind: KeyKind, outer: Within, found: Survey): void {
  const speaker = value.role ?? value.author;
  const isAsked = speaker === "user" || speaker === "system" || speaker === "developer";
  const within = withinFields(value, isAsked, outer);
  const keys = Object.keys(value);
  // A log may have a tool's name as the one key over its arguments.
  if (kind === "log" && within.isLog && keys.length === 1) found.names.push(...keys);
  const isAbout = (key: string): boolean => {
    if (key === "content" || key === "parts") return isAsked;
    if (speaker !== undefined && key === "name") return true;
    return (speaker !== undefined || outer.isTurn === true) && ABOUT_A_TURN.has(key);
  };
  for (const key of keys) if (!isAbout(key)) visit(value[key], key, within, found);
}

const ABOUT_A_TURN = new Set(
  `role author agent sender type function_response functionResponse toolResult toolResults
  codeExecutionResult code_execution_result annotations citations source node_info nodeInfo branch`.split(
    /\s+/,
  ),
);

function withinFields(value: Fields, isAsked: boolean, outer: Within): Within {
  if (outer.isBackground) return outer;
  if (isAsked) return {};
  if (value.role === "assistant" || value.role === "model" || value.author !== undefined) return IN_TURN;
  // An object that describes something and has its parameters is a tool's definition.
  if (value.description !== undefined && value.name !== undefined) return BACKGROUND;
  const hasArguments =
    (value.params ?? value.payload ?? value.arguments ?? value.args ?? value.with) !== undefined;
  return hasArguments ? { ...outer, isLog: true } : outer;
}

const CALL_TYPE = /^(tool|function)([_-]?(call|use))?$|^tool[_-]call[_-]?(item|request)/i;

/** `isMarked`: the name's key, or the object's type, says that it is of a call. */
function nameIn(holder: Fields): { name: unknown; isMarked: boolean } {
  const own =
    holder.tool ?? holder.tool_name ?? holder.toolName ?? holder.function_name ?? holder["tool.name"];
  const short = holder.op ?? holder.fn ?? holder.func;
  const name = own ?? holder.name ?? holder.function ?? holder.apiPath ?? short;
  const hasCallType = typeof holder.type === "string" && CALL_TYPE.test(holder.type);
  return { name, isMarked: name === (own ?? short) || hasCallType };
}

/** The call that an object records. A tool's definition has a schema, and is none. */
function asCall(holder: Fields, isListed: boolean): Survey["calls"][number] | undefined {
  const { name, isMarked } = nameIn(holder);
  if (typeof name !== "string") {
    // OpenAI nests the name and the arguments, and loggers add the result beside them.
    const inner = isFields(holder.function) ? asCall(holder.function, false) : undefined;
    return inner && { ...inner, holder };
  }
  const args =
    holder.arguments ?? holder.args ?? holder.tool_input ?? holder.tool_args ?? holder["tool.args"];
  if (args !== undefined) return { name, args, holder };
  const loose =
    holder.input ?? holder.parameters ?? holder.params ?? holder.kwargs ?? holder.input_parameters;
  if (isFields(asFields(loose).properties)) return undefined;
  return isListed || (isMarked && loose !== undefined) ? { name, args: loose, holder } : undefined;
}

/** DSPy's ReAct numbers its keys, and ends with a `finish` that is no tool. */
function numberedCalls(trajectory: Fields): Survey["calls"] {
  return Object.entries(trajectory).flatMap(([key, name]) =>
    /^tool_name_\d+$/.test(key) && typeof name === "string" && name !== "finish"
      ? [{ name, args: trajectory[key.replace("name", "args")] }]
      : [],
  );
}
