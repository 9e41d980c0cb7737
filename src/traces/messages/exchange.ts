import { InputError } from "../../text/errors.js";
import { asFields, asList, describeShape, type Fields, isFields, unpacked } from "../../text/json.js";
import { isKnownPart } from "./content.js";
import { listedCall } from "./openai.js";
import { answeredCall, callPart, type Message, type Part, textPart } from "./parts.js";
import { isMessage, readMessages } from "./read.js";
import { isVercelStep, vercelStep } from "./vercel.js";

/** What harnesses call their list of messages, where they do not call it `messages`. */
const MESSAGE_LISTS = ["conversation", "history", "trajectory", "traj", "transcript", "items"];

function listedMessages(record: Fields): unknown {
  return record.messages ?? MESSAGE_LISTS.map((key) => record[key]).find(isMessageList);
}

function requestIn(record: Fields): unknown {
  return record.request ?? record.input ?? record.inputs ?? record.contents ?? record.prompt;
}

/** Whether a record has `messages`, a response, an output, or a request in messages. */
export function hasConversation(record: Fields): boolean {
  return (
    listedMessages(record) !== undefined ||
    rawReply(record) !== undefined ||
    outputOf(record) !== undefined ||
    listsCalls(record) ||
    asList(record.intermediate_steps).length > 0 ||
    holdsMessages(requestIn(record))
  );
}

/** The messages of a record, or none if it has no conversation. */
export function readConversation(record: Fields): Message[] {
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

export function isMessageList(value: unknown): boolean {
  return Array.isArray(value) && value.some(isMessage);
}

function messageList(messages: unknown): unknown[] {
  const found = unpacked(messages);
  if (Array.isArray(found)) return found;
  throw new InputError(
    `"messages" is not a list: found ${describeShape(found)}.`,
    "Make it a list of messages.",
  );
}

/** A message or a list of them. LangChain's callbacks wrap that list in another. */
function asMessages(value: unknown): unknown[] | undefined {
  if (!Array.isArray(value)) return isMessage(value) ? [value] : undefined;
  if (value.some(isMessage)) return value;
  return value.length === 1 && Array.isArray(value[0]) ? asMessages(value[0]) : undefined;
}

/** A request without its response is a conversation only if it is messages: a bare input is a case. */
function holdsMessages(asked: unknown): boolean {
  const { messages, input, contents } = asFields(asked);
  return asMessages(messages ?? input ?? contents ?? asked) !== undefined;
}

function systemIn(request: Fields): Message[] {
  const given =
    request.system ?? request.instructions ?? request.system_instruction ?? request.systemInstruction;
  const content = asFields(given).parts ?? given;
  const isPrompt = typeof content === "string" ? content !== "" : asList(content).some(isFields);
  return isPrompt ? readMessages([{ role: "system", content }]) : [];
}

/** What a model or an agent was asked: messages, a request that holds them, or any other value as the user's. */
export function promptIn(asked: unknown): Message[] {
  if (asked === undefined || asked === null) return [];
  const value = unpacked(asked);
  const messages = asMessages(value);
  if (messages) return readMessages(messages);
  const request = asFields(value);
  const inner = request.messages ?? request.contents ?? request.input ?? request.prompt;
  if (inner === undefined) return [{ role: "user", parts: [textPart(asked)] }];
  return [...systemIn({ ...asFields(request.config), ...request }), ...promptIn(inner)];
}

/** The messages in a model's response or a framework's result, or undefined if it is neither. */
export function replyIn(record: Fields): Message[] | undefined {
  const found = rawReply(record);
  return found && readMessages(found);
}

function rawReply(record: Fields): unknown[] | undefined {
  return ownReply(record) ?? innerReply(record.response) ?? innerReply(record.output ?? record.outputs);
}

function ownReply(record: Fields): unknown[] | undefined {
  const { choices, candidates, generations, steps, content, role } = record;
  if (choices) return asMessages({ role: "assistant", ...asFields(asFields(asList(choices)[0]).message) });
  if (candidates) return asMessages(asFields(asList(candidates)[0]).content);
  if (generations) return asMessages(asFields(asList(generations).flat()[0]).message);
  if (asList(steps).some(isVercelStep) && !asFields(record.response).messages)
    return asList(steps).map(vercelStep);
  if (role === "assistant" && isMessage(record)) return [record];
  const isLastStep = isVercelStep(record) || asList(content).some(isKnownPart);
  return isLastStep && !asFields(record.response).messages ? [vercelStep(record)] : undefined;
}

function innerReply(value: unknown): unknown[] | undefined {
  const messages = asMessages(value);
  if (messages) return messages;
  const isContent = asList(value).length > 0 && asList(value).every(isKnownPart);
  if (!isFields(value)) return isContent ? [{ role: "assistant", content: value }] : undefined;
  const inner = value.messages ?? value.response ?? value.output ?? value.body;
  return ownReply(value) ?? innerReply(inner ?? (isMessage(value.message) ? value.message : undefined));
}

export function textOf(message: Message | undefined): string {
  return (message?.parts ?? []).flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n");
}

function isSpoken(message: Message): boolean {
  return message.role === "user" && message.parts.some((part) => part.kind === "text");
}

/** Prompt, then reply, with nothing twice: LangGraph's reply repeats the prompt, and `output` the last message. */
function joined(prompt: Message[], reply: Message[]): Message[] {
  if (reply.length === 0) return prompt;
  if (reply.some(isSpoken)) {
    const hasSystem = reply.some(({ role }) => role === "system");
    const first = textOf(reply.find(isSpoken));
    const echoed = prompt.findIndex((message) => isSpoken(message) && textOf(message) === first);
    const before = echoed === -1 ? prompt.filter(({ role }) => role === "system") : prompt.slice(0, echoed);
    return [...(hasSystem ? [] : before), ...reply];
  }
  const last = prompt.at(-1);
  const answer = textOf(reply.at(-1)).trim();
  if (last?.role !== "assistant" || answer === "" || textOf(last).trim() !== answer)
    return [...prompt, ...reply];
  const isLonger = prompt.length - prompt.findLastIndex(isSpoken) - 1 >= reply.length;
  return isLonger ? prompt : [...prompt.slice(0, prompt.findLastIndex(isSpoken) + 1), ...reply];
}

/** Whether an object is meant as a trace. One with messages under an unknown key is, and is refused. */
export function isMeantAsTrace(record: Fields): boolean {
  if (Array.isArray(record.messages) || record.output !== undefined || listsCalls(record)) return true;
  const reply = ownReply(record) ?? innerReply(record.response ?? record.outputs);
  return reply !== undefined || Object.values(record).some(isMessageList);
}

/** An `output` that is no message: the agent's answer as text or an object, after any calls listed beside it. */
function plainReply(record: Fields): Message[] | undefined {
  const output = outputOf(record);
  const answer: Message = { role: "assistant", parts: [textPart(output)] };
  const calls = callsBeside(record).map((part): Message => ({ role: "assistant", parts: [part] }));
  const isSilent = output === undefined || output === null || output === "";
  if (output === undefined && calls.length === 0) return undefined;
  return isSilent ? calls : [...calls, answer];
}

/** LangSmith keeps a run's result in `outputs`, beside `inputs`, and under `output` in there if it is no object. */
function outputOf({ output, inputs, outputs, response }: Fields): unknown {
  if (output !== undefined) return output;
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
