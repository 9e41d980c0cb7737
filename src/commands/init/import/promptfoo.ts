// Turns promptfoo's tests into cases.

import { isForeignExpectation } from "../../../cases/record.js";
import { InputError } from "../../../text/errors.js";
import { asFields, asList, asName, asText, type Fields, isFields, valueAt } from "../../../text/json.js";
import { exactValue, keepDigits } from "../../../text/long-integers.js";
import { fixed } from "../../../text/numbers.js";
import { addAssertions } from "./assertions.js";
import { Converted, Unconvertible } from "./converted.js";
import { Suite } from "./promptfoo-files.js";

const MOST_VARIANTS = 10_000;

export async function convertSuite(
  data: unknown,
  file: string,
): Promise<{ tests: Converted[]; rest: Converted }> {
  const suite = new Suite(data, file);
  const prompt = await onlyPrompt(suite);
  const tests: Converted[] = [];
  for (const test of await suite.tests()) {
    for (const vars of variants(test, file)) tests.push(await convertTest({ ...test, vars }, prompt, suite));
  }
  for (const key of ["redteam", "extensions", "derivedMetrics"].filter((each) => suite.config[each])) {
    suite.rest.lose(key, undefined, "Tiergate has nothing like it.");
  }
  return { tests, rest: suite.rest };
}

