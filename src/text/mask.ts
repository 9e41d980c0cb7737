import { type Fields, isFields } from "./json.js";
import { memoize } from "./keys.js";
import { exactValue, keepDigits } from "./long-integers.js";
import { isSecretField, nameOfMember, secretsByField, withoutScheme } from "./secret-fields.js";
import { cardsIn, type Stretch, secretsByShape } from "./secret-shapes.js";
import { encodings, isLongEnough, isWord, type Secret, secretsIn } from "./secrets.js";

/** Hides every secret that it knows in a text. */
export type Mask = (text: string) => string;

export const HIDDEN = "***";

/** Apply a mask before cutting a text, or half a secret would get through. */
export interface Masks {
  /** For text from an agent, a judge, a check or a server, before it is stored or shown. */
  mask: Mask;
  /**
   * Leaves a secret that is an ordinary word. It is for what a judge reads, for names, and for Tiergate's own
   * sentences, whose meaning must not depend on the environment.
   */
  maskKeepingWords: Mask;
  /** For a trace's hash alone. Labels and baselines store such hashes, so this mask must never change. */
  maskForHash: Mask;
  /** The secrets that are known by their value, and not by a shape or a field's name. */
  known: Secret[];
}

const NAMES_IN_HASHES = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$/i;

/** Hides the secrets of an environment, those that a shape or a field's name gives away, and the texts in `given`. */
export function createMasks(env: Record<string, string | undefined>, given: string[] = []): Masks {
  const named = Object.entries(env).flatMap(([name, value]) =>
    value && NAMES_IN_HASHES.test(name) ? [value] : [],
  );
  const byPattern: Masks = {
    mask: rememberingNames((text) => withoutSpans(text, secretsInText(text))),
    maskKeepingWords: rememberingNames((text) => {
      const byShape = secretsByShape(text).filter(({ value }) => !isWord(value));
      return withoutSpans(text, [...byShape, ...secretsByField(text)]);
    }),
    maskForHash: hidingForHash([...named, ...given]),
    known: [],
  };
  return withSecretsHidden(byPattern, [...secretsIn(env), ...asSecrets(given)]);
}

const LONGEST_NAME = 64;

/** Most texts that a run masks are the same few names of tools and arguments. */
function rememberingNames(mask: Mask): Mask {
  const remembered = memoize(mask);
  return (text) => (text.length <= LONGEST_NAME ? remembered(text) : mask(text));
}

/** The same masks, also hiding the texts in `given`. */
export function alsoHiding(masks: Masks, given: string[]): Masks {
  const hideForHash = hidingForHash(given);
  return { ...hidingTexts(masks, given), maskForHash: (text) => masks.maskForHash(hideForHash(text)) };
}

/** Like `alsoHiding`, but no trace's hash changes. */
export function hidingTexts(masks: Masks, texts: string[]): Masks {
  return withSecretsHidden(masks, asSecrets(texts));
}

/** The same masks, also hiding `secrets`. No trace's hash changes. */
export function withSecretsHidden(masks: Masks, secrets: Secret[]): Masks {
  const { mask, maskKeepingWords, maskForHash, known } = masks;
  if (secrets.length === 0) return { mask, maskKeepingWords, maskForHash, known };
  const [hideAll, hideOthers] = hidingSecrets(secrets);
  return {
    mask: (text) => mask(hideAll(text)),
    maskKeepingWords: (text) => maskKeepingWords(hideOthers(text)),
    maskForHash,
    known: [...known, ...secrets],
  };
}

/**
 * The masks for one trace. A password that a field gives away in one place is hidden all through it, as when the
 * agent repeats it in a sentence, even one that was cut short.
 */
export function masksFor(trace: unknown, masks: Masks): Masks {
  const values = fieldSecretsIn(trace);
  if (values.length === 0) return masks;
  const cutShort = values
    .filter((value) => !isWord(value))
    .flatMap((value) =>
      [...value.slice(0, LONGEST_QUOTE)].map((_, at) => `${value.slice(0, at + 1)}…`).slice(3),
    );
  const hideCut = hiding(cutShort);
  const whole = hidingTexts(masks, values);
  return { ...whole, mask: (text) => hideCut(whole.mask(text)) };
}

