import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readTools } from "../../cases/tools.js";
import type { Project } from "../../config/load.js";
import { type Dimension, loadRubric } from "../../config/rubric.js";
import type { FineTuneResult, NotExported, SkippedTrace } from "../../domain/review.js";
import { callsOf, type Step } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { readJsonLines } from "../../io/read.js";
import { jsonLines, writeWhole } from "../../io/write.js";
import { mergedRatings } from "../../run/labels.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields, type Fields } from "../../text/json.js";
import { toChatMessages } from "../../traces/write.js";
import type { PromoteRequest } from "./promote.js";
import type { Redact } from "./redact.js";
import { KnownCases, readRegressionSet } from "./regression-set.js";
import { gatherReviewed, type Reviewed, skipTrace } from "./reviewed.js";

/** Writes the good traces as chat JSONL. It leaves out any that was right by luck, or that the gate tests on. */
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
  const conversations = new Map<string, Fields[]>();
  const left_out: SkippedTrace<NotExported>[] = [];
  for (const trace of traces) {
    const left = whyNot(trace, critical, known.caseFor(trace));
    const messages = left ? [] : redactedMessages(trainingSteps(trace), trace.redact);
    if (left || conversations.has(fingerprint(messages)))
      left_out.push(left ?? skipTrace(trace, "duplicate"));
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
  same?: string,
): SkippedTrace<NotExported> | undefined {
  if (!trace.good) return skipTrace(trace, "failed");
  const rated = mergedRatings(trace.label?.labels ?? []);
  const fault =
    trace.decided.signals.find((signal) => signal.critical && !signal.passed) ??
    critical.find(({ name, floor }) => (rated.get(name) ?? floor) < floor);
  if (fault) return skipTrace(trace, "lucky", fault.name);
  if (same !== undefined) return skipTrace(trace, "in_regression_set", same);
  const steps = trainingSteps(trace);
  const isWhole =
    trace.transcript.crash === undefined &&
    steps.some(({ role }) => role === "user") &&
    steps.every(({ role }) => role !== "tool") &&
    callsOf({ steps: steps.slice(0, -1) }).every(({ result }) => result);
  return isWhole ? undefined : skipTrace(trace, "incomplete");
}

/** The steps up to the agent's last turn. Later ones teach nothing, and training services refuse them. */
function trainingSteps({ transcript: { steps } }: Reviewed): Step[] {
  return steps.slice(0, steps.findLastIndex(({ role }) => role === "assistant") + 1);
}

/** Redacts each text by itself. Redacting a whole step would hide its own keys if a user lists `name` or `text`. */
function redactedMessages(steps: Step[], redact: Redact): Fields[] {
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
