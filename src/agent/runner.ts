import type { Fields } from "../text/json.js";

/** What one run of the agent gave: text to read, a value that a module returned, or why it did not finish. */
export type AgentReply = { text: string } | { value: unknown } | { crash: string };

/** What the agent is asked, once a user turn. It never holds the case's `expect`. */
export interface AgentRequest extends Fields {
  id: string;
  input: unknown;
  trial: number;
  /** The conversation so far, as OpenAI chat messages, in a case of several turns. */
  messages?: Fields[];
}

/** A fault that may pass, with what to report if it does not. */
export interface PassingFault {
  lasting: Error | { crash: string };
  waitSeconds?: number;
}

/** Runs the agent once. It throws an InputError where the set-up is at fault, which is no regression. */
export type Runner = (request: AgentRequest) => Promise<AgentReply | PassingFault>;