const LONGEST_QUOTE = 80;

/** Calls `visit` with each text and number in JSON data, and the name that it stands under. */
function eachValue(data: unknown, visit: (text: string, key: string) => void, key = ""): void {
  if (typeof data === "string" || typeof data === "number") visit(String(data), key);
  else if (Array.isArray(data))
    for (let at = 0; at < data.length; at++) eachValue(data[at], visit, nameOfMember(data, at, key));
  else if (isFields(data)) for (const at in data) eachValue(data[at], visit, nameOfMember(data, at, key));
}

export function textsIn(data: unknown): string[] {
  const texts: string[] = [];
  eachValue(data, (text) => texts.push(text));
  return texts;
}

/** The values of the fields in `data` that are named like secrets, at any depth and inside its texts. */
export function fieldSecretsIn(data: unknown): string[] {
  return foundIn(data, (text) => (text.length < LONG_TEXT ? secretsByField(text) : inLongText(text)));
}

const LONG_TEXT = 4000;
let lastLongText: { text: string; spans: Stretch[] } | undefined;

/** A run's traces mostly share one long system prompt, which is then searched only once. */
function inLongText(text: string): Stretch[] {
  if (lastLongText?.text !== text) lastLongText = { text, spans: secretsByField(text) };
  return lastLongText.spans;
}

/** All that masking may take out of `data`. */
export function secretsOf(data: unknown, { known }: Masks): Secret[] {
  const found = foundIn(data, (text, key) => secretsInText(isLongNumber(text) ? `${key}: ${text}` : text));
  return [...known, ...found.map((text) => ({ name: "", text, isWord: false }))];
}

function foundIn(data: unknown, find: (text: string, key: string) => Stretch[]): string[] {
  const found = new Set<string>();
  eachValue(data, (text, key) => {
    if (isSecretField(key, text)) found.add(text);
    else for (const { value } of find(text, key)) found.add(value);
  });
  return [...found].map(withoutScheme);
}

const isLongNumber = (text: string): boolean => /^\d{13,19}$/.test(text);

/** Hides the secrets that were named or given, and looks for no others. A secret that is a word stays. */
export function hidingKnown({ known }: Masks): Mask {
  return hidingSecrets(known)[1];
}

export function secretsInText(text: string): Stretch[] {
  return [...secretsByShape(text), ...secretsByField(text)];
}

/** Spans that overlap are hidden as one. */
export function withoutSpans(text: string, spans: Stretch[], hidden: string = HIDDEN): string {
  if (spans.length === 0) return text;
  let [masked, copied] = ["", 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= copied) masked += text.slice(copied, start) + hidden;
    copied = Math.max(copied, end);
  }
  return masked + text.slice(copied);
}

function asSecrets(given: string[]): Secret[] {
  const texts = given.map((text) => text.trim()).filter(isLongEnough);
  return texts.map((text) => ({ name: "", text, isWord: isWord(text) }));
}

/** An encoded word does not occur by chance, so both masks hide it. */
function hidingSecrets(secrets: Secret[]): [all: Mask, allButWords: Mask] {
  const others = secrets.flatMap(({ text, isWord }) => [...(isWord ? [] : [text]), ...encodings(text)]);
  return [hiding([...others, ...secrets.map(({ text }) => text)]), hiding(others)];
}

function hidingForHash(secrets: string[]): Mask {
  const long = secrets.map((secret) => secret.trim()).filter(({ length }) => length >= 8);
  return hiding(long.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]));
}

function hiding(forms: string[]): Mask {
  if (forms.length === 0) return (text) => text;
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  // Nearly every text holds no secret, and one search for their beginnings settles that.
  const starts = new RegExp(longestFirst.map((form) => form.slice(0, 8).replace(/\W/g, "\\$&")).join("|"));
  return (text) =>
    starts.test(text) ? longestFirst.reduce((masked, form) => masked.replaceAll(form, HIDDEN), text) : text;
}

