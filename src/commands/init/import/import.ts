import { caseFrom } from "../../../cases/record.js";
import type { NotCarried } from "../../../domain/setup.js";
import { findFiles } from "../../../io/globs.js";
import { InputError, placeFrom } from "../../../text/errors.js";
import { asText, describeShape } from "../../../text/json.js";
import { idFrom, quoted } from "../../../text/phrases.js";
import type { DraftCase } from "../draft.js";
import { idMaker } from "../samples.js";
import { convertEvalCase, criteriaBeside, evalCasesIn } from "./adk.js";
import type { Converted } from "./converted.js";
import { convertGolden, goldensIn } from "./deepeval.js";
import { isTableFile, readData } from "./files.js";
import { convertSuite } from "./promptfoo.js";
import { isPromptfoo } from "./promptfoo-files.js";

export interface Imported {
  cases: DraftCase[];
  notCarried: NotCarried[];
}

/** The cases in files of promptfoo, DeepEval or ADK. Which tool wrote a file is told by its shape. */
export async function importCases(
  patterns: string[] | undefined,
  cwd: string,
): Promise<Imported | undefined> {
  if (!patterns) return undefined;
  const cases: DraftCase[] = [];
  const notCarried: NotCarried[] = [];
  const newId = idMaker();
  for (const path of await findFiles(patterns, cwd, "tests")) {
    const { tests, rest } = await convertFile(path);
    const { file } = placeFrom(cwd, { file: path });
    for (const loss of rest?.losses ?? []) notCarried.push({ file, case: null, ...loss });
    for (const test of tests) {
      const id = newId(wantedId(test));
      if (test.input === undefined)
        test.lose("the whole test", undefined, "It has no input that could be read.");
      else cases.push(checkedCase(test, id, file));
      for (const loss of test.losses) notCarried.push({ file, case: id, ...loss });
    }
  }
  if (cases.length > 0) return { cases, notCarried };
  const reasons = [...new Set(notCarried.map(({ what, why }) => `${what}. ${why}`))].slice(0, 3);
  throw new InputError(
    ["No test could be turned into a case.", ...reasons].join("\n"),
    "Nothing was written.",
  );
}

function wantedId({ id, name, input }: Converted): string {
  return id?.trim().normalize() || (name === undefined ? idFrom(wordsIn(input), 5) : idFrom(name, 10));
}

/** What `init` writes must be a file that `run` reads. */
function checkedCase({ input, scenario, expect, metadata }: Converted, id: string, file: string): DraftCase {
  const draft = { id, input, scenario, expect, ...(Object.keys(metadata).length > 0 && { metadata }) };
  caseFrom(draft, () => ({ file: `${file}, test ${quoted(id)}` }));
  return draft;
}

async function convertFile(file: string): Promise<{ tests: Converted[]; rest?: Converted }> {
  const data = await readData(file);
  if (isPromptfoo(data)) return convertSuite(data, file);
  const evalCases = isTableFile(file) ? undefined : evalCasesIn(data, file);
  if (evalCases) {
    const criteria = await criteriaBeside(file);
    return { tests: evalCases.map((each) => convertEvalCase(each, criteria)) };
  }
  const goldens = goldensIn(data);
  if (goldens) return { tests: goldens.map(convertGolden) };
  throw new InputError(
    `These are not tests of promptfoo, DeepEval or ADK: found ${describeShape(data)}.`,
    "Name a promptfoo config or test file, DeepEval's goldens, or an ADK eval set.",
    { file },
  );
}

/** The values in an input, without its keys. */
function wordsIn(input: unknown): string {
  return typeof input === "object" && input !== null
    ? Object.values(input).map(wordsIn).join(" ")
    : asText(input);
}
