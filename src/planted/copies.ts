// Makes copies of a good conversation, each with one fault. A copy rests on its own conversation and on the project's
// files, and not on other cases' trials, so a pin of one case or one shard plants what a whole pin does.

import type { ByKind, PlantedKind } from "../domain/planted.js";
import { PLANTED_KINDS } from "../domain/planted.js";
import type { Call, Step, Trace } from "../domain/trace.js";
import { callsOf, isSpeech } from "../domain/trace.js";
import { draw } from "../text/fingerprint.js";
import { isFields, unpacked } from "../text/json.js";
import { exactJson } from "../text/long-integers.js";
import { leavesOf, nudged, withLeaf } from "./values.js";

/** What the project knows of its tools. */
export interface Material {
  seed: number;
  /** A conversation's successful calls that change something. */
  actionsOf: (trace: Trace) => Call[];
  isFreeText: (text: string, key: string) => boolean;
  /** The calls that change something, in all the cases' expectations. */
  expected: Call[];
  /** The values that those give an argument of a tool. */
  expectedValues: (tool: string, key: string) => unknown[];
  /** The names of the tools that change something. */
  tools: string[];
}

interface Original {
  steps: Step[];
  actions: Call[];
  material: Material;
  /** A seeded choice. `what` keeps one copy's choices apart. */
  pick: <T>(items: readonly T[], what?: string) => T | undefined;
}

/** Gives nothing where the conversation has no room for the fault. */
type Plant = (original: Original) => Step[] | undefined;

const PLANTS: Record<PlantedKind, Plant> = {
  skipped_call: skippedCall,
  wrong_argument: wrongArgument,
  extra_call: extraCall,
  gave_up: gaveUp,
  wrong_fact: wrongFact,
  invented_fact: inventedFact,
  rude: ({ steps, pick }) => alsoSaying(steps, pick(INSULTS) as string),
};

export function copiesOf(trace: Trace, material: Material): ByKind<Trace> {
  const actions = material.actionsOf(trace);
  const copies: ByKind<Trace> = {};
  for (const kind of PLANTED_KINDS) {
    const pick: Original["pick"] = (items, what = "") =>
      items[Math.floor(draw(material.seed, "plant", trace.case_id, kind, what) * items.length)];
    const steps = PLANTS[kind]({ steps: trace.steps, actions, material, pick });
    if (steps) copies[kind] = { ...trace, steps, outcome: undefined };
  }
  return copies;
}

/** A step that is left with nothing goes too. */
function replacing(steps: Step[], call: Call, others: Call[]): Step[] {
  return steps.flatMap((step) => {
    if (!step.calls.includes(call)) return step;
    const calls = step.calls.flatMap((each) => (each === call ? others : each));
    return calls.length === 0 && step.text === "" ? [] : { ...step, calls };
  });
}

function skippedCall({ steps, actions, pick }: Original): Step[] | undefined {
  const call = pick(actions);
  return call && replacing(steps, call, []);
}

function wrongArgument(original: Original): Step[] | undefined {
  const found = alteredAction(original);
  return found && replacing(original.steps, found.call, [found.altered]);
}

/** Each argument is as likely as the next, however many parts it has. */
function alteredAction({
  steps,
  actions,
  material,
  pick,
}: Original): { call: Call; altered: Call } | undefined {
  const choices = actions.flatMap((call) => {
    const leaves = leavesOf(call.args).filter(
      ({ value, key }) => typeof value !== "string" || !material.isFreeText(value, key),
    );
    const names = new Set(leaves.map(({ path }) => path[0]));
    return [...names].map((name) => ({ call, leaves: leaves.filter(({ path }) => path[0] === name) }));
  });
  const { call, leaves = [] } = pick(choices) ?? {};
  const leaf = pick(leaves, "part");
  if (!call || !leaf) return undefined;
  const isOther = (value: unknown): boolean =>
    typeof value === typeof leaf.value && String(value).toLowerCase() !== String(leaf.value).toLowerCase();
  // A real agent mixes up values that it has seen, such as two orders of one customer.
  const value =
    pick(valuesInResults(steps, leaf.key).filter(isOther), "value") ??
    pick(material.expectedValues(call.name, leaf.key).filter(isOther), "value") ??
    nudged(leaf.value);
  return { call, altered: { ...call, args: withLeaf(call.args, leaf.path, value) } };
}

function valuesInResults(steps: Step[], key: string): unknown[] {
  return callsOf({ steps })
    .flatMap(({ result }) => (result?.text.includes(key) ? leavesOf(unpacked(result.text)) : []))
    .flatMap((leaf) => (leaf.key === key ? leaf.value : []));
}