/** A copy of a user's JSON data with every text and every key in it masked. */
export function maskDeep<T>(value: T, mask: Mask, maskKey: Mask = mask): T {
  if (typeof value === "string") return mask(value) as T;
  if (typeof value !== "object" || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map((item) => maskDeep(item, mask, maskKey))
    : Object.fromEntries(
        Object.entries(value).map(([key, item]) => [maskKey(key), maskDeep(item, mask, maskKey)]),
      );
  return keepDigits(copy, value) as T;
}

/** Like `maskDeep`, and it reads each value's key: a `password` is hidden whole, and an `order_id` is no card. */
export function maskData<T>(value: T, mask: Mask, maskKey: Mask = mask, key = ""): T {
  if (typeof value === "string" || typeof value === "number") {
    const text = String(value);
    if (isSecretField(key, text)) return HIDDEN as T;
    if (isLongNumber(text))
      return cardsIn(`${key}: ${text}`).length > 0 ? (HIDDEN as T) : maskId(value, mask);
    return typeof value === "string" ? (mask(text) as T) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  const maskAt = (at: string | number): unknown => {
    const name = nameOfMember(value as Fields, at, key);
    // Parsing may have rounded a card's number, so its digits are looked at as they were written.
    const exact = exactValue(value, at);
    const masked = maskData(typeof exact === "bigint" ? String(exact) : exact, mask, maskKey, name);
    return typeof exact === "bigint" && masked !== HIDDEN ? Number(exact) : masked;
  };
  const copy = Array.isArray(value)
    ? value.map((_, at) => maskAt(at))
    : Object.fromEntries(Object.keys(value).map((name) => [maskKey(name), maskAt(name)]));
  return keepDigits(copy, value) as T;
}

/** With its name before it, an id is hidden only if a variable holds it. */
function maskId<T>(id: T, mask: Mask): T {
  return mask(`id: ${id}`).includes(HIDDEN) ? (HIDDEN as T) : id;
}

const fields = (names: string): Set<string> => new Set(names.split(" "));

/** The fields of a trace, and of a result, that hold an identifier or one of a few fixed values. */
const FIXED_IN_TRACE = fields("case_id role");
const FIXED_IN_RESULT = fields(
  "id case_id cases scenario role kind code verdict stage state source unit reading rate_of decision level check tier tiers label overridden_by rubric config time fingerprint trace_hash",
);

/** The fields that name a tool, an agent, a model or a metric. */
const NAMES = fields("name agent model");

/** The fields of a trace or a case that hold a user's own data, in which no key has a meaning to Tiergate. */
const DATA = fields("args input metadata parameters state");

interface FieldMasks {
  fixed: Set<string>;
  text: Mask;
  name: Mask;
  /** For the keys inside a user's own data. */
  key: Mask;
}

function maskFields<T>(value: T, masks: FieldMasks): T {
  if (typeof value === "string") return masks.text(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskFields(item, masks)) as T;
  if (!isFields(value)) return value;
  const masked = Object.entries(value).map(([key, item]) => {
    if (masks.fixed.has(key) && [item].flat().every((each) => typeof each === "string")) return [key, item];
    if (DATA.has(key)) return [key, maskData(item, masks.text, masks.key)];
    return [key, NAMES.has(key) && typeof item === "string" ? masks.name(item) : maskFields(item, masks)];
  });
  return keepDigits(Object.fromEntries(masked), value) as T;
}

/** A copy of a trace, or of parts of one, with what was said in it masked and its shape left whole. */
export function maskTrace<T>(trace: T, masks: Masks): T {
  const { mask, maskKeepingWords } = masksFor(trace, masks);
  return maskFields(trace, {
    fixed: FIXED_IN_TRACE,
    text: mask,
    name: maskKeepingWords,
    key: maskKeepingWords,
  });
}

/** A copy of a command's result with its free text masked. What that text quotes has been through `mask` already. */
export function maskResult<T>(result: T, { maskKeepingWords }: Masks): T {
  return maskFields(result, {
    fixed: FIXED_IN_RESULT,
    text: maskKeepingWords,
    name: (name) => name,
    key: maskKeepingWords,
  });
}
