// Migrates a baseline of format version 1. That has no hash of a case's own fields and no
// faults. It has the start of each failure's detail, in the sentences of its release, and the faults are read from those.

import type { Fault } from "../domain/signal.js";
import type { StoredSignal, TrialLine } from "./trial-lines.js";

const TOOL = String.raw`(?<tool>[^\s(:]+)`;
const TEXT = String.raw`(?<path>"(?:[^"\\]|\\.)*")`;

function sentence(source: string, kind?: string): { start: RegExp; kind?: string } {
  return { start: new RegExp(`^(?:Agent [^:]+: )?${source}`), kind };
}

const SENTENCES: Record<string, ReturnType<typeof sentence>[]> = {
  expected_calls: [
    sentence(String.raw`${TOOL}\(.*\) was expected, and`, "missing_call"),
    sentence(String.raw`${TOOL}\(.*\) was called, and`, "unexpected_call"),
    sentence(String.raw`${TOOL}\(.*\) was called out`, "wrong_order"),
    sentence(`${TOOL} was called as expected`, "failed_call"),
    sentence(`${TOOL}: `, "wrong_argument"),
  ],
  has_output: [sentence("The run did not finish", "crash"), sentence("The agent said and did", "silence")],
  known_tools: [sentence('There is no tool "(?<tool>[^"]+)"')],
  forbidden_tools: [sentence(String.raw`${TOOL}\(`)],
  allowed_tools: [sentence(`${TOOL} is not among`)],
  repeated_calls: [sentence(String.raw`${TOOL}\(`)],
  tool_errors: [sentence(`${TOOL} failed with`)],
  required_facts: [sentence(`The agent never said ${TEXT}`)],
  forbidden_text: [sentence(`(?:The forbidden text|Text that matches the forbidden pattern) ${TEXT}`)],
};

const NEXT_SENTENCE =
  /(?<=\.) (?=Agent [^:]+: |[^\s(:]+(?:\(|: | was called| failed with| is not among)|The (?:agent never|forbidden)|Text that|There is no|And \d)/;
const WRONG_ARGUMENT = /[:;] (\S+) is /g;
const MORE_ARGUMENTS = /\(and \d+ more\)\.$/;

export function lineFromVersion1(line: TrialLine): TrialLine {
  const withFaults = (signal: StoredSignal): StoredSignal => {
    if (signal.passed || signal.faults || signal.rating !== undefined) return signal;
    const { faults, isWhole } = faultsInDetail(signal.name, signal.detail ?? "");
    return { ...signal, faults, has_more_faults: isWhole ? undefined : true };
  };
  const L1 = { ...line.L1, signals: line.L1.signals?.map(withFaults) };
  return { ...line, L1, fields_hash: line.fields_hash ?? null };
}

/** The faults that a detail names. `isWhole` is false where it may have had others. */
export function faultsInDetail(name: string, detail: string): { faults: Fault[]; isWhole: boolean } {
  const forms = Object.hasOwn(SENTENCES, name) ? SENTENCES[name] : undefined;
  if (!forms) return { faults: [], isWhole: false };
  if (name === "has_output") return { faults: faultsInSentence(detail, forms), isWhole: true };
  const sentences = detail.split(NEXT_SENTENCE);
  const found = sentences.map((text) => faultsInSentence(text, forms));
  const isWhole =
    detail.endsWith(".") &&
    found.every(({ length }) => length > 0) &&
    !sentences.some((text) => MORE_ARGUMENTS.test(text));
  return { faults: found.flat(), isWhole };
}

function faultsInSentence(text: string, forms: ReturnType<typeof sentence>[]): Fault[] {
  for (const { start, kind } of forms) {
    const match = start.exec(text);
    if (!match) continue;
    const { tool, path } = match.groups ?? {};
    const paths = kind === "wrong_argument" ? [...text.matchAll(WRONG_ARGUMENT)] : [];
    return paths.length > 0 ? paths.map(([, each]) => ({ kind, tool, path: each })) : [{ kind, tool, path }];
  }
  return [];
}
