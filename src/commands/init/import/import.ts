import { caseFrom } from "../../../cases/record.js";
import type { NotCarried } from "../../../domain/setup.js";
import { findFiles } from "../../../io/globs.js";
import type { Host } from "../../../io/host.js";
import { InputError, placeFrom } from "../../../text/errors.js";
import { asText, describeShape, isFields } from "../../../text/json.js";
import { maskResult } from "../../../text/mask.js";
import { idFrom, quoted } from "../../../text/phrases.js";
import { cut, oneLine } from "../../../text/safe.js";
import type { DraftCase } from "../draft.js";
import { idMaker } from "../samples.js";
import { convertEvalSet } from "./adk.js";
import type { Converted, ConvertedFile } from "./converted.js";
import { convertGoldens } from "./deepeval.js";
import { isTableFile, readData } from "./files.js";
import { convertSuite } from "./promptfoo.js";
import { isPromptfoo } from "./promptfoo-files.js";

export interface Imported {
  cases: DraftCase[];
  notCarried: NotCarried[];
}

/** The cases in files of promptfoo, DeepEval or ADK. Which tool wrote a file is told by its shape. */
export async function importCases(patterns: string[] | undefined, host: Host): Promise<Imported | undefined> {
  if (!patterns) return undefined;
  const { cwd, maskKeepingWords } = host;
  const cases: DraftCase[] = [];
  const notCarried: NotCarried[] = [];
  const newId = idMaker();
  for (const path of await findFiles(patterns, cwd, "tests")) {
    const { tests, rest } = await convertFile(path);
    const { file } = placeFrom(cwd, { file: path });
    const listLosses = (of: Converted, id: string | null): void => {
      for (const { what, why } of of.losses())
        notCarried.push({ file, case: id, what: cut(oneLine(maskKeepingWords(what)), 200), why });
    };
    listLosses(rest, null);
    for (const test of tests) {
      const id = newId(wantedId(test, host));
      if (test.input === undefined)
        test.lose("the whole test", undefined, "It has no input that could be read.");
      else cases.push(checkedCase(test, id, file, host));
      listLosses(test, id);
    }
  }
  if (cases.length > 0) return { cases, notCarried };
  const reasons = [...new Set(notCarried.map(({ what, why }) => `${what}. ${why}`))].slice(0, 3);
  throw new InputError(
    ["No test could be turned into a case.", ...reasons].join("\n"),
    "Nothing was written.",
  );
}

function wantedId({ id, name, input }: Converted, { maskKeepingWords: mask }: Host): string {
  return (
    id?.trim().normalize() || (name === undefined ? idFrom(mask(wordsIn(input)), 5) : idFrom(mask(name), 10))
  );
}

/** What `init` writes must be a file that `run` reads, with no secret in it. */
function checkedCase(test: Converted, id: string, file: string, host: Host): DraftCase {
  const { input, scenario, expect, metadata } = test;
  const draft = { id, input, scenario, expect, ...(Object.keys(metadata).length > 0 && { metadata }) };
  caseFrom(draft, () => ({ file: `${file}, test ${quoted(id)}` }));
  const masked = maskResult(draft, host);
  if (asText(masked) !== asText(draft))
    test.lose(
      "a secret or a card number",
      undefined,
      "It is *** in the case. If it is made up, write it back.",
    );
  return masked;
}

async function convertFile(file: string): Promise<ConvertedFile> {
  const data = await readData(file);
  // ADK goes first, since one of its files has `scenarios` as promptfoo's config does.
  const converted =
    (isTableFile(file) ? undefined : await convertEvalSet(data, file)) ??
    (isPromptfoo(data) ? await convertSuite(data, file) : convertGoldens(data));
  if (converted) return converted;
  throw new InputError(
    `These are not tests of promptfoo, DeepEval or ADK: found ${describeShape(data)}.`,
    "Name a promptfoo config or test file, DeepEval's goldens, or an ADK eval set.",
    { file },
  );
}

/** The values in an input, without its keys or what its turns expect. */
function wordsIn(input: unknown): string {
  if (isFields(input) && "say" in input) return wordsIn(input.say);
  return typeof input === "object" && input !== null
    ? Object.values(input).map(wordsIn).join(" ")
    : asText(input);
}
