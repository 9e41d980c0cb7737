import type { Unread } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import {
  asFields,
  asList,
  asText,
  describeShape,
  type Fields,
  isFields,
  unpacked,
  valueAt,
} from "../../text/json.js";
import { exactValue } from "../../text/long-integers.js";
import { addStatedFields, crashIn, errorText, type TraceBody, type TraceFormat } from "../format.js";
import {
  asMessages,
  innerReply,
  isMessageList,
  messageText,
  ownReply,
  promptIn,
  rawReply,
  replyIn,
  systemIn,
} from "../messages/exchange.js";
import { listedCall } from "../messages/openai.js";
import { answeredCall, callPart, type Message, type Part, textPart } from "../messages/parts.js";
import { readMessages } from "../messages/read.js";
import { toSteps, withCalledAnswers } from "../messages/steps.js";
import { noteUnread } from "../unread.js";

/** One record for one trace: messages of any provider, a request with its response, or an input with its output. */
export const conversation: TraceFormat = {
  recognises: (value) =>
    isFields(value) ? hasConversation(value) || crashIn(value) !== undefined : isBareMessages(value),

  // An object with only an `error` or an `input` is a trace in a file of traces, but an answer in a reply.
  recognisesReply: (value) =>
    isFields(value) ? value.crash !== undefined || isMeantAsTrace(value) : isBareMessages(value),

  read(value, sink) {
    const record = isFields(value) ? value : { messages: value };
    sink.trace(conversationBody(record), (path) => valueAt(record, path), record);
  },
};

/**
 * What a harness writes for a run that broke before anything was said: an empty list of messages, or an error under
 * a key of its own. A file's wrapper may look like that too, so this is tried only where nothing else fits.
 */
export const emptyRun: TraceFormat = {
  recognises(value) {
    const record = asFields(value);
    const isEmpty = (key: string): boolean => record[key] === null || asText(record[key]) === "[]";
    return ["messages", ...MESSAGE_LISTS].some(isEmpty) || failureIn(record) !== undefined;
  },
  read(value, sink) {
    const record = asFields(value);
    const body = addStatedFields(
      { steps: [], usage: {}, metadata: {} },
      { ...record, crash: failureIn(record) },
    );
    sink.trace(body, (path) => valueAt(record, path), record);
  },
};

const FAILURE_KEY = /^(error|exception|traceback|stack_?trace)(_?(message|msg|info))?$/i;
const STATUS_KEY = /(status|termination_?reason)$/i;

function failureIn(record: Fields): string | undefined {
  const entries = [record, ...Object.values(record).filter(isFields)].flatMap((each) => Object.entries(each));
  const stated = entries.filter(([key]) => FAILURE_KEY.test(key));
  const statuses = entries.filter(
    ([key, value]) => STATUS_KEY.test(key) && /error|fail|crash|time_?out/i.test(asText(value)),
  );
  return [...stated, ...statuses].map(([, value]) => errorText(value)).find(Boolean);
}

export function conversationBody(record: Fields): TraceBody {
  const unread: Unread[] = [];
  const steps = withCalledAnswers(toSteps(readConversation(record), unread));
  const body = noteUnread<TraceBody>({ steps, usage: {}, metadata: {} }, unread);
  return addStatedFields(body, record);
}

/** A list of records, each of which is one message with a case id, is not one conversation. */
function isBareMessages(value: unknown): boolean {
  return isMessageList(value) && !asList(value).some((item) => "case_id" in asFields(item));
}

/** What harnesses call their list of messages, where they do not call it `messages`. */
const MESSAGE_LISTS = ["conversation", "history", "trajectory", "traj", "transcript", "items"];

function listedMessages(record: Fields): unknown {
  return record.messages ?? MESSAGE_LISTS.map((key) => record[key]).find(isMessageList);
}

function requestIn(record: Fields): unknown {
  return record.request ?? record.input ?? record.inputs ?? record.contents ?? record.prompt;
}

/** Whether a record has `messages`, a response, an output, or a request in messages. */
function hasConversation(record: Fields): boolean {
  return (
    listedMessages(record) !== undefined ||
    rawReply(record) !== undefined ||
    plainOutput(record) !== undefined ||
    listsCalls(record) ||
    asList(record.intermediate_steps).length > 0 ||
    holdsMessages(requestIn(record))
  );
}

/** An object with messages under an unknown key is meant as a trace too, so it is refused and not taken as an answer. */
function isMeantAsTrace(record: Fields): boolean {
  if (Array.isArray(record.messages) || record.output !== undefined || listsCalls(record)) return true;
  const reply = ownReply(record) ?? innerReply(record.response ?? record.outputs);
  return reply !== undefined || Object.values(record).some(isMessageList);
}

