import type { Case } from "../../domain/case.js";
import { fingerprint } from "../../text/fingerprint.js";
import { fold } from "../../text/fold.js";
import { asFields } from "../../text/json.js";
import { maskDeep } from "../../text/mask.js";
import type { Redact } from "./redact.js";
import type { Reviewed } from "./reviewed.js";

type Entry = Pick<Case, "id" | "input" | "metadata">;

function inputKey(input: unknown): string {
  return fingerprint(maskDeep(input, (text) => fold(text).trim()));
}

/** The regression set, for telling whether it has a trace's task already. */
export class KnownCases {
  private readonly ids = new Set<string>();
  private readonly byInput = new Map<string, string>();
  private readonly byOrigin = new Map<unknown, string>();

  constructor(cases: readonly Entry[]) {
    for (const each of cases) this.add(each);
  }

  add({ id, input, metadata }: Entry): void {
    this.ids.add(id);
    this.byInput.set(inputKey(input), id);
    this.byOrigin.set(asFields(metadata.origin).trace_hash, id);
  }

  hasId(id: string): boolean {
    return this.ids.has(id);
  }

  hasOrigin(traceHash: string): boolean {
    return this.byOrigin.has(traceHash);
  }

  /** The case that the trace ran on, that was made from it, or that asks the same but for case and spacing. */
  caseFor({ trace_hash, run, decided, input }: Reviewed, redact: Redact): string | undefined {
    // A production trace's id is its own, and may equal a case's by chance.
    if (run.stage !== "patrol" && this.ids.has(decided.case_id)) return decided.case_id;
    return (
      this.byOrigin.get(trace_hash) ??
      this.byInput.get(inputKey(input)) ??
      this.byInput.get(inputKey(redact(input)))
    );
  }
}
