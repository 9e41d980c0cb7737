import { type Call, givesAnswer, type Step, type Unread } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asFields, asText } from "../../text/json.js";
import type { CallPart, Message, ResultPart } from "./parts.js";

/** Turns messages into steps, and puts each result on the call that it answers. What is amiss goes to `unread`. */
export function toSteps(messages: readonly Message[], unread: Unread[] = []): Step[] {
  const steps = new StepList(unread);
  for (const message of messages) steps.add(message);
  return steps.steps;
}

class StepList {
  readonly steps: Step[] = [];
  /** The step that further text and calls join. A result ends it. */
  private open: Step | undefined;
  /** Calls without a result, by id. An id that a later turn uses again belongs to that turn. */
  private readonly waiting = new Map<string, { step: Step; calls: Call[] }>();
  /** The latest turn's calls, for results that have no id to go by. */
  private latest: { step?: Step; parts: CallPart[] } = { parts: [] };

  constructor(private readonly unread: Unread[]) {}

  add(message: Message): void {
    if (!message.continues || this.open?.role !== message.role) this.open = undefined;
    for (const part of message.parts) {
      if (part.kind === "text") this.say(message, part);
      else if (part.kind === "call") this.call(message, part);
      else if (part.kind === "result") this.answer(part);
      else this.open = undefined;
    }
  }

  private stepFor({ role, agent, unsent }: Message): Step {
    if (this.open === undefined) {
      this.open = agent === undefined ? { role, text: "", calls: [] } : { role, text: "", calls: [], agent };
      if (unsent) this.open.unsent = true;
      this.steps.push(this.open);
    }
    return this.open;
  }

  private say(message: Message, { text, unread }: { text: string; unread?: Unread }): void {
    if (unread) this.unread.push(unread);
    // Text after a call that has its result was written in view of that result.
    if (text !== "" && this.open?.calls.at(-1)?.result) this.open = undefined;
    const step = this.stepFor(message);
    step.text = step.text === "" || text === "" ? step.text + text : `${step.text}\n${text}`;
  }

  private call(message: Message, part: CallPart): void {
    if (message.role !== "assistant") {
      const problem = `A tool call stands in a message whose role is "${message.role}".`;
      throw new InputError(problem, 'Give that message the role "assistant".');
    }
    const step = this.stepFor(message);
    step.calls.push(part.call);
    if (this.latest.step !== step) this.latest = { step, parts: [] };
    this.latest.parts.push(part);
    if (part.id === undefined || part.call.result) return;
    const same = this.waiting.get(part.id);
    if (same?.step === step) same.calls.push(part.call);
    else this.waiting.set(part.id, { step, calls: [part.call] });
  }

  private answer(part: ResultPart): void {
    this.open = undefined;
    const call = this.byId(part) ?? this.byOrder(part);
    if (call) call.result = part.result;
    else {
      this.steps.push({ role: "tool", text: part.result.text, calls: [] });
      this.unread.push({ kind: "result", name: part.name });
    }
  }

  private byId({ id, name }: ResultPart): Call | undefined {
    const calls = id === undefined ? undefined : this.waiting.get(id)?.calls;
    return calls?.find((call) => !call.result && call.name === name) ?? calls?.find((call) => !call.result);
  }

  private byOrder({ id, name }: ResultPart): Call | undefined {
    const fits = (part: CallPart): boolean =>
      !part.call.result &&
      (id === undefined || part.id === undefined) &&
      (name === undefined || name === part.call.name);
    return this.latest.parts.find(fits)?.call;
  }
}

/** Where a turn ends on a call that gives the answer, adds that answer as what the agent said. */
export function withCalledAnswers(steps: Step[]): Step[] {
  let answered = steps;
  for (let at = steps.length - 1; at >= 0; at--) {
    const { calls, agent } = steps[at] as Step;
    if (calls.length === 0 || (steps[at + 1]?.role ?? "user") !== "user") continue;
    const call = calls.find((each) => givesAnswer(each) && !each.result?.is_error && !each.args_error);
    if (call === undefined) continue;
    const step: Step = { role: "assistant", text: answerIn(call), calls: [], ...(agent && { agent }) };
    answered = answered.toSpliced(at + 1, 0, step);
  }
  return answered;
}

/** Frameworks wrap an answer that is no object in one key. */
function answerIn({ args }: Call): string {
  const [only = "", ...others] = Object.keys(asFields(args));
  return asText(others.length === 0 && /^(answer|response)$/.test(only) ? asFields(args)[only] : args);
}
