import {
  ACTION,
  type Diagnosis,
  type DoctorResult,
  type InitContext,
  type InitResult,
  type Need,
  type NotCarried,
  RECORDINGS_FOLDER,
} from "../domain/setup.js";
import { finalAnswer, type Trace } from "../domain/trace.js";
import type { Commands } from "../text/commands.js";
import { describePlace } from "../text/errors.js";
import { asText } from "../text/json.js";
import { groupBy } from "../text/keys.js";
import { significant } from "../text/numbers.js";
import { count, list, quoted } from "../text/phrases.js";
import { bullets, paragraph, type Section, verbatim } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";
import { ADD_CHECKS, adviceSection } from "./wording/planted.js";

export function renderInit({ written, kept, drafted, imported, next }: InitResult, style: Style): string {
  const lead = [
    kept.length > 0 && `Left as they were: ${list(kept)}.`,
    imported && `Imported ${count(imported.cases, "case")}.`,
    drafted && `Drafted ${count(drafted.cases, "case")} from ${count(drafted.traces, "trace")}.`,
    drafted?.left_out.length && `Left out, for want of a good trace: ${list(drafted.left_out)}.`,
  ];
  return renderOutline(
    {
      tone: "good",
      headline: written.length > 0 ? `Wrote ${list(written)}` : "Every file was there already",
      lead: lead.filter((line) => typeof line === "string").map((line) => [line]),
      sections: [
        ...notCarriedOver(imported?.not_carried_over ?? []),
        { title: "Next", blocks: bullets(next.map((step) => [step])) },
      ],
    },
    style,
  );
}

/** Every loss is listed. One that many cases share, such as a default assertion, is listed once. */
function notCarriedOver(losses: NotCarried[]): Section[] {
  const items = [...groupBy(losses, ({ what, why }) => `${what}\n${why}`).values()].map((same) => {
    const { what, why } = same[0] as NotCarried;
    const places = list([...new Set(same.map((loss) => loss.case ?? loss.file))]);
    return { line: [verbatim(what)], details: [["In ", verbatim(places), `. ${why}`]] };
  });
  return items.length === 0 ? [] : [{ title: "Not carried over", blocks: [{ kind: "list", items }] }];
}

const TITLES: Record<Diagnosis["level"], string> = {
  ok: "In order",
  skipped: "Not checked",
  warning: "Warnings",
  error: "Errors",
};

