// The grades that promptfoo and Inspect gave, as trials. Their files are read in traces/formats/.

import type { ComparedSide } from "../../domain/result.js";
import type { Usage } from "../../domain/trace.js";
import type { JsonRecord } from "../../io/read.js";
import { InputError } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields, asList, asName, asText, type Fields, isFields } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { quoted } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { inspectSamples, inspectUsage, sampleId } from "../../traces/formats/inspect.js";
import { promptfooRows, promptfooUsage, providerFailed } from "../../traces/formats/promptfoo.js";

export interface ScoredTrial {
  id: string;
  scenario?: string;
  /** Undefined where the trial could not be scored. */
  pass: boolean | undefined;
  scores: Record<string, number>;
  usage: Usage;
  /** A fingerprint of each assertion that scored it, where the results say. */
  assertions?: string[];
}

export interface Scored {
  trials: ScoredTrial[];
  agent: Pick<ComparedSide, "models" | "version">;
}

function numbersIn(values: Fields): Record<string, number> {
  return Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, number] => Number.isFinite(entry[1])),
  );
}

/** What `promptfoo eval -o` writes as JSON or JSONL. Undefined for any other records. */
export function promptfooResults(records: JsonRecord[], file: string): Scored | undefined {
  if (promptfooRows(records[0]?.value).length === 0) return undefined;
  const rows = records
    .flatMap(({ value }) => (isFields(asFields(value).results) ? promptfooRows(value) : [asFields(value)]))
    // JSONL has the rows in the order in which they finished.
    .sort((a, b) => Number(a.promptIdx) - Number(b.promptIdx) || Number(a.testIdx) - Number(b.testIdx));
  refuseRepeats(
    rows.flatMap(({ id }) => asName(id) ?? []),
    "result",
    file,
  );
  const [testName, columnName] = [testNames(rows), columnLabels(rows)];
  const trials = rows.map((row): ScoredTrial => {
    const metadata = asFields(asFields(row.testCase).metadata);
    const column = columnName(row);
    const isError = providerFailed(row) || typeof row.success !== "boolean";
    const { assert, threshold } = asFields(row.testCase);
    return {
      id: column ? `${testName(row)} [${column}]` : testName(row),
      scenario: column || asName(metadata.scenario ?? metadata.category),
      ...(isError ? { pass: undefined, scores: {} } : gradeOf(row)),
      assertions: isFields(row.testCase) ? assertionsIn(assert, threshold) : undefined,
      usage: promptfooUsage(row),
    };
  });
  return { trials, agent: { models: [...new Set(rows.map(providerOf))], version: null } };
}

/** promptfoo fails an assertion whose grading model gave no answer, which says nothing of the agent. */
function gradeOf(row: Fields): Pick<ScoredTrial, "pass" | "scores"> {
  const { success, score, namedScores, gradingResult, testCase } = row;
  const all = singleResults(gradingResult);
  const graded = all.filter(({ metadata }) => !asFields(metadata).graderError);
  if (graded.length === all.length)
    return { pass: success === true, scores: numbersIn({ score, ...asFields(namedScores) }) };
  // Without a threshold, one assertion that truly failed decides the test.
  const isDecided =
    !success && asFields(testCase).threshold === undefined && graded.some(({ pass }) => !pass);
  return { pass: isDecided ? false : undefined, scores: {} };
}

function singleResults(result: unknown): Fields[] {
  const parts = asList(asFields(result).componentResults);
  return parts.length === 0 ? [asFields(result)] : parts.flatMap(singleResults);
}

/** What each assertion asks. Its provider is left out, since results hold that with its state. */
function assertionsIn(listed: unknown, needed: unknown): string[] {
  return asList(listed)
    .map(asFields)
    .map(({ type, value, threshold, weight = 1, transform, assert }) =>
      fingerprint([
        type,
        value,
        threshold,
        weight,
        transform,
        needed,
        assertionsIn(assert, undefined).sort(),
      ]),
    );
}

function providerOf({ provider }: Fields): string {
  return asName(asFields(provider).label) ?? asText(asFields(provider).id ?? provider);
}

/** A variable that holds a credential must not end up in a case's id. */
const SECRET = /(api_?key|token|secret|password|authorization)$/i;

