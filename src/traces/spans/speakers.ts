import { InputError } from "../../text/errors.js";
import { asFields, unpacked } from "../../text/json.js";
import { messageText } from "../messages/exchange.js";
import { callParts, type Message } from "../messages/parts.js";
import { WHOLE_RUN } from "./exported.js";
import { withoutToolsOwn } from "./own-work.js";
import { type Said, saidIn } from "./said.js";
import { attribute, innermost, type SpanNode } from "./span.js";

/** The outermost span with an input or an output, which stands for the whole run. */
export interface WholeRun {
  span: SpanNode;
  said: Said;
  /** Its answer, if that is plain text or a `field`. These three are set only if the span holds all requests to models. */
  text?: string;
  /** Its output, if that is JSON. */
  data?: unknown;
  /** The one text in `data` whose key says that it is the answer. */
  field?: string;
}

type Speaker = [SpanNode, Said];

/** The spans whose messages make up the conversation, in the order that they began. */
export function speakers(nodes: SpanNode[]): { spoken: Speaker[]; run: WholeRun | undefined } {
  const said = nodes.filter(({ kind }) => kind === "model").map((node): Speaker => [node, saidIn(node)]);
  const heard = said.filter(([, { prompt, reply }]) => prompt.length + reply.length > 0);
  const kept = new Set(innermost(heard.map(([node]) => node)));
  const all = heard.filter(([node]) => kept.has(node));
  const outside = all.filter(([node]) => !isInTool(node)).map(([node]) => node);
  const run = wholeRun(nodes, outside);
  if (outside.length === 0 && run === undefined) return { spoken: all, run };
  const models = withoutToolsOwn(all, nodes);
  if (run === undefined) return { spoken: models, run };
  if (outside.length === 0) return { spoken: [[run.span, run.said], ...models], run };
  return { spoken: withQuestion(untilAnswer(models, run, nodes), run, nodes), run };
}

export function isInTool({ ancestors }: SpanNode): boolean {
  return ancestors.some(({ kind }) => kind === "tool");
}

export function isAnswer(message: Message | undefined): boolean {
  return message?.role === "assistant" && callParts(message).length === 0 && messageText(message) !== "";
}

export function plainText(message: Message | undefined): string {
  return oneSpaced(messageText(message));
}

export function oneSpaced(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** JSON, a printed Python object, or a printed message. */
const NOT_PLAIN = /^([[{<"]|[\w.]+[(=]|assistant: |null$|None$)/;

function wholeRun(nodes: SpanNode[], models: SpanNode[]): WholeRun | undefined {
  const read = models.length > 0 ? saidOrNothing : saidIn;
  const around = nodes.filter((span) => span.kind !== "tool" && span.kind !== "model" && !isInTool(span));
  const first = firstThatSpeaks(around, read);
  if (first === undefined) return undefined;
  // What a record states beside its spans may be only one side, and the outermost span then has the other.
  const roots = isStated(first.span)
    ? around.filter((span) => span !== first.span && span.ancestors.length === 0)
    : [];
  const root = firstThatSpeaks(roots, read) ?? first;
  const { span, said } = first.said.reply.length > 0 ? first : root;
  const asked = first.said.prompt.length > 0 ? first.said : root.said;
  const last = said.reply.at(-1);
  const run = { span, said: { ...asked, reply: said.reply } };
  return isAnswer(last) && holdsAll(span, models) ? { ...run, ...answerIn(messageText(last)) } : run;
}

/** A `result` or a `message` among other keys is as often a status. */
const ANSWER_KEY = /^(final_?)?(answer|reply|response|output)(_?text)?$/i;

function answerIn(output: string): Pick<WholeRun, "text" | "data" | "field"> {
  const data = unpacked(output);
  if (data === output) return NOT_PLAIN.test(output.trim()) ? {} : { text: oneSpaced(output) };
  const [field, ...others] = Object.entries(asFields(data)).flatMap(([key, value]) =>
    ANSWER_KEY.test(key) && typeof value === "string" && value.trim() !== "" ? [value] : [],
  );
  return field === undefined || others.length > 0 ? { data } : { data, field, text: oneSpaced(field) };
}

function firstThatSpeaks(spans: SpanNode[], read: (span: SpanNode) => Said): WholeRun | undefined {
  for (const span of spans) {
    const said = read(span);
    if (said.prompt.length + said.reply.length > 0) return { span, said };
  }
  return undefined;
}

/** Whether the span stands for what a record states beside its spans. */
function isStated(span: SpanNode): boolean {
  return span.id === undefined && attribute(span, WHOLE_RUN) === true;
}

function holdsAll(span: SpanNode, models: SpanNode[]): boolean {
  return isStated(span) || models.every(({ ancestors }) => ancestors.includes(span));
}

/** Where the models' spans have the conversation, a framework's state that is not understood does no harm. */
function saidOrNothing(span: SpanNode): Said {
  try {
    return saidIn(span);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { prompt: [], reply: [] };
  }
}

/** Requests after the one that gave the run's answer are side work, such as finding a title for the chat. */
function untilAnswer(models: Speaker[], run: WholeRun, nodes: SpanNode[]): Speaker[] {
  const at = models.findLastIndex(
    ([node, { reply }]) => !isInTool(node) && plainText(reply.at(-1)) === run.text,
  );
  const [answering] = models[at] ?? [];
  if (answering === undefined) return models;
  const goesOn =
    nodes.some(({ kind, start }) => kind === "tool" && start > answering.start) ||
    models.slice(at).some(([, { reply }]) => reply.some((message) => callParts(message).length > 0));
  return goesOn ? models : models.slice(0, at + 1);
}

/** Takes the user's words from the whole run, where no model's span has them. */
function withQuestion(models: Speaker[], run: WholeRun, nodes: SpanNode[]): Speaker[] {
  const isUser = ({ role }: Message): boolean => role === "user";
  const question = messageText(run.said.prompt.findLast(isUser));
  if (question === "") return models;
  const asked = models.map(([node, said]): Speaker => {
    const isNoise =
      said.isData &&
      !run.said.isData &&
      !messageText(said.prompt[0]).includes(JSON.stringify(question).slice(1, -1));
    return [node, isNoise ? { ...said, prompt: [] } : said];
  });
  if (asked.some(([node, { prompt }]) => !isInTool(node) && prompt.some(isUser))) return asked;
  return [
    [
      { ...run.span, start: nodes[0]?.start ?? 0 },
      { prompt: run.said.prompt, reply: [] },
    ],
    ...asked,
  ];
}
