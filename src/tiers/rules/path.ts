import stringify from "safe-stable-stringify";
import type { ChecksConfig } from "../../config/checks.js";
import type { PathFacts } from "../../domain/metric.js";
import { type Call, givesAnswer, isSpeech, type Step, type Trace } from "../../domain/trace.js";
import { asFields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { exactly, wasRounded } from "../../text/long-integers.js";
import { failureTest } from "./failure.js";
import { toolSet } from "./names.js";

export interface MadeCall {
  call: Call;
  /** The index of its step. Calls of one step were parallel. */
  step: number;
  /** Its index among the calls of that step. */
  index: number;
  agent: string | undefined;
  failed: boolean;
}

/** What the rules may see of a trace, worked out once for all of them. It has no `outcome`. */
export interface Path {
  trace: Omit<Trace, "outcome" | "metadata">;
  calls: MadeCall[];
  /** The calls whose tool and arguments equal those of an earlier one. */
  repeats: MadeCall[];
  failures: MadeCall[];
  facts: PathFacts;
}

export function pathReader(config: ChecksConfig): (trace: Trace) => Path {
  const hasFailed = failureTest(config);
  const isReadOnly = toolSet(config.read_only_tools);
  const isHandover = config.handover_tools.length > 0 ? toolSet(config.handover_tools) : undefined;
  return (trace) => {
    const { calls, turns } = walk(trace, hasFailed);
    const byTool = groupBy(calls, ({ call }) => call.name);
    const repeats = repeatsIn(byTool);
    const failures = calls.filter(({ failed }) => failed);
    const facts: PathFacts = {
      measures: {
        turns,
        tool_calls: calls.length,
        repeated_calls: repeats.length,
        tool_errors: failures.length,
      },
      tools: [...byTool.keys()].sort(),
    };
    for (const measure of ["tokens", "cost", "seconds"] as const) {
      if (trace.usage[measure] !== undefined) facts.measures[measure] = trace.usage[measure];
    }
    if (trace.crash === undefined && lacksAnswer(trace.steps, calls, isReadOnly)) facts.silent = true;
    if (isHandover) facts.handed_over = calls.some(({ call, failed }) => !failed && isHandover(call.name));
    return { trace, calls, repeats, failures, facts };
  };
}

/** What a program prints for a value that it does not have. */
const NO_VALUE = /^\s*(None|null|undefined|\[object (Object|Promise)\]|<coroutine object .*>)\s*$/;

/** Each of these can be right in some case, so the gate only tests whether they became more frequent. */
function lacksAnswer(steps: Step[], calls: MadeCall[], isReadOnly: (name: string) => boolean): boolean {
  const said = steps.findLast(isSpeech);
  if (!said) return calls.length > 0;
  const neverRan = (call: Call): boolean => !call.result && !isReadOnly(call.name) && !givesAnswer(call);
  return NO_VALUE.test(said.text) || (steps.at(-1)?.calls.some(neverRan) ?? false);
}

function walk(trace: Trace, hasFailed: (call: Call) => boolean): { calls: MadeCall[]; turns: number } {
  const calls: MadeCall[] = [];
  let turns = 0;
  trace.steps.forEach(({ role, calls: made, agent }, step) => {
    if (role === "assistant") turns++;
    let index = 0;
    for (const call of made) calls.push({ call, step, index: index++, agent, failed: hasFailed(call) });
  });
  return { calls, turns };
}

/** Calls of one tool mostly differ in an argument that is a text, which spares writing them all out. */
function differAtAGlance(group: MadeCall[]): boolean {
  const keys = Object.keys(asFields(group[0]?.call.args));
  const textsOf = ({ call }: MadeCall): string =>
    keys
      .map((key) => asFields(call.args)[key])
      .filter((value) => typeof value === "string")
      .join();
  return new Set(group.map(textsOf)).size === group.length;
}

function repeatsIn(byTool: Map<string, MadeCall[]>): MadeCall[] {
  const repeats: MadeCall[] = [];
  for (const group of byTool.values()) {
    if (group.length === 1 || differAtAGlance(group)) continue;
    const seen = new Set<string | undefined>();
    for (const made of group) {
      const args = stringify(made.call.args, wasRounded(made.call.args) ? exactly : null);
      if (seen.has(args)) repeats.push(made);
      else seen.add(args);
    }
  }
  return repeats;
}
