// promptfoo's two ways to hold a conversation: a simulated user, and tests that follow one another.

import type { Expectation } from "../../../domain/case.js";
import { asText, type Fields, isFields } from "../../../text/json.js";
import { Converted, ONE_ANSWER, Unconvertible } from "./converted.js";
import type { SourcePart } from "./source-part.js";

/** The settings of a test's provider, if that plays a user. */
export function simulatedUser(provider: SourcePart): SourcePart | undefined {
  const id = provider.get("id").exists ? provider.get("id") : provider;
  if (!/^promptfoo:.*(simulated|mischievous)-user$/.test(asText(id.value))) return undefined;
  id.take();
  return provider.ignore("label").get("config").ignore("stateful");
}

/** The variables hold what only the user knows, so none of them goes to the agent. `fill` puts them into a text. */
export function addSimulatedUser(
  test: Converted,
  settings: SourcePart,
  vars: SourcePart,
  fill: (template: string) => string,
): void {
  test.losePart(settings.get("maxTurns"), "Set `user.max_turns`, which holds for every case.");
  const messages = (vars.get("initialMessages").exists ? vars : settings).get("initialMessages");
  const [first, ...more] = messages.items();
  const opens = first?.get("role").value === "user" && more.length === 0;
  if (!opens) test.losePart(messages, "Only one message of the user can open the conversation.");
  const opening = opens ? first.ignore("role").get("content").text() : undefined;
  const instructions = settings.get("instructions").text() ?? "{{instructions}}";
  try {
    test.setGoal({ goal: fill(instructions), opening: opening && fill(opening) });
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    test.lose("the simulated user's instructions", instructions, error.message);
  }
}

/** A test, with the name of the conversation that it is a turn of. */
export interface Threaded {
  test: Converted;
  thread?: string;
}

/** Makes one case of each conversation, in the place of its first test. */
export function joinConversations(tests: Threaded[]): Converted[] {
  const threads = new Map<string | Converted, Converted[]>();
  for (const { test, thread = test } of tests) threads.set(thread, [...(threads.get(thread) ?? []), test]);
  const shared = sharedVariables(tests.flatMap(({ test, thread }) => (thread === undefined ? [] : test)));
  return [...threads].map(([thread, turns]) =>
    typeof thread === "string" ? conversationOf(turns, shared) : thread,
  );
}

/** Variables that are the same in every turn, such as a system message, are not what the user says. */
function sharedVariables(turns: Converted[]): Fields {
  const inputs = turns.map(({ input }) => input).filter(isFields);
  const entries = Object.entries(inputs[0] ?? {});
  const same = entries.filter(([name, value]) =>
    inputs.every((each) => asText(each[name]) === asText(value)),
  );
  return same.length < entries.length ? Object.fromEntries(same) : {};
}

function conversationOf(turns: Converted[], shared: Fields): Converted {
  const first = turns[0] as Converted;
  const whole = new Converted([]);
  const script = turns.map((turn): { say: unknown; expect: Expectation } => {
    const { answer, ...expect } = turn.expect;
    if (turn === turns.at(-1) && answer !== undefined) whole.expect.answer = answer;
    else if (answer !== undefined) turn.lose("an earlier answer", answer, ONE_ANSWER);
    whole.absorb(turn);
    whole.metadata = { ...turn.metadata, ...whole.metadata };
    return { say: withoutShared(turn.input, shared), expect };
  });
  whole.setTurns(script);
  whole.id = first.id;
  whole.name = first.name ?? (asText(first.metadata.conversationId) || undefined);
  whole.scenario = first.scenario;
  if (Object.keys(shared).length > 0) whole.metadata.vars = shared;
  return whole;
}

function withoutShared(input: unknown, shared: Fields): unknown {
  if (!isFields(input)) return input;
  const own = Object.entries(input).filter(([name]) => !Object.hasOwn(shared, name));
  const only = own.length === 1 ? own[0]?.[1] : undefined;
  return typeof only === "string" ? only : Object.fromEntries(own);
}
