import fc from "fast-check";
import { expect } from "vitest";
import { InputError } from "../../src/text/errors.js";

const RUNS = Number(process.env.TIERGATE_FUZZ_RUNS ?? 300);

const ODD_VALUES = [
  null,
  "",
  " ",
  0,
  -1,
  1e308,
  true,
  [],
  {},
  [[]],
  [null],
  "{",
  "[]",
  "__proto__",
  "constructor",
  { toString: 1 },
];
const ODD_TEXT = [
  ..."\"',;:\t\n\r{}[]-#*&!|>\\ \0\uFEFF北",
  "\n\n",
  "  ",
  "*a ",
  "&a ",
  "<<: ",
  "!!binary ",
  "!!set ",
  "? ",
  "1e999",
  "null",
  "---\n",
];

/** Every place in a value, as its holder and its key. */
function slots(holder) {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...slots(holder[key])]);
}

const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });

/** Valid samples with a few changes, which reach deeper into a reader than random data does. */
export function mutatedValues(samples) {
  const parts = slots(samples);
  const keys = [
    ...new Set(parts.filter(([holder]) => !Array.isArray(holder)).map(([, key]) => key)),
    "__proto__",
  ];
  const edit = fc.record({
    kind: fc.constantFrom("replace", "replace", "add", "remove", "wrap", "stringify"),
    at: fc.noBias(fc.nat()),
    key: fc.noBias(fc.constantFrom(...keys)),
    value: fc.oneof(
      fc.noBias(fc.constantFrom(...ODD_VALUES)),
      fc.noBias(fc.nat(parts.length - 1)).map((at) => parts[at][0][parts[at][1]]),
      fc.jsonValue({ maxDepth: 2 }),
    ),
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.noBias(fc.constantFrom(...samples)), edits).map(([sample, changes]) => {
    const root = { value: JSON.parse(JSON.stringify(sample)) };
    for (const change of changes) applyEdit(root, change);
    return root.value;
  });
}

function applyEdit(root, { kind, at, key: added, value }) {
  const all = slots(root);
  const [holder, key] = all[at % all.length];
  if (kind === "wrap") put(holder, key, [holder[key]]);
  else if (kind === "stringify") put(holder, key, JSON.stringify(holder[key]));
  else if (kind !== "remove" || holder === root) {
    put(holder, kind === "add" && !Array.isArray(holder) ? added : key, structuredClone(value));
  } else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
}

/** Texts with a few stretches cut out or replaced by marks that mean something in JSON, YAML or CSV. */
export function mutatedTexts(samples) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(6), fc.noBias(fc.constantFrom("", ...ODD_TEXT)));
  const apply = (text, [at, length, mark]) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + mark + text.slice(start + length);
  };
  const edits = fc.array(edit, { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([text, changes]) => changes.reduce(apply, text));
}

/** Every input must give a result or an InputError with a place, and both must occur. */
export async function fuzz(name, inputs, read) {
  const counts = { read: 0, refused: 0 };
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      counts.read++;
    } catch (error) {
      if (!(error instanceof InputError && error.place)) throw error;
      counts.refused++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: RUNS });
  if (process.env.TIERGATE_FUZZ_RUNS) console.log(`${name}: ${counts.read} read, ${counts.refused} refused`);
  expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(0);
}
