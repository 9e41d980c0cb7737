// What `usual_actions` and `unsourced_facts` say of a trace. The gate finds their faults, and it holds no English.

import type { Fault, Signal } from "../../domain/signal.js";

function changeWords({ kind, tool, path }: Fault): string {
  if (kind === "new_call") return `The call to ${tool} is not usual in this case.`;
  if (kind === "dropped_call") return `A usual call to ${tool} was not made.`;
  return `${tool} has a different ${path || "argument"} than usual.`;
}

/** The gate gives a failure its faults and, for `unsourced_facts`, only the facts themselves as its detail. */
export function withBehaviourDetail(signal: Signal): Signal {
  const { name, faults = [], detail } = signal;
  if (name === "usual_actions") return { ...signal, detail: faults.slice(0, 3).map(changeWords).join(" ") };
  return {
    ...signal,
    detail: `No prompt, user's message or tool's result gave ${detail || "an id or an amount"}.`,
  };
}
