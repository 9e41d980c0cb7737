import { isFields } from "./json.js";
import { keepDigits } from "./long-integers.js";
import { encodings, isLongEnough, isWord, type Secret, secretsIn, URL_PASSWORD } from "./secrets.js";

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
}

const NAMES_IN_HASHES = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$/i;

/** Hides the secrets of an environment, the password of any URL, and the texts in `given`. */
export function createMasks(env: Record<string, string | undefined>, given: string[] = []): Masks {
  const [hideAll, hideOthers] = hidingSecrets([...secretsIn(env), ...asSecrets(given)]);
  const named = Object.entries(env).flatMap(([name, value]) =>
    value && NAMES_IN_HASHES.test(name) ? [value] : [],
  );
  return {
    mask: (text) => withoutUrlPasswords(hideAll(text), () => false),
    maskKeepingWords: (text) => withoutUrlPasswords(hideOthers(text), isWord),
    maskForHash: hidingForHash([...named, ...given]),
  };
}

/** The same masks, also hiding the texts in `given`. */
export function alsoHiding({ mask, maskKeepingWords, maskForHash }: Masks, given: string[]): Masks {
  const [hideAll, hideOthers] = hidingSecrets(asSecrets(given));
  const hideForHash = hidingForHash(given);
  return {
    mask: (text) => mask(hideAll(text)),
    maskKeepingWords: (text) => maskKeepingWords(hideOthers(text)),
    maskForHash: (text) => maskForHash(hideForHash(text)),
  };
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

/** An agent may have read a URL from a file, so its password is hidden though no variable holds it. */
function withoutUrlPasswords(text: string, stays: (password: string) => boolean): string {
  if (!text.includes("://")) return text;
  return text.replace(URL_PASSWORD, (all, start: string, password: string) =>
    stays(password) ? all : start + HIDDEN,
  );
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

const fields = (names: string): Set<string> => new Set(names.split(" "));

/** The fields of a trace, and of a result, that hold an identifier or one of a few fixed values. */
const FIXED_IN_TRACE = fields("case_id role");
const FIXED_IN_RESULT = fields(
  "id case_id cases scenario role kind code verdict stage state source unit reading rate_of decision level check tier tiers label overridden_by rubric config time",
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
    if (DATA.has(key)) return [key, maskDeep(item, masks.text, masks.key)];
    return [key, NAMES.has(key) && typeof item === "string" ? masks.name(item) : maskFields(item, masks)];
  });
  return keepDigits(Object.fromEntries(masked), value) as T;
}

/** A copy of a trace, or of parts of one, with what was said in it masked and its shape left whole. */
export function maskTrace<T>(trace: T, { mask, maskKeepingWords }: Masks): T {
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