/** The config's prompt, if it has just one and that is text with plain variables. */
async function onlyPrompt(suite: Suite): Promise<string | undefined> {
  const prompts = [suite.config.prompts ?? []].flat();
  const { raw, id } = asFields(prompts[0]);
  const named = raw ?? id ?? prompts[0];
  const isPath = typeof named === "string" && /^[^\s{:]+\.\w{1,5}(:\w+)?$/.test(named);
  // A prompt that cannot be read is listed below, and the tests are worth having without it.
  const text = await suite.load(isPath ? `file://${named}` : named).catch(() => undefined);
  const isPlain =
    typeof text === "string" && !TEMPLATE.test(text.replace(VARIABLE, "")) && !/^\s*\[|^---$/m.test(text);
  if (prompts.length === 1 && isPlain) return text;
  for (const prompt of prompts)
    suite.rest.lose("prompt", prompt, "The agent gets the test's variables, and must build its own prompt.");
  return undefined;
}

/** A list of texts in a variable makes one test for each of them. */
function variants({ vars, options }: Fields, file: string): Fields[] {
  let all = [asFields(vars)];
  if (asFields(options).disableVarExpansion) return all;
  for (const [name, values] of Object.entries(asFields(vars))) {
    if (!Array.isArray(values) || typeof values[0] !== "string") continue;
    if (all.length * values.length > MOST_VARIANTS) {
      throw new InputError(
        `A test's lists of variables make over ${fixed(MOST_VARIANTS)} cases.`,
        "Shorten them.",
        { file },
      );
    }
    all = all.flatMap((each) => values.map((value) => keepDigits({ ...each, [name]: value }, each)));
  }
  return all;
}

async function convertTest(given: Fields, prompt: string | undefined, suite: Suite): Promise<Converted> {
  const test = new Converted();
  const vars = asFields(given.vars);
  const metadata = asFields(given.metadata);
  test.id = asName(metadata.case_id ?? vars.case_id);
  test.name = asName(given.description);
  test.scenario = asName(metadata.scenario ?? metadata.category);
  const { loaded, isWhole } = await loadVariables(test, vars, suite);
  const assertions = asList(given.assert);
  await addAssertions(test, assertions, async (value) => filledIn(await suite.load(value), loaded), given);
  loseOptions(test, given);

  // A variable that only the assertions use holds the right answer, which the agent must not see.
  const [asserted, asked] = [variablesIn(asText(assertions)), variablesIn(prompt ?? "")];
  const names = Object.keys(loaded).filter((name) => name !== "case_id");
  const unasserted = names.filter((name) => asked.includes(name) || !asserted.includes(name));
  const seen =
    prompt === undefined ? names.filter((name) => !(asserted.includes(name) && isAnswer(name))) : unasserted;
  const own = keepDigits(Object.fromEntries(seen.map((name) => [name, loaded[name]])), loaded);
  if (isWhole) test.input = inputFrom(own, prompt, asFields(given.options));
  test.metadata =
    prompt !== undefined && seen.some((name) => !asked.includes(name))
      ? { ...metadata, vars: own }
      : metadata;
  return test;
}

/** A variable may name a file, or be made of others. A test is not whole if one of its files cannot be read. */
async function loadVariables(
  test: Converted,
  vars: Fields,
  suite: Suite,
): Promise<{ loaded: Fields; isWhole: boolean }> {
  const loaded = keepDigits({ ...vars }, vars);
  let isWhole = true;
  for (const [name, value] of Object.entries(vars)) {
    const usesOthers = /^[^[{]*\{\{\s*(env\.|[\w.]+\s*(\||\}\}))/.test(asText(value));
    try {
      loaded[name] = usesOthers ? filledIn(value, vars) : await suite.load(value);
    } catch (error) {
      if (!(error instanceof Unconvertible)) throw error;
      test.lose(
        `the variable ${name}`,
        value,
        `${usesOthers ? "It was kept as it is written. " : ""}${error.message}`,
      );
      isWhole &&= usesOthers;
    }
  }
  return { loaded, isWhole };
}

/** Without a prompt to tell which variables the model got, only their names can. */
function isAnswer(name: string): boolean {
  return isForeignExpectation([name, true]);
}

/** The request as promptfoo's provider got it or, without a prompt, the variables. */
function inputFrom(vars: Fields, prompt: string | undefined, { prefix, suffix }: Fields): unknown {
  if (prompt !== undefined) {
    return (
      asText(prefix) +
      prompt.replace(VARIABLE, (_, path: string) => variableText(vars, path) ?? "") +
      asText(suffix)
    );
  }
  const [only, ...more] = Object.values(vars);
  return more.length === 0 && (only === undefined || typeof only === "string") ? only : vars;
}

function loseOptions(test: Converted, { threshold, assertScoringFunction, options }: Fields): void {
  const everyOne = "Every expectation of a case must hold.";
  if (threshold !== undefined && Number(threshold) < 1) test.lose("threshold", threshold, everyOne);
  if (assertScoringFunction) test.lose("assertScoringFunction", assertScoringFunction, everyOne);
  for (const key of ["transform", "postprocess", "transformVars", "storeOutputAs"]) {
    const value = asFields(options)[key];
    if (value) test.lose(key, value, "Checks read the agent's own answer to the case's own input.");
  }
}

const VARIABLE = /\{\{\s*([\p{L}\d_.]+)\s*\}\}/gu;
const TEMPLATE = /\{[{%]/;

function variablesIn(template: string): string[] {
  return [...template.matchAll(/(?:\{\{\s*|vars(?:\.|\[\\?['"]))([\p{L}\d_]+)/gu)].map(
    ([, name]) => name as string,
  );
}

function variableText(vars: Fields, path: string): string | undefined {
  const value = Object.hasOwn(vars, path) ? exactValue(vars, path) : valueAt(vars, path);
  return value === undefined ? undefined : asText(value);
}

/** An assertion's value with the test's variables put in. Throws Unconvertible on any other template. */
function filledIn(value: unknown, vars: Fields): unknown {
  if (Array.isArray(value))
    return keepDigits(
      value.map((item) => filledIn(item, vars)),
      value,
    );
  if (isFields(value)) {
    const entries = Object.entries(value).map(([key, inner]) => [key, filledIn(inner, vars)]);
    return keepDigits(Object.fromEntries(entries), value);
  }
  if (typeof value !== "string") return value;
  const unknown = value.replace(VARIABLE, (found, path: string) =>
    variableText(vars, path) === undefined ? found : "",
  );
  if (TEMPLATE.test(unknown))
    throw new Unconvertible("Only a test's own variables are filled in, without filters.");
  return value.replace(VARIABLE, (_, path: string) => variableText(vars, path) ?? "");
}
