// Gathers the tests of a promptfoo config or test file, from all the files that it names.

import { dirname } from "node:path";
import { findFiles } from "../../../io/globs.js";
import { readText } from "../../../io/read.js";
import { valueAtKeys } from "../../../io/validate.js";
import { InputError } from "../../../text/errors.js";
import { asFields, asList, asText, type Fields, isFields } from "../../../text/json.js";
import { keepDigits } from "../../../text/long-integers.js";
import { quoted } from "../../../text/phrases.js";
import { assertionInCell } from "./assertions.js";
import { Converted, Unconvertible } from "./converted.js";
import { isDataFile, isTableFile, readData } from "./files.js";
import { simulatedUser } from "./promptfoo-users.js";
import { SourcePart } from "./source-part.js";

export function isPromptfoo(data: unknown): boolean {
  const hasKey = (value: unknown, key: RegExp): boolean =>
    Object.keys(asFields(value)).some((each) => key.test(each));
  return (
    hasKey(data, /^(tests|scenarios|defaultTest|prompts|providers|targets)$/) ||
    [data].flat().some((test) => isFileUrl(test) || hasKey(test, /^(vars|assert)$|^__expected/i))
  );
}

function isFileUrl(value: unknown): value is string {
  return typeof value === "string" && value.startsWith("file://");
}

const MOST_HOPS = 20;

/** The key that tells which scenario's settings a test has. Each is a conversation of its own. */
export const SCENARIO = "tiergateScenario";

/** These describe the config, name the agent, or say how promptfoo runs and where it reports. */
const NOT_ABOUT_TESTS =
  `$schema description tags metadata providers targets env sharing outputPath writeLatestResults
  evaluateOptions commandLineOptions tracing assertionTemplates definitions $defs`.split(/\s+/);

/** A config or test file, with the way to the files and the parts that it refers to. */
export class Suite {
  /** What belongs to no one test and could not be read. */
  readonly rest: Converted;
  readonly config: SourcePart;

  constructor(
    data: unknown,
    readonly file: string,
  ) {
    const isConfig = isFields(data) && !("vars" in data || "assert" in data);
    const config = isConfig ? data : { tests: isTableFile(file) ? asList(data).map(testInRow) : data };
    this.config = new SourcePart(config).ignore(...NOT_ABOUT_TESTS);
    this.rest = new Converted([this.config]);
  }

  /** Every test, with those of `scenarios`, and each with its `defaultTest` applied. */
  async tests(): Promise<Fields[]> {
    const [tests, scenarios, defaultTest] = ["tests", "scenarios", "defaultTest"].map((key) =>
      this.config.get(key).take(),
    );
    const all = await this.listed(tests);
    for (const written of await this.listed(scenarios)) {
      const scenario = new SourcePart(written, "scenarios").ignore("description");
      this.rest.sources.push(scenario);
      const own = await this.listed(scenario.get("tests").take());
      for (const settings of await this.listed(scenario.get("config").take() ?? {})) {
        const shared = { ...settings, [SCENARIO]: all.length };
        for (const test of own.length > 0 ? own : [{}]) all.push(merged(shared, test));
      }
    }
    const provider = [this.config.get("providers").value]
      .flat()
      .find((each) => simulatedUser(new SourcePart(each)));
    const defaults = (await this.listed(defaultTest)).reduce(merged, { provider });
    if (defaultTest && [tests ?? [], scenarios ?? []].flat().length === 0) all.push({});
    return all.map((test) =>
      merged(asFields(test.options).disableDefaultAsserts ? { ...defaults, assert: [] } : defaults, test),
    );
  }

  /** The objects that a value stands for: itself, its items, or those in the files that it names. */
  private async listed(value: unknown, hops = 0): Promise<Fields[]> {
    if (hops > MOST_HOPS) throw this.circle();
    const found: Fields[][] = [];
    for (const item of [value ?? []].flat().map((each) => this.resolved(each))) {
      const path = isFields(item) ? item.path : item;
      if (Array.isArray(item)) found.push(await this.listed(item, hops + 1));
      else if (path === undefined) found.push([await this.withParts(asFields(item), hops)]);
      else found.push(await this.inFiles(path, hops));
      if (isFields(item) && path !== undefined)
        this.rest.sources.push(new SourcePart(item, "tests").ignore("path"));
    }
    return found.flat();
  }

  private async inFiles(path: unknown, hops: number): Promise<Fields[]> {
    if (!isLocalData(path)) {
      this.rest.lose("tests", path, "Only YAML, JSON and CSV files are read. Save these tests as one.");
      return [];
    }
    const found: Fields[][] = [];
    for (const file of await this.filesAt(path)) {
      const data = await readData(file);
      found.push(await this.listed(isTableFile(file) ? asList(data).map(testInRow) : data, hops + 1));
    }
    return found.flat();
  }

