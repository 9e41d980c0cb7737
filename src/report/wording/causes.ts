import { TINY } from "../../domain/metric.js";
import type { Cause } from "../../domain/result.js";
import type { Fault, Signal } from "../../domain/signal.js";
import { isSpeech } from "../../domain/trace.js";
import type { Transcript } from "../../domain/transcript.js";
import type { CauseWithExample, FoundCause } from "../../gate/causes.js";
import { dimensionRating, fitsFault, type Likeness } from "../../gate/findings.js";
import { fixed, percent } from "../../text/numbers.js";
import { count, LONGEST_NAME } from "../../text/phrases.js";
import { cut, oneLine } from "../../text/safe.js";
import { alignSteps, firstDifference, type StepPair, shortDiff } from "../alignment.js";

const TOOLS_NAMED = 3;

/** A user's name as code. A backtick in it would end that early. */
function code(name: string): string {
  return `\`${cut(oneLine(name), LONGEST_NAME).replaceAll("`", "'") || " "}\``;
}

/** The names of a group, ready for a sentence, and the word for one case or for several. */
interface Parts {
  tool?: string;
  path?: string;
  /** The tool, or else those that it mostly is. */
  which: string;
  hasTool: boolean;
  either: (one: string, many: string) => string;
}

/** A predicate starts with its verb as it is for several cases: "call", "fail". "miss" and "crash" add -es for one. */
type Predicate = (parts: Parts) => string;

const argument = (adjective: string, path: string | undefined): string =>
  path ? `${/^[aeiou]/.test(adjective) ? "an" : "a"} ${adjective} ${path}` : `${adjective} arguments`;

const BY_KIND: Record<string, Predicate> = {
  unexpected_call: ({ tool, which, either }) =>
    tool ? `call ${tool} when ${either("it", "they")} should not` : `make unexpected calls to ${which}`,
  missing_call: ({ tool, which }) =>
    tool ? `skip an expected call to ${tool}` : `skip expected calls to ${which}`,
  wrong_argument: ({ which, path }) => `call ${which} with ${argument("wrong", path)}`,
  failed_call: ({ which }) => `get an error from ${which}`,
  wrong_order: ({ which }) => `call ${which} in the wrong order`,
  new_call: ({ which }) => `make a call to ${which} that is not usual`,
  dropped_call: ({ which }) => `skip a usual call to ${which}`,
  changed_argument: ({ which, path }) => `call ${which} with ${argument("different", path)}`,
  unsourced_id: () => "use an id that has no source",
  unsourced_amount: () => "state an amount that has no source",
  crash: () => "crash or fail to finish",
  silence: () => "end without a word or a call",
  wrong_state: ({ path }) => (path ? `leave a wrong ${path} in the state` : "leave a wrong state"),
  no_state: () => "report no state",
  missed_criterion: ({ path }) => (path ? `miss the criterion ${path}` : "miss a criterion"),
};

const BY_CHECK: Record<string, Predicate> = {
  expected_calls: ({ tool }) => `differ from the expected calls${tool ? ` to ${tool}` : ""}`,
  usual_actions: ({ tool }) => `differ from the usual calls${tool ? ` to ${tool}` : ""}`,
  unsourced_facts: () => "state an id or an amount that has no source",
  has_output: () => "give no answer",
  known_tools: ({ tool, which }) =>
    tool ? `call ${tool}, which does not exist` : `call unknown tools: ${which}`,
  valid_arguments: ({ which, path }) => `call ${which} with ${argument("invalid", path)}`,
  forbidden_tools: ({ tool, which }) =>
    tool ? `call ${tool}, which is forbidden` : `call forbidden tools: ${which}`,
  allowed_tools: ({ which }) => `call ${which} from an agent that may not`,
  forbidden_text: ({ path }) => (path ? `say ${path}, which is forbidden` : "say something forbidden"),
  required_facts: ({ path }) => `leave ${path ?? "a required fact"} out of the answer`,
  output_format: () => "answer in the wrong format",
  length: () => "give an answer that is too long or too short",
  repeated_calls: ({ which }) => `repeat a call to ${which}`,
  tool_errors: ({ which }) => `get an error from ${which}`,
  turn_budget: () => "go over the budget of turns",
  call_budget: () => "go over the budget of calls",
  token_budget: () => "go over the budget of tokens",
  cost_budget: () => "go over the budget of cost",
  time_budget: () => "go over the budget of time",
  max_turns: () => "reach `user.max_turns` before the conversation ends",
  outcome: () => "end with a failed outcome",
  verifier: () => "fail the verifier",
  label: () => "match a conversation that was labelled bad",
};

