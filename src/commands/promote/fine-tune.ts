import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readTools } from "../../cases/tools.js";
import type { Project } from "../../config/load.js";
import type { Dimension } from "../../config/rubric.js";
import { loadRubric } from "../../config/rubric.js";
import { callsOf, type Step } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { readJsonLines } from "../../io/read.js";
import { jsonLines, writeWhole } from "../../io/write.js";
import { mergedRatings } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields, type Fields } from "../../text/json.js";
import { toChatMessages } from "../../traces/write.js";
import { readRegressionSet } from "./case-file.js";
import { KnownCases } from "./known.js";
import type { PromoteRequest } from "./promote.js";
import { type Redact, redactorFor } from "./redact.js";
import { contentOf, gatherReviewed, type Left, type Reviewed, skippedTraces } from "./reviewed.js";

export type NotExported = "failed" | "lucky" | "in_regression_set" | "incomplete" | "duplicate";

export interface FineTuneResult {
  file: string;
  written: boolean;
  exported: number;
  left_out: Left<NotExported>[];
}

/** Writes the good traces as chat JSONL: none that was right by luck, and none that the gate would test on. */
export async function exportFineTuning(
  project: Project,
  request: Pick<PromoteRequest, "runs" | "dryRun"> & { file: string },
  host: Host,
): Promise<FineTuneResult> {
  const { config, dir } = project;
  const file = resolve(host.cwd, request.file);
  await refuseOtherData(file);
  const known = new KnownCases((await readRegressionSet(project)).cases);
  const { traces } = await gatherReviewed(request.runs ?? [], project, host.cwd);
  const critical = (await loadRubric(project)).dimensions.filter((dimension) => dimension.critical);
  const redactor = redactorFor(config.promote.redact);
  const conversations = new Map<string, Fields[]>();
  const left_out: Left<NotExported>[] = [];
  for (const trace of traces) {
    const redact = redactor(contentOf(trace));
    const left = whyNot(trace, critical, known.caseFor(trace, redact));
    const messages = left ? [] : messagesOf(taught(trace), redact);
    if (left || conversations.has(fingerprint(messages)))
      left_out.push(left ?? skippedTraces(trace, "duplicate"));
    else conversations.set(fingerprint(messages), messages);
  }
  const defined = config.tools === undefined ? undefined : await readTools(resolve(dir, config.tools));
  const tools = defined?.map((tool) => ({ type: "function", function: tool }));
  const written = conversations.size > 0 && !request.dryRun;
  if (written)
    await writeWhole(file, jsonLines([...conversations.values()].map((messages) => ({ messages, tools }))));
  return { file: request.file, written, exported: conversations.size, left_out };
}

/** An earlier export is replaced. Cases, labels or traces that were named by mistake are not. */
async function refuseOtherData(file: string): Promise<void> {
  if (!existsSync(file)) return;
  for await (const { value } of readJsonLines(file)) {
    const { messages, tools: _tools, ...others } = asFields(value);
    if (messages && Object.keys(others).length === 0) return;
    throw new InputError("The file holds something other than an earlier export.", "Name another.", { file });
  }
}

function whyNot(
  trace: Reviewed,
  critical: Dimension[],
  twin: string | undefined,
): Left<NotExported> | undefined {
  if (!trace.good) return skippedTraces(trace, "failed");
  const rated = mergedRatings(trace.label?.labels ?? []);
  const fault =
    trace.decided.signals.find((signal) => signal.critical && !signal.passed) ??
    critical.find(({ name, floor }) => (rated.get(name) ?? floor) < floor);
  if (fault) return skippedTraces(trace, "lucky", fault.name);
  if (twin !== undefined) return skippedTraces(trace, "in_regression_set", twin);
  const steps = taught(trace);
  const isWhole =
    trace.transcript.crash === undefined &&
    steps.some(({ role }) => role === "user") &&
    steps.every(({ role }) => role !== "tool") &&
    callsOf({ steps: steps.slice(0, -1) }).every(({ result }) => result);
  return isWhole ? undefined : skippedTraces(trace, "incomplete");
}

/** Up to the agent's last turn. What follows it teaches nothing, and trainers refuse it. */
function taught({ transcript: { steps } }: Reviewed): Step[] {
  return steps.slice(0, steps.findLastIndex(({ role }) => role === "assistant") + 1);
}

/** Only what was said is redacted. A field named `name` or `text` must not take a step's own keys with it. */
function messagesOf(steps: Step[], redact: Redact): Fields[] {
  const plain = steps.map(
    ({ role, text, calls }, at): Step => ({
      role,
      text: redact(text),
      calls: calls.map(({ result, ...call }) => ({
        ...call,
        args: redact(call.args),
        result: result && at < steps.length - 1 ? { text: redact(result.text), is_error: false } : undefined,
      })),
    }),
  );
  return toChatMessages(plain);
}