function traceSection({ case_id, trial, place, steps, crash, model, usage }: Trace): Section {
  const items = steps.map(({ role, agent, text, calls }) => ({
    line: [`${role}${agent === undefined ? "" : ` (${agent})`}: `, verbatim(text)],
    details: calls.flatMap(({ name, args, result, failed }) => [
      ["calls ", verbatim(`${name} ${asText(args)}`)],
      result ? [failed ? "which fails: " : "which gives: ", verbatim(result.text)] : ["which has no result"],
    ]),
  }));
  const facts = Object.entries({ crash, model, ...usage }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${typeof value === "number" ? significant(value, 9) : value}`,
  );
  const source = `Case ${quoted(case_id)}, trial ${trial}${place ? `, from ${describePlace(place)}` : ""}`;
  return {
    title: "The trace as it was read",
    blocks: [
      paragraph(verbatim(source)),
      { kind: "list", items },
      paragraph("Final answer: ", verbatim(finalAnswer({ steps }) || "(none)")),
      ...(facts.length > 0 ? [paragraph(verbatim(facts.join(", ")))] : []),
    ],
  };
}

export function renderDoctor({ errors, warnings, findings, trace }: DoctorResult, style: Style): string {
  const sections = Object.entries(TITLES).flatMap(([level, title]): Section[] => {
    const items = findings
      .filter((finding) => finding.level === level)
      .map((finding) => ({ line: [finding.message], details: "mend" in finding ? [[finding.mend]] : [] }));
    return items.length > 0 ? [{ title, blocks: [{ kind: "list", items }] }] : [];
  });
  sections.push(
    ...findings.flatMap((finding) => adviceSection("mend" in finding ? finding.advice : undefined)),
  );
  if (trace) sections.push(traceSection(trace));
  const tone = errors > 0 ? "bad" : warnings > 0 ? "warn" : "good";
  const headline =
    errors + warnings > 0 ? `${count(errors, "error")} and ${count(warnings, "warning")}` : "Nothing to fix";
  return renderOutline({ tone, headline, lead: [], sections }, style);
}

const FEW_CASES = 10;

const WHY_NEEDED: Record<Need, string> = {
  judge: "Some cases have `criteria`, which only a judge checks.",
  "verify.judge":
    "Some cases have `expect.answer`, which only that judge reads. Or write it as `expect.contains`.",
  "user.model": "Some cases have a goal, and a model must play their user.",
};

/** What is left to do after `init`, in order. */
export function stepsAfterInit(
  result: Omit<InitResult, "next">,
  context: InitContext,
  commands: Commands,
): string[] {
  const { config, workflow, hasAgent, runsAgent } = context;
  const wrote = (file: string): boolean => result.written.includes(file);
  const command = (name: string): string => `\`${commands.of(name)}\``;
  const steps = [
    wrote(config) && !hasAgent && `Set \`agent.command\` in ${config}: no agent was found.`,
    ...context.missing.map(
      (need) => `Set \`${need}\` in ${config}, or no run can start. ${WHY_NEEDED[need]}`,
    ),
    stepForCases(result, context),
    wrote(context.cases) &&
      (result.imported?.cases ?? 0) + (result.drafted?.cases ?? 0) < FEW_CASES &&
      `With fewer than ${FEW_CASES} cases, most runs end inconclusive. Add more, and \`pin\` will say how many are enough.`,
    context.services.length > 0 &&
      `Check \`agent.record.services\` in ${config}. The agent called ${list(context.services, 20)}: a pull request replays those calls, and a pin and a release make them for real.`,
    wrote(context.cases) &&
      context.areMostlyUnchecked &&
      `Over half of the cases are unchecked: they expect nothing. Unless the agent's tools change something in them, \`pr\` and \`release\` will fail whenever its answers change. ${ADD_CHECKS}`,
    result.read_only_tools.length > 0 &&
      !wrote(config) &&
      `Set \`checks.read_only_tools\` in ${config}. The drafts take it that these change nothing: ${list(result.read_only_tools, 20)}.`,
    `Run ${command("pin")} on a version of the agent that you trust, then ${command("run")} after each change. ${command("doctor")} finds weak spots.`,
    wrote(config) &&
      (runsAgent
        ? `Commit ${RECORDINGS_FOLDER}/ with the baseline. It holds whole conversations, with secrets and card numbers masked. To keep none, remove \`recordings\` from ${config}.`
        : "Commit the cases and the baseline. The traces are not copied, and need not be committed."),
    ...(wrote(workflow) ? stepsForWorkflow(context) : []),
  ];
  return steps.filter((step) => typeof step === "string");
}

function stepsForWorkflow({
  workflow,
  runsAgent,
  installs,
  keys,
  knowsAction,
}: InitContext): (string | false)[] {
  return [
    !knowsAction && `In ${workflow}, replace OWNER in \`${ACTION}\` with the account that hosts Tiergate.`,
    !runsAgent &&
      `In ${workflow}, fill in the step that records traces. Old traces say nothing about a later change to the agent.`,
    runsAgent && !installs && `In ${workflow}, install what your agent needs, or start its server.`,
    keys.length > 0 &&
      `Store the agent's key as a secret of the repository. The workflow passes on ${list(keys, 20)}.`,
  ];
}

function stepForCases(
  { drafted, imported, written }: Omit<InitResult, "next">,
  { cases, config }: InitContext,
): string | undefined {
  const made = imported ?? drafted;
  const noun = imported ? "cases" : "drafts";
  if (!written.includes(cases))
    return made ? `The ${noun} were not saved, as ${cases} exists. Move it away to get them.` : undefined;
  if (!made) {
    return `Replace the starter cases in ${cases} with real requests, and give each an \`expect\`. As they are, they only check that the agent answers.`;
  }
  const weak =
    made.unguarded.length > 0
      ? ` An idle agent would pass ${list(made.unguarded)}: add \`expect.contains\` or \`expect.calls\` there, or a judge.`
      : "";
  const use = written.includes(config) ? "" : ` Name that file under \`cases\` in ${config}.`;
  const caveat = imported
    ? " An expected call must succeed, unless you give it `may_fail: true`."
    : " Drafts expect what the agent did, right or wrong.";
  return `Read the ${noun} in ${cases}.${caveat}${weak}${use}`;
}