/** A test has no id, and its index moves when another is added. So it goes by its description, or by its variables. */
function testNames(rows: Fields[]): (row: Fields) => string {
  const identify = (row: Fields): { key: string; short: string; long: string } => {
    const { description = row.description, vars = row.vars, metadata, assert } = asFields(row.testCase);
    const text = Object.entries(asFields(vars))
      .map(([name, value]) => `${name}=${SECRET.test(name) ? "***" : asText(value)}`)
      .sort()
      .join(", ");
    const shown = text.length > 60 ? `${cut(text, 50)} ${fingerprint(text).slice(0, 8)}` : text;
    const given = asName(asFields(metadata).case_id ?? asFields(vars).case_id ?? description);
    const long = [given, shown].filter(Boolean).join(": ") || "test";
    return { key: fingerprint([given, vars, assert]), short: given ?? long, long };
  };
  const tests = [...new Map(rows.map(identify).map((test) => [test.key, test])).values()];
  const names = new Map<string, string>();
  for (const [short, alike] of groupBy(tests, (test) => test.short)) {
    for (const [long, same] of groupBy(alike, (test) => test.long)) {
      for (const [at, { key }] of same.entries())
        names.set(key, alike.length === 1 ? short : at === 0 ? long : `${long} #${at + 1}`);
    }
  }
  return (row) => names.get(identify(row).key) as string;
}

/** One test under two providers or prompts is two cases, and never two trials. With one of each, the name is "". */
function columnLabels(rows: Fields[]): (row: Fields) => string {
  const promptOf = ({ promptIdx, prompt }: Fields): unknown => promptIdx ?? asFields(prompt).label;
  const prompts = new Map(
    [...groupBy(rows, providerOf)].map(([name, own]) => [name, [...new Set(own.map(promptOf))]]),
  );
  return (row) => {
    const own = prompts.get(providerOf(row)) ?? [];
    const parts = [
      prompts.size > 1 && providerOf(row),
      own.length > 1 && `prompt ${own.indexOf(promptOf(row)) + 1}`,
    ];
    return parts.filter(Boolean).join(", ");
  };
}

/** A result that is there twice would pose as a second trial, and make the verdict surer than it is. */
function refuseRepeats(keys: string[], noun: string, file: string): void {
  const [repeated] = [...groupBy(keys, (key) => key)].find(([, all]) => all.length > 1) ?? [];
  if (repeated !== undefined)
    throw new InputError(`The ${noun} ${quoted(repeated)} is there twice.`, "Remove the repeat.", { file });
}

/** Correct, partly correct, incorrect and no answer, as Inspect counts them. */
const GRADES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }));

/** Inspect's log in JSON. Undefined for any other record. */
export function inspectResults(log: Fields, file: string): Scored | undefined {
  if (!isFields(log.eval) || typeof log.status !== "string") return undefined;
  if (log.status !== "success") {
    throw new InputError(
      `The evaluation did not finish: its status is ${quoted(log.status)}.`,
      "Finish it with `inspect eval-retry`.",
      { file },
    );
  }
  const samples = inspectSamples(log, { file });
  if (!samples.some((sample) => scoresOf(sample).length > 0)) {
    throw new InputError(
      "The log has no scored samples.",
      "Run the task with a scorer, and keep its samples in the log.",
      { file },
    );
  }
  refuseRepeats(
    samples.map(({ id, epoch }) => `${asText(id)}, epoch ${asText(epoch)}`),
    "sample",
    file,
  );
  // Grades decide a pass or, where there are none, the first score does. A sample that lacks one of those has no pass.
  const fullest = samples.map(scoresOf).reduce((most, each) => (each.length > most.length ? each : most));
  const grades = fullest.filter(({ isGrade }) => isGrade);
  const deciding = (grades.length > 0 ? grades : fullest.slice(0, 1)).map(({ name }) => name);
  const trials = samples.map((sample): ScoredTrial => {
    const scores = sample.error ? [] : scoresOf(sample);
    const marks = scores.filter(({ name }) => deciding.includes(name));
    const { scenario, category } = asFields(sample.metadata);
    return {
      id: sampleId(sample),
      scenario: asName(scenario ?? category),
      pass: marks.length < deciding.length ? undefined : marks.every(({ value }) => value >= 1),
      // One grade is the pass itself, and testing it twice would waste alpha.
      scores: Object.fromEntries(
        scores.filter(({ isGrade }) => grades.length > 1 || !isGrade).map(({ name, value }) => [name, value]),
      ),
      usage: inspectUsage(sample),
    };
  });
  const { model, revision } = log.eval;
  return { trials, agent: { models: [asText(model)], version: asName(asFields(revision).commit) ?? null } };
}

/** Each scorer's value, or each of its values where it gives several by name. */
function scoresOf({ scores, score }: Fields): { name: string; value: number; isGrade: boolean }[] {
  const named = Object.entries(asFields(scores ?? (score && { score }))).flatMap(
    ([scorer, found]): [string, unknown][] => {
      const { value } = asFields(found);
      return isFields(value)
        ? Object.entries(value).map(([key, inner]) => [`${scorer}_${key}`, inner])
        : [[scorer, value]];
    },
  );
  return named.flatMap(([name, given]) => {
    const grade = GRADES.get(asText(given).toLowerCase());
    const value = grade ?? Number(asName(given));
    return Number.isFinite(value) ? [{ name, value, isGrade: grade !== undefined }] : [];
  });
}