  /** A test whose `vars`, `assert` and `provider` are written out, where they were references. */
  private async withParts(test: Fields, hops: number): Promise<Fields> {
    const vars = this.resolved(test.vars);
    const named = typeof vars === "string" || Array.isArray(vars) ? await this.filesAt(...[vars].flat()) : [];
    const parts = named.length > 0 ? await Promise.all(named.map(readData)) : [vars];
    const assert: unknown[] = [];
    for (const item of [this.resolved(test.assert) ?? []].flat().flatMap((each) => this.resolved(each))) {
      if (isFileUrl(item) && isLocalData(item)) assert.push(...(await this.listed(item, hops + 1)));
      else
        assert.push(
          asFields(item).type === "assert-set" ? await this.withParts(asFields(item), hops + 1) : item,
        );
    }
    if (hops > MOST_HOPS) throw this.circle();
    return { ...test, vars: together(parts), assert, ...(await this.providerOf(test)) };
  }

  /** Empty where the test names none, so that the default one applies. */
  private async providerOf(test: Fields): Promise<{ provider?: unknown }> {
    const provider = this.resolved(test.provider);
    if (provider === undefined) return {};
    return { provider: isFileUrl(provider) && isLocalData(provider) ? await this.load(provider) : provider };
  }

  /** Follows a `$ref` to another part of the config, such as `#/assertionTemplates/polite`. */
  private resolved(value: unknown, hops = 0): unknown {
    const { $ref, ...own } = asFields(value);
    if (typeof $ref !== "string") return value;
    if (hops > MOST_HOPS) throw this.circle();
    const target = $ref.startsWith("#/")
      ? valueAtKeys(this.config.value, $ref.slice(2).split("/"))
      : undefined;
    if (target === undefined) {
      throw new InputError(
        `The $ref ${quoted($ref)} names no part of this file.`,
        "Write that part out in its place.",
        { file: this.file },
      );
    }
    return this.resolved(isFields(target) ? { ...target, ...own } : target, hops + 1);
  }

  private circle(): InputError {
    return new InputError("Its references lead in a circle.", "Remove the one that leads back.", {
      file: this.file,
    });
  }

  private filesAt(...paths: unknown[]): Promise<string[]> {
    const patterns = paths.map((path) => asText(path).replace(/^file:\/\//, ""));
    return findFiles(patterns, dirname(this.file), "tests");
  }

  /** A prompt as it is written, in the config or in the files that it names. */
  async promptText(prompt: unknown): Promise<string> {
    const paths = isFields(prompt) ? Object.keys(prompt) : [asText(prompt)];
    if (!paths.every((path) => isFileUrl(path) || /^[^\s{:]+\.\w{1,5}(:\w+)?$/.test(path)))
      return asText(prompt);
    const files = await this.filesAt(...paths.map((path) => path.replace(/:\w+$/, "")));
    return (await Promise.all(files.map((file) => readText(file)))).join("\n---\n").trim();
  }

  /** A value, or the content of the file that it names. Throws Unconvertible where that is code or media. */
  async load(value: unknown): Promise<unknown> {
    if (!isFileUrl(value)) return value;
    const [file, ...more] = /\.(txt|md|j2|html|xml|json|ya?ml)$/i.test(value)
      ? await this.filesAt(value)
      : [];
    if (file === undefined || more.length > 0)
      throw new Unconvertible("Only one file of text, JSON or YAML is read for a value.");
    return isDataFile(file) ? readData(file) : (await readText(file)).trim();
  }
}

function isLocalData(path: unknown): boolean {
  return (
    typeof path === "string" &&
    !/^(?!file:)[a-z]+:\/\//.test(path) &&
    /\.(\*|\{[\w,]+\}|ya?ml|jsonl?|[ct]sv)$|\*$/i.test(path)
  );
}

function together(parts: unknown[]): Fields {
  const all = parts.map(asFields);
  return keepDigits(Object.fromEntries(all.flatMap((part) => Object.entries(part))), ...all);
}

function merged(shared: Fields, test: Fields): Fields {
  const both = (key: string): Fields => together([shared[key], test[key]]);
  return {
    ...shared,
    ...test,
    description: test.description,
    vars: both("vars"),
    options: both("options"),
    metadata: both("metadata"),
    assert: [...asList(shared.assert), ...asList(test.assert)],
  };
}

/** A row of a CSV file. A column is a variable, unless its heading starts with two underscores. */
function testInRow(row: unknown): Fields {
  const cells = Object.entries(asFields(row)).map(
    ([heading, cell]) => [heading, asText(cell).trim()] as const,
  );
  const filled = cells.filter(([, cell]) => cell !== "");
  const under = (prefix: string): (readonly [string, string])[] =>
    filled.filter(([heading]) => heading.toLowerCase().startsWith(prefix));
  const one = (heading: string): string | undefined => under(heading)[0]?.[1];
  const unknown = under("__").filter(([heading]) => !KNOWN_COLUMN.test(heading));
  return {
    ...Object.fromEntries(unknown.map(([heading, cell]) => [`the column ${heading}`, cell])),
    description: one("__description"),
    threshold: one("__threshold"),
    options: { prefix: one("__prefix"), suffix: one("__suffix") },
    vars: Object.fromEntries(cells.filter(([heading]) => !heading.startsWith("__"))),
    metadata: Object.fromEntries(
      under("__metadata:").map(([heading, cell]) => [heading.replace(/^.*?:|\[\]$/g, ""), cell]),
    ),
    assert: under("__expected").map(([, cell]) => assertionInCell(cell)),
  };
}

const KNOWN_COLUMN = /^__((description|threshold|prefix|suffix|metric)$|metadata:|expected)/i;