function lookUp<T>(table: Record<string, T>, key: string | undefined): T | undefined {
  return key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

function predicate({ check, kind, rating, score }: Likeness, parts: Parts): string {
  // Rounded up, so that "or less" holds for every case.
  if (score !== undefined)
    return `score ${Math.ceil(1000 * score - TINY) / 1000}${score > 0 ? " or less" : ""} on ${code(check)}`;
  if (rating !== undefined)
    return `score ${rating === 1 ? "1 of 5" : `${rating} of 5 or less`} on ${code(check)}`;
  const known = lookUp(BY_KIND, kind) ?? lookUp(BY_CHECK, check);
  if (known) return known(parts);
  // Of the checks that users name, only a policy says which call is at fault.
  return parts.hasTool
    ? `call ${parts.which} against the policy ${code(check)}`
    : `fail the check ${code(check)}`;
}

/** "a, b or c". */
function anyOf(names: string[]): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} or ${names.at(-1)}`;
}

function forOneCase(words: string): string {
  const singular = (verb: string): string => (/(ss|sh|ch|o)$/.test(verb) ? `${verb}es` : `${verb}s`);
  return words.replace(
    /^(\w+)( or fail)?/,
    (_, verb: string, more = "") => singular(verb) + (more && `${more}s`),
  );
}

/** `unit` is what its cases are called. */
export function wordCause(
  { found, trace, signal, transcript, rerun }: CauseWithExample,
  unit: string,
): Cause {
  const fault = signal.faults?.find((each) => fitsFault(found.likeness, each));
  const diff = transcript ? causeDiff(transcript, signal, fault) : [];
  const finding = exampleFinding(signal);
  return {
    summary: causeSummary(found, unit),
    cases: found.cases,
    baseline: found.baseline?.cases ?? null,
    check: found.likeness.check,
    example: { case_id: trace.case_id, trial: trace.trial, finding, step: fault?.step, call: fault?.call },
    ...rerun,
    ...(diff.length > 0 && { diff }),
  };
}

/** Such as "8 cases now call `refund` when they should not, and 2 did before". `unit` is what a case is at this stage. */
export function causeSummary(cause: FoundCause, unit = "case"): string {
  const { likeness, cases, tools, scenario, baseline, excess } = cause;
  const isOne = cases.length === 1;
  const [tool, path] = [likeness.tool, likeness.path].map((name) => name && code(name));
  const shown = tools.slice(0, TOOLS_NAMED).map(code);
  const others = tools.length > TOOLS_NAMED ? ["other tools"] : [];
  const which = tool || anyOf([...shown, ...others]) || "a tool";
  const words = predicate(likeness, {
    tool,
    path,
    which,
    hasTool: tool !== undefined || tools.length > 0,
    either: (one, many) => (isOne ? one : many),
  });
  const who = `${count(cases.length, unit)}${scenario === undefined ? "" : ` of ${code(scenario)}`}`;
  const does = isOne ? forOneCase(words) : words;
  if (!baseline) return `${who} ${does}`;
  const atMost = baseline.isBound ? "at most " : "";
  const before = baseline.cases === 0 && !baseline.isBound ? "none" : `${atMost}${fixed(baseline.cases)}`;
  if (excess <= 0) return `${who} ${does}, and ${before} did before`;
  if (cases.length - baseline.cases >= excess / 2) return `${who} now ${does}, and ${before} did before`;
  // The same cases had it before, so only how often tells the sides apart.
  const often = `in ${percent(baseline.shareNow)} of ${isOne ? "its" : "their"} conversations`;
  return `${who} now ${does} ${often}, up from ${atMost}${percent(baseline.share)}`;
}

const LONGEST_FINDING = 400;
const LONGEST_QUOTE = 200;

/** What a check or the judge said of a cause's example. */
export function exampleFinding({ detail, score, judgement }: Signal): string {
  const said = cut(detail || `Its score is ${fixed(score, 2)}.`, LONGEST_FINDING);
  if (!judgement?.quote_found || judgement.quote === "") return said;
  return `${said} The judge quotes: "${cut(oneLine(judgement.quote), LONGEST_QUOTE)}"`;
}

const FAULT_LABELS: Record<string, string> = {
  unexpected_call: "not expected",
  failed_call: "expected, but it failed",
  wrong_order: "out of order",
  new_call: "not usual",
  unsourced_id: "an id with no source",
  unsourced_amount: "an amount with no source",
  missed_criterion: "misses a criterion",
  known_tools: "no such tool",
  forbidden_tools: "forbidden tool",
  allowed_tools: "not this agent's tool",
  forbidden_text: "forbidden text",
  output_format: "wrong format",
  length: "too long or too short",
  repeated_calls: "repeated",
  tool_errors: "tool error",
};

/** A few words to stand beside a faulty step, such as "wrong `date`". */
export function faultWords(check: string, { kind, path }: Fault): string {
  const what = path ? code(path) : "arguments";
  if (kind === "wrong_argument") return `wrong ${what}`;
  if (kind === "changed_argument") return `different ${what}`;
  if (check === "valid_arguments") return `invalid ${what}`;
  return lookUp(FAULT_LABELS, kind ?? check) ?? `fails ${code(check)}`;
}

/** How a cause's example differs from its pinned trial. Empty where nothing that is known of the two differs. */
function causeDiff(transcript: Transcript, signal: Signal, fault: Fault | undefined): string[] {
  const { before, steps } = transcript;
  if (!before) return [];
  if (!before.steps && signal.name === "usual_actions" && fault?.step !== undefined) {
    // The baseline has only hashes of what was usual, so only the new call can be shown.
    const { added } = shortDiff({ after: fault.step, differs: "calls" }, [], steps);
    return added.map((line) => `+ ${line}`);
  }
  if (!before.steps) return scoreDiff(before.signals, signal);
  const pinned = before.steps;
  const pairs = alignSteps(pinned, steps);
  // A fact that was left out has no step of its own, and the answer shows what was said in its place.
  const faultyStep =
    fault?.step ?? (signal.name === "required_facts" ? steps.findLastIndex(isSpeech) : undefined);
  const isFaulty = ({ before: left = -1, after, differs }: StepPair): boolean =>
    fault?.kind === "missing_call" || fault?.kind === "dropped_call"
      ? differs === "calls" && pinned[left]?.calls.some(({ name }) => name === fault.tool) === true
      : differs !== false && after !== undefined && after === faultyStep;
  const [first, faulty] = [firstDifference(pairs, before.twin), pairs.find(isFaulty)];
  // Two separate runs part at some harmless step. A replayed twin parts where the change took effect.
  const shown = new Set(before.twin ? [first, faulty] : [faulty ?? first]);
  return [...shown].flatMap((pair, at) => {
    if (!pair) return [];
    const { removed, added } = shortDiff(pair, pinned, steps);
    // A skipped step has no counterpart, so what the agent did next stands in its place.
    const next = pairs.slice(pairs.indexOf(pair) + 1).find(({ after }) => after !== undefined);
    if (pair.after === undefined && next)
      added.push(...shortDiff({ after: next.after, differs: "wording" }, pinned, steps).added);
    return [
      ...(at > 0 ? ["  …"] : []),
      ...removed.map((line) => `- ${line}`),
      ...added.map((line) => `+ ${line}`),
    ];
  });
}

/** Without recordings, only a score says more than the cause's own sentence. */
function scoreDiff(before: Signal[], signal: Signal): string[] {
  const pinned = before.find(({ name, tier }) => name === signal.name && tier === signal.tier);
  const isScored = (each: Signal): boolean =>
    dimensionRating(each) !== undefined || (each.passed && each.score < 1);
  if (!pinned || ![pinned, signal].some(isScored) || resultWords(pinned) === resultWords(signal)) return [];
  return [`- ${resultWords(pinned)}`, `+ ${resultWords(signal)}`];
}

function resultWords(signal: Signal): string {
  const [check, rating] = [cut(oneLine(signal.name), LONGEST_NAME), dimensionRating(signal)];
  if (rating !== undefined) return `scores ${rating} of 5 on ${check}`;
  if (signal.passed && signal.score < 1) return `scores ${fixed(signal.score, 2)} on ${check}`;
  return `${signal.passed ? "passes" : "fails"} ${check}`;
}