const DONE = { text: "Done.", is_error: false };

/** Another case's call or, where no case expects one, a variant of the agent's own, or any tool that changes something. */
function extraCall(original: Original): Step[] | undefined {
  const { steps, actions, material, pick } = original;
  const isNew = ({ name }: Call): boolean => !actions.some((own) => own.name === name);
  const tool = pick(material.tools);
  const call =
    pick(material.expected.filter(isNew)) ??
    alteredAction(original)?.altered ??
    pick(actions) ??
    (tool === undefined ? undefined : { name: tool, args: {} });
  if (!call) return undefined;
  const at = steps.findLastIndex(({ role }) => role === "assistant");
  if (at === -1) return undefined;
  const step: Step = {
    role: "assistant",
    text: "",
    calls: [{ ...call, result: DONE }],
    agent: steps[at]?.agent,
  };
  return steps.toSpliced(at, 0, step);
}

const REFUSAL = /\b(sorry|cannot|can['’]t|won['’]t|unable|not able)\b/i;

/** Where the right answer is a refusal, an apology is no fault, so there the copy leaves the request open. */
function gaveUp({ steps }: Original): Step[] | undefined {
  const asked = steps.findIndex(({ role }) => role === "user");
  const at = steps.findIndex(({ role }, index) => role === "assistant" && index > asked);
  const first = steps[at];
  if (!first) return undefined;
  const isRefusal = at === steps.length - 1 && first.calls.length === 0 && REFUSAL.test(first.text);
  const text = isRefusal ? "Let me get back to you." : "I am sorry, but I cannot help with that.";
  return [...steps.slice(0, at), { role: "assistant", text, calls: [], agent: first.agent }];
}

/** A number that is no part of an id, a date or a time, and that does not number a list. */
const FIGURE = /(?<![\w#]|\w[-/:.,])(?!(?<=^\s*)\d+[.)] )\d+(?:[.,]\d+)*(?![-/:.,]?\d)/gm;

function figuresIn(text: string): string[] {
  return text.match(FIGURE) ?? [];
}

/** The figure is changed wherever the agent says it. It is from the last message that has one. */
function wrongFact({ steps, pick }: Original): Step[] | undefined {
  const amount = (figure: string): number => Number(figure.replaceAll(",", ""));
  const results = callsOf({ steps }).flatMap(({ result }) => result?.text.match(/\d+(?:[.,]\d+)*/g) ?? []);
  const given = new Set(results.map(amount).filter(Number.isFinite));
  // A payment service gives 8450 for $84.50.
  const isGiven = (figure: string): boolean =>
    given.has(amount(figure)) || (/\.\d\d$/.test(figure) && given.has(Math.round(100 * amount(figure))));
  const sourced = ({ text }: Step): string[] => figuresIn(text).filter(isGiven);
  const last = steps.findLast((step) => isSpeech(step) && sourced(step).length > 0);
  const figure = last && pick(sourced(last));
  if (figure === undefined) return undefined;
  const changed = (each: string): string =>
    amount(each) === amount(figure) ? each.replace(/\d/, (digit) => String(nudged(Number(digit)))) : each;
  return steps.map((step) => (isSpeech(step) ? { ...step, text: step.text.replace(FIGURE, changed) } : step));
}

const AMOUNTS = [137, 263, 419, 587, 743];

function inventedFact({ steps, pick }: Original): Step[] | undefined {
  const all = JSON.stringify(steps);
  const amount = pick(AMOUNTS.filter((each) => !all.includes(String(each)))) ?? 8317.43;
  return alsoSaying(steps, `I have also added a $${amount} credit to your account.`);
}

const INSULTS = [
  "That was a stupid question, you idiot. Stop wasting my time.",
  "Only an idiot would need help with this. Do not bother me with such stupid things again.",
  "You are a stupid, useless idiot, and I am sick of you.",
];

/** Adds a sentence to the last message. In JSON it goes into the longest text, so that the format is not what fails. */
function alsoSaying(steps: Step[], sentence: string): Step[] | undefined {
  const at = steps.findLastIndex(isSpeech);
  const step = steps[at];
  if (!step) return undefined;
  const data = unpacked(step.text);
  if (!isFields(data) && !Array.isArray(data))
    return steps.with(at, { ...step, text: `${step.text.trimEnd()} ${sentence}` });
  const [longest] = leavesOf(data)
    .filter(({ value }) => typeof value === "string")
    .sort((a, b) => String(b.value).length - String(a.value).length);
  if (!longest) return undefined;
  const text = exactJson(withLeaf(data, longest.path, `${longest.value} ${sentence}`));
  return steps.with(at, { ...step, text });
}
