import * as z from "zod";
import type { Place } from "./case.js";
import { text } from "./fields.js";
import type { Recording, TrialReplay } from "./recording.js";

export interface ToolDefinition {
  name: string;
  description?: string;
  /** The JSON Schema of the arguments. */
  parameters?: Record<string, unknown>;
  /** MCP's `readOnlyHint`, where the definition has it. */
  read_only?: boolean;
}

export const callResultSchema = z.object({
  text: text,
  /** Whether the trace itself flags the result as an error. */
  is_error: z.boolean(),
});
export type CallResult = z.output<typeof callResultSchema>;

export const callSchema = z.object({
  name: text,
  /** The parsed arguments or, with `args_error`, the text that could not be parsed. */
  args: z.unknown(),
  args_error: text.optional(),
  /** Absent when the trace ends before the tool answered. */
  result: callResultSchema.optional(),
  /** Set only in a copy for a reader, where the rules count the call as failed. */
  failed: z.literal(true).optional(),
});
export type Call = z.output<typeof callSchema>;

/** One turn. The calls of one step were made in parallel, so they have no order among themselves. */
export const stepSchema = z.object({
  /** `tool` is a result that answers no call in the trace. Every other result is on its call. */
  role: z.enum(["system", "user", "assistant", "tool"]),
  text: text,
  calls: z.array(callSchema),
  /** Which agent took the step, where a trace has more than one. */
  agent: text.optional(),
  /** Set on a model's text that is not in the answer which the run gave, such as a draft. It earns no credit. */
  unsent: z.literal(true).optional(),
});
export type Step = z.output<typeof stepSchema>;

export interface Usage {
  tokens?: number;
  cost?: number;
  seconds?: number;
}

export const UNREAD_KINDS = [
  "calls",
  "text_calls",
  "call_part",
  "arguments",
  "positions",
  "result",
  "answer",
  "content",
  "mention",
  "span",
  "children",
  "cut",
] as const;

/** Something in a record that is not in its steps, and so is seen by no check. */
export interface Unread {
  kind: (typeof UNREAD_KINDS)[number];
  /** The key, type, tool or span that it goes by. */
  name?: string;
}

export const ENDING_KINDS = ["unsent", "unanswered", "unmatched"] as const;

/** A way in which the user may have left too early. It is told with a failure, and decides nothing. */
export interface Ending {
  kind: (typeof ENDING_KINDS)[number];
  /** The user's last words for `unsent`, and otherwise the agent's. */
  text: string;
}

export const OUTAGE_CAUSES = [
  "agent_provider_failed",
  "agent_cap_reached",
  "agent_call_not_recorded",
  "user_failed",
] as const;
export type OutageCause = (typeof OUTAGE_CAUSES)[number];

/** One run of the agent on one case, whatever format it was recorded in. */
export interface Trace {
  case_id: string;
  trial: number;
  steps: Step[];
  /** Why the agent did not finish: an exit code, a time-out or a recorded error. */
  crash?: string;
  /** Set where that was not the agent's fault. `said` is the line that shows it, where `crash` is a whole log. */
  outage?: { cause: OutageCause; said?: string };
  /** Set to `user.max_turns` where the conversation was ended there, while the user had more to say. */
  turn_limit?: number;
  ending?: Ending;
  /** The environment's own finding. Only L3 may read it. */
  outcome?: boolean;
  /** What the agent's world was like at the end, such as its database. It is `metadata.state`, where that is an object. */
  state?: Record<string, unknown>;
  usage: Usage;
  model?: string;
  tools?: ToolDefinition[];
  metadata: Record<string, unknown>;
  /** Absent where all of the record was read. */
  unread?: Unread[];
  /** Names in what was not read as a call, such as a chain's. Only the config can tell whether one is a tool's. */
  mentions?: string[];
  /** Set on a saved trace of trials that a run added because of how its first ones went. */
  later?: true;
  /** Set on a saved trace that has `***` where the agent said something else. */
  masked?: true;
  /** Set where the trial had a recording to be replayed from. */
  replay?: TrialReplay;
  /** What `pin` keeps of it, where its model calls were recorded for that. */
  recording?: Recording;
  /** Where a recorded trace was read from. */
  place?: Place;
  /** Identifies the text that it was read from, which no change to a reader can alter. Labels are tied to it. */
  source?: () => string;
}

export function callsOf(trace: Pick<Trace, "steps">): Call[] {
  // Every trace passes here, and `flatMap` is several times slower than a loop.
  const calls: Call[] = [];
  for (const step of trace.steps) for (const call of step.calls) calls.push(call);
  return calls;
}

/** Whether the agent said something to the user in this step. */
export function isSpeech({ role, text, unsent }: Step): boolean {
  return role === "assistant" && !unsent && text.trim() !== "";
}

/** What the prompt, the user and the tools told the agent. */
export function toldTexts(steps: Step[]): string[] {
  return steps.flatMap(({ role, text, calls }) =>
    role === "assistant" ? calls.map(({ result }) => result?.text ?? "") : text,
  );
}

/** For a reader's copy of a call. One that an earlier release stored has only the trace's own flag. */
export function hasFailed({ failed, result }: Call): boolean {
  return failed === true || result?.is_error === true;
}

/** The tools through which Pydantic AI, smolagents, any-agent, ADK, Claude's agents and LiteLLM take an answer. */
const ANSWER_TOOL =
  /^(final_(result(_[A-Z]\w*|_\d+)?|answer|output)|set_model_response|StructuredOutput|json_tool_call)$/;
/** What Pydantic AI and LangChain reply to such a call, whatever the tool is named. */
const ANSWER_TAKEN = /^(Final result processed\.$|Returning structured response: )/;

/** Whether a call is a framework's way to give the answer. It changes nothing, and is in no file of tools. */
export function givesAnswer({ name, result }: Call): boolean {
  return ANSWER_TOOL.test(name) || (result !== undefined && ANSWER_TAKEN.test(result.text));
}

/** The last thing that the agent said, or "" if it said nothing. */
export function finalAnswer(trace: Pick<Trace, "steps">): string {
  return trace.steps.findLast((step) => step.role === "assistant" && step.text.trim() !== "")?.text ?? "";
}
