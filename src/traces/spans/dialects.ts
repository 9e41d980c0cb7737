import { asFields, asList, type Fields, unpacked } from "../../text/json.js";
import { isMessage, knownRole } from "../messages/read.js";
import { isVercelStep } from "../messages/vercel.js";

/** The calls in a list that holds nothing else. A list of data with names in it has none of these marks. */
export function bareCalls(given: unknown): unknown[] | undefined {
  const isCall = (item: unknown): boolean => {
    const { toolName, toolCallId, type, function: called, "tool.name": name } = asFields(item);
    const isTyped = type === undefined || type === "function";
    return (
      isTyped &&
      Boolean((toolCallId && toolName) ?? name ?? (asFields(called).name && "arguments" in asFields(called)))
    );
  };
  const list = asList(unpacked(given));
  return list.length > 0 && list.every(isCall) ? list : undefined;
}

/** A model's reply as a message, where it was recorded as its calls alone, or as a message without a role. */
export function modelReply(value: unknown): Fields[] | undefined {
  const calls = bareCalls(value);
  if (calls) return [{ role: "assistant", tool_calls: calls }];
  const reply = asFields(value);
  const hasCalls = asList(unpacked(reply.tool_calls ?? reply.toolCalls)).length > 0;
  if (!hasCalls || isMessage(reply) || isVercelStep(reply)) return undefined;
  return [{ content: reply.completion, ...reply, role: "assistant" }];
}

/** Undoes what instrumentations do to the messages of a request. */
export function inUsualShape(messages: unknown[]): unknown[] {
  const usual: unknown[] = [];
  let joined: unknown[] | undefined;
  for (const given of messages) {
    const message = asFields(given);
    const calls = callsInContent(message);
    if (calls && joined) joined.push(...calls);
    else if (calls) {
      joined = [...calls];
      usual.push({ role: "assistant", tool_calls: joined });
    } else {
      joined = undefined;
      usual.push(hasOtherRole(message) ? withUsualRole(message) : given);
    }
  }
  return usual;
}

/** Koog puts calls in the content, one to a message, and gives them the tool's role in a prompt. */
function callsInContent({ role, content, tool_calls, tool_call_id }: Fields): unknown[] | undefined {
  const mayCall = role === "assistant" || (role === "tool" && !tool_call_id);
  return mayCall && asList(tool_calls).length === 0 ? bareCalls(content) : undefined;
}

function hasOtherRole(message: Fields): boolean {
  return typeof message.role === "string" && message.role !== "" && knownRole(message) === undefined;
}

/** smolagents has roles of its own, and Langfuse's handler for LangChain gives a result the tool's name as its role. */
function withUsualRole(message: Fields): Fields {
  if (message.role === "tool-call") return { ...message, role: "assistant" };
  return { name: message.role === "tool-response" ? undefined : message.role, ...message, role: "tool" };
}

/** OpenLIT prints a prompt as one text, with `system: ` or `user: ` before each message. LangChain does too, in `prompts`. */
export function printedMessages(value: unknown): Fields[] | undefined {
  const [prompt] = asList(asFields(value).prompts);
  // LangChain prints results without their calls, so only the tools' own spans can place them.
  if (typeof prompt === "string" && /^(System|Human): /.test(prompt))
    return splitAt(/\n(?=(?:System|Human|AI|Tool): )/, prompt).filter(({ role }) => role !== "Tool");
  if (typeof value !== "string" || !/^(system|user): /.test(value)) return undefined;
  return splitAt(/\n(?=(?:system|user|assistant|tool): )/, value);
}

function splitAt(roles: RegExp, printed: string): Fields[] {
  return printed.split(roles).map((text) => {
    const colon = text.indexOf(": ");
    return { role: text.slice(0, colon), content: text.slice(colon + 2) };
  });
}