/** The messages of a record, or none if it has no conversation. */
function readConversation(record: Fields): Message[] {
  const listed = listedMessages(record);
  if (listed !== undefined) {
    const messages = [...systemIn(record), ...readMessages(messageList(listed))];
    // Calls that are listed beside messages which hold calls are a summary of those.
    const hasCalls = messages.some(({ parts }) => parts.some(({ kind }) => kind === "call"));
    const { output, response } = record;
    const reply = replyIn(record) ?? plainReply(hasCalls ? { output, response } : record);
    return joined(messages, reply ?? noReply(record, messages));
  }
  const found = replyIn(record) ?? plainReply(record);
  const asked = requestIn(record);
  if (found === undefined && !holdsMessages(asked)) return [];
  const prompt = promptIn(asked);
  const reply = found ?? noReply(record, prompt);
  if (prompt[0]?.role === "system") return joined(prompt, reply);
  // A response of the Responses API repeats its instructions.
  const [system] = [...systemIn(record), ...systemIn(asFields(record.response))];
  return joined(system ? [system, ...prompt] : prompt, reply);
}

/** A response that is not understood must not read as an agent that gave none. */
function noReply({ response, error, crash }: Fields, prompt: Message[]): Message[] {
  const hasFailed = Boolean(error || crash || asFields(response).error);
  if (!response || typeof response !== "object" || hasFailed || prompt.at(-1)?.role === "assistant")
    return [];
  const problem = `The response is not understood: found ${describeShape(response)}.`;
  throw new InputError(problem, 'Record the provider\'s whole response, or put the answer in "output".');
}

function messageList(messages: unknown): unknown[] {
  const found = unpacked(messages);
  if (Array.isArray(found)) return found;
  throw new InputError(
    `"messages" is not a list: found ${describeShape(found)}.`,
    "Make it a list of messages.",
  );
}

/** A request without its response is a conversation only if it is messages: a bare input is a case. */
function holdsMessages(asked: unknown): boolean {
  const { messages, input, contents } = asFields(asked);
  return asMessages(messages ?? input ?? contents ?? asked) !== undefined;
}

function isSpoken(message: Message): boolean {
  return message.role === "user" && message.parts.some((part) => part.kind === "text");
}

/** The prompt and then the reply, without repeats. LangGraph repeats the prompt, and `output` the last message. */
function joined(prompt: Message[], reply: Message[]): Message[] {
  if (reply.length === 0) return prompt;
  if (reply.some(isSpoken)) {
    const hasSystem = reply.some(({ role }) => role === "system");
    const first = messageText(reply.find(isSpoken));
    const echoed = prompt.findIndex((message) => isSpoken(message) && messageText(message) === first);
    const before = echoed === -1 ? prompt.filter(({ role }) => role === "system") : prompt.slice(0, echoed);
    return [...(hasSystem ? [] : before), ...reply];
  }
  const last = prompt.at(-1);
  const answer = messageText(reply.at(-1)).trim();
  if (last?.role !== "assistant" || answer === "" || messageText(last).trim() !== answer)
    return [...prompt, ...reply];
  const isLonger = prompt.length - prompt.findLastIndex(isSpoken) - 1 >= reply.length;
  return isLonger ? prompt : [...prompt.slice(0, prompt.findLastIndex(isSpoken) + 1), ...reply];
}

/** An `output` that is no message: the agent's answer as text or an object, after any calls listed beside it. */
function plainReply(record: Fields): Message[] | undefined {
  const output = plainOutput(record);
  const answer: Message = { role: "assistant", parts: [textPart(output)] };
  const calls = callsBeside(record).map((part): Message => ({ role: "assistant", parts: [part] }));
  const isSilent = output === undefined || output === null || output === "";
  if (output === undefined && calls.length === 0) return undefined;
  return isSilent ? calls : [...calls, answer];
}

/** LangSmith keeps a run's result in `outputs`, beside `inputs`, and under `output` in there if it is no object. */
function plainOutput(record: Fields): unknown {
  const { output, inputs, outputs, response } = record;
  if (output !== undefined) return exactValue(record, "output");
  if (typeof response === "string") return response;
  return inputs === undefined ? undefined : (asFields(outputs).output ?? outputs ?? undefined);
}

/** Home-made loggers also list calls as `steps` or `actions`, each with its `tool`, among other things that they did. */
function callsListed({ tool_calls, toolCalls, calls, steps, actions }: Fields): unknown[] {
  const listed = tool_calls ?? toolCalls ?? calls;
  if (listed !== undefined) return asList(listed);
  return asList(steps ?? actions).filter(
    (step) => typeof (asFields(step).tool ?? asFields(step).tool_name) === "string",
  );
}

function listsCalls(record: Fields): boolean {
  return callsListed(record).some(isFields);
}

function callsBeside(record: Fields): Part[] {
  if (!listsCalls(record)) return asList(record.intermediate_steps).map(intermediateStep);
  return callsListed(record).map(listedCall);
}

/** LangChain's AgentExecutor gives pairs of an action and what came of it. */
function intermediateStep(step: unknown): Part {
  const [given, observation] = Array.isArray(step)
    ? step
    : [asFields(step).action, asFields(step).observation];
  const action = asFields(asFields(given).kwargs ?? given);
  const input = action.tool_input ?? action.toolInput;
  return answeredCall(
    callPart(undefined, action.tool, isFields(input) ? input : { input }),
    observation,
    false,
  );
}
