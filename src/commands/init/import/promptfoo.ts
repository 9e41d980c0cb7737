// Turns promptfoo's tests into cases.

import { isForeignExpectation } from "../../../cases/record.js";
import { InputError } from "../../../text/errors.js";
import { asFields, asName, asText, type Fields, isFields, valueAt } from "../../../text/json.js";
import { exactValue, keepDigits } from "../../../text/long-integers.js";
import { fixed } from "../../../text/numbers.js";
import { addAssertions } from "./assertions.js";
import { Converted, type ConvertedFile, Unconvertible } from "./converted.js";
import { SCENARIO, Suite } from "./promptfoo-files.js";
import { addSimulatedUser, joinConversations, simulatedUser, type Threaded } from "./promptfoo-users.js";
import { SourcePart } from "./source-part.js";

const MOST_VARIANTS = 10_000;

export async function convertSuite(data: unknown, file: string): Promise<ConvertedFile> {
  const suite = new Suite(data, file);
  const all = await suite.tests();
  // For a simulated user, the prompt is the agent's system message.
  const asksPrompt = all.some(({ provider }) => !simulatedUser(new SourcePart(provider)));
  const { prompt, hasHistory } = await readPrompts(suite, asksPrompt);
  const tests: Threaded[] = [];
  for (const written of all) {
    for (const vars of variants(written, file)) {
      const given = new SourcePart({ ...written, vars });
      const test = await convertTest(given, prompt, suite);
      tests.push({ test, thread: threadOf(given, hasHistory) });
    }
  }
  return { tests: joinConversations(tests), rest: suite.rest };
}

/** Tests are turns of one conversation if they share a `conversationId`, or if the prompt holds the earlier ones. */
function threadOf(test: SourcePart, hasHistory: boolean): string | undefined {
  const { value: id } = test.get("metadata").get("conversationId");
  const scenario = test.get(SCENARIO).text() ?? "";
  const isAlone = test.get("options").get("disableConversationVar").take() === true;
  if (isAlone || simulatedUser(new SourcePart(test.get("provider").value))) return undefined;
  if (id !== undefined) return `id ${asText(id)}`;
  return hasHistory ? `scenario ${scenario}` : undefined;
}

/** `prompt` is set if the config has just one, and that is text with plain variables. */
async function readPrompts(
  suite: Suite,
  isAsked: boolean,
): Promise<{ prompt?: string; hasHistory: boolean }> {
  const prompts = [suite.config.get("prompts").take() ?? []].flat();
  const names = prompts.map((each) => asFields(each).raw ?? asFields(each).id ?? each);
  // A prompt that cannot be read is listed below, and the tests are worth having without it.
  const texts = await Promise.all(names.map((each) => suite.promptText(each).catch(() => "")));
  const [text = ""] = texts;
  const isCode = /\.(py|[cm]?[jt]s|rb|sh|jsonl?|ya?ml|csv)(:\w+)?$|^exec:/.test(asText(names[0]));
  const isPlain = text !== "" && !TEMPLATE.test(text.replace(VARIABLE, "")) && !/^\s*\[|^---$/m.test(text);
  const hasHistory = texts.some((each) => /\b_conversation\b/.test(each));
  if (isAsked && prompts.length === 1 && isPlain && !isCode && !hasHistory) {
    const [only] = prompts;
    if (isFields(only)) suite.rest.sources.push(new SourcePart(only, "prompts").ignore("id", "raw", "label"));
    return { prompt: text, hasHistory };
  }
  for (const prompt of prompts) suite.rest.lose("prompt", prompt, "The agent must build its own prompt.");
  return { hasHistory };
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

async function convertTest(given: SourcePart, prompt: string | undefined, suite: Suite): Promise<Converted> {
  const test = new Converted([given]);
  // These say how promptfoo runs and grades, or were applied when the test was put together.
  const options = given
    .get("options")
    .ignore("provider", "runSerially", "disableVarExpansion", "disableDefaultAsserts");
  const vars = given.get("vars").fields() ?? {};
  const metadata = given.get("metadata").fields() ?? {};
  test.id = asName(metadata.case_id ?? vars.case_id);
  test.name = given.get("description").text();
  test.scenario = asName(metadata.scenario ?? metadata.category);
  test.metadata = metadata;
  const { loaded, isWhole } = await loadVariables(test, vars, suite);
  const assertions = given.get("assert");
  await addAssertions(test, assertions, async (value) => filledIn(await suite.load(value), loaded), given);
  loseOptions(test, given);
  const asserted = variablesIn(asText(assertions.value));

  const user = simulatedUser(given.get("provider"));
  if (user) {
    const used = variablesIn(asText([vars, user.value, "{{instructions}}"]));
    const left = new SourcePart(loaded, "vars").ignore("case_id", ...asserted, ...used);
    test.sources.push(left);
    addSimulatedUser(test, user, left, (template) => filledIn(template, loaded) as string);
    return test;
  }
  // Its settings may hold a key, so they are not shown.
  if (given.get("provider").take())
    test.lose("provider", undefined, "Every case goes to the config's `agent`.");

  // A variable that only the assertions use holds the right answer, which the agent must not see.
  const asked = variablesIn(prompt ?? "");
  const names = Object.keys(loaded).filter((name) => name !== "case_id");
  const unasserted = names.filter((name) => asked.includes(name) || !asserted.includes(name));
  const seen =
    prompt === undefined ? names.filter((name) => !(asserted.includes(name) && isAnswer(name))) : unasserted;
  const own = keepDigits(Object.fromEntries(seen.map((name) => [name, loaded[name]])), loaded);
  if (isWhole) test.input = inputFrom(own, prompt, options);
  if (prompt !== undefined && seen.some((name) => !asked.includes(name)))
    test.metadata = { ...metadata, vars: own };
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
function inputFrom(vars: Fields, prompt: string | undefined, options: SourcePart): unknown {
  if (prompt !== undefined) {
    return (
      (options.get("prefix").text() ?? "") +
      prompt.replace(VARIABLE, (_, path: string) => variableText(vars, path) ?? "") +
      (options.get("suffix").text() ?? "")
    );
  }
  const [only, ...more] = Object.values(vars);
  return more.length === 0 && (only === undefined || typeof only === "string") ? only : vars;
}

function loseOptions(test: Converted, given: SourcePart): void {
  if (Number(given.get("threshold").value) >= 1) given.ignore("threshold");
  for (const key of ["threshold", "assertScoringFunction"])
    test.losePart(given.get(key), "Every expectation of a case must hold.");
  for (const key of ["transform", "postprocess", "transformVars", "storeOutputAs"])
    test.losePart(
      given.get("options").get(key),
      "Checks read the agent's own answer to the case's own input.",
    );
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
