// Secrets that a field's name gives away: in data, in JSON or XML inside a text, in a URL's query, in
// `name=value` and after a command's flag.

import type { Fields } from "./json.js";
import { memoize } from "./keys.js";
import type { Stretch } from "./secret-shapes.js";

/** Whatever stands under these is a secret. */
const ALWAYS =
  /(password|passwd|passphrase|(^|_)(pwd|cv[vc])|(db|smtp|ssh|user|admin)_pass|secret|(api|access|secret|private|subscription|account|signing|encryption|master|auth|functions)_?key|(access|refresh|auth|api|bearer|session|private|secret|security)_?token)(_?(hash|confirmation|string|\d))?$/;
/**
 * These are everyday words too, as in `"authorization": "approved"`, and a list of `secrets` may hold only their
 * names. So the value must look random.
 */
const IF_RANDOM =
  /(^pass|token|authorization|cookie|credentials?|(password|secret|(api|access)_?(key|token))s)$/;
const IF_RANDOM_IN_QUERY = /(^|_)(key|sig|signature|auth)$/;
/** These mark a place in a list, or a request, and open nothing. */
const MARKER =
  /(page|paging|pagination|next|prev|previous|continuation|cursor|sync|resume|idempotency|request|client|sort|cache)_?(token|key)$/;

/** What forms, schemas and templates say of a secret, in its place. */
const NO_VALUE =
  /^(?:[\\*x•._…\s-]*|\[?redacted\]?|\[\*\d+\**\]|<.*>|\{.*\}|\$\{.*|\$[A-Z_]+|%\(?\w+\)?s?|\(.*\)|(?:your|my)[ _-].*(?:key|token|password|secret|here)|(?:process\.env|os\.environ|os\.getenv)\b.*|(?:must|is|should|cannot|can't|too|the|this|does|not) .*|null|none|true|false|undefined|string|required|optional|missing|invalid|incorrect|wrong|expired|valid|hidden|unchanged|changed|updated|reset|password|secret)$/i;

const SHORTEST = 3;

/** It has a long run of letters mixed with digits or of both cases, or is a UUID. */
export function looksRandom(value: string): boolean {
  return value.length >= 12 && !/\s/.test(value) && /[A-Za-z]\d|\d[A-Za-z]|([a-z][A-Z].{0,9}){3}/.test(value);
}

type Need = "any value" | "a random value" | "a random value in a query" | "no secret";

const needOf = memoize((name): Need => {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();
  if (ALWAYS.test(words)) return "any value";
  if (MARKER.test(words)) return "no secret";
  if (IF_RANDOM.test(words)) return "a random value";
  return IF_RANDOM_IN_QUERY.test(words) ? "a random value in a query" : "no secret";
});

const SCHEME = /^(?:Bearer|Basic|Token) +/i;

export function isSecretField(name: string, value: string, isInQuery = false): boolean {
  const need = needOf(name);
  if (need === "no secret" || value.length < SHORTEST || NO_VALUE.test(value)) return false;
  // PWD is also the working folder.
  if (need === "any value") return !(/^pwd$/i.test(name) && /^(\/|[A-Z]:\\)/.test(value));
  if (need === "a random value in a query") return isInQuery && looksRandom(value);
  return looksRandom(value.replace(SCHEME, "").replaceAll("; ", ";"));
}

/**
 * The name that tells whether a member of `holder` is a secret. It is the member's key, except in
 * `{"name": "password", "value": ...}`, `["x-api-key", ...]` and `"password": {"value": ...}`.
 */
export function nameOfMember(holder: Fields | unknown[], at: string | number, holderName: string): string {
  if (Array.isArray(holder)) {
    if (at !== 1 || holder.length !== 2) return holderName;
    const [first, second] = holder;
    return isSecretName(first) && isCredential(second) ? first : holderName;
  }
  if (at !== "value" && at !== "Value") return String(at);
  return [holder.name, holder.Name, holder.key, holder.Key, holderName].find(isSecretName) ?? at;
}

function isSecretName(name: unknown): name is string {
  return typeof name === "string" && name.length <= LONGEST.name && needOf(name) !== "no secret";
}

/** `["password", "email"]` is a list of names, so the second of a pair must look random. */
function isCredential(value: unknown): boolean {
  return typeof value === "string" && looksRandom(withoutScheme(value));
}

/**
 * The sign after a name that may be a secret's, up to where the value starts. JSON inside JSON escapes its quotes.
 * Signs are rarer than the names' first letters, so the search starts from them.
 */
const SIGN =
  /([:=])(?<=((?:pass(?:word|wd|phrase)?|pwd|secret|secret_?string|token|key|sig|signature|auth|authorization|cookie|credential|cv[vc]|value)(?:s|_?(?:hash|confirmation|\d))?)((?:\\{0,7}["']|\*\*)?[ \t]{0,3}).)(?:>|\*\*)?[ \t]{0,8}(?:(\[(?:\s|\\{1,4}n){0,40})?(\\{0,7})(["'`]))?/gi;
/** From the end of a quoted item of a list to the start of the next. */
const NEXT_ITEM = /\\{0,7}["'`],(?:\s|\\{1,4}n){0,40}\\{0,7}["'`]/y;
/** What stands before a field called `value` and names it: `"name": "password", ` or `"password": {`. */
const NAME_OF_VALUE =
  /(?:(?:name|key)\\*["']?[:=] ?\\*["']?([\w.-]+)\\*["']?,?|([\w.-]+)\\*["']: ?\{)(?:\s|\\+n)*\\*["']?$/i;
const NAME_START = /(?:\\[nrt]|(\\u0026|&amp;|[?&]))?([\w.-]*)$/;
/** A password may hold a separator, so one ends the value only before a space or the next name. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Token) )?(?:[^\s"'`\\&;,<>]|[&;,](?=\w)(?![\w.-]{1,60}[=:]|amp;|quot;)){1,4000}/y;
/** "Reset your password: click here" is a sentence. */
const PROSE = /^[\p{L}[{(][\p{Ll}'’-]*[.!?:]?$|^https?:/u;
const LONGEST = { name: 40, beforeValue: 120, value: 8000, searchedAgain: 200 };

/** Every form below needs one of these. Most texts in a trace are names and ids, which have none. */
const MAY_HAVE_FIELD = /[:=\n<[(]|--/;

export function secretsByField(text: string): Stretch[] {
  if (!MAY_HAVE_FIELD.test(text)) return [];
  const spans = afterSigns(text).concat(inColumns(text));
  return MAY_LACK_SIGN.test(text) ? spans.concat(withoutSigns(text)) : spans;
}

/** The first line of a table in CSV or Markdown, with its separator. */
const TABLE_HEAD = /^\|?[\w "-]{1,42}([,;\t|])[\w ",;\t|-]{1,1000}(?=\r?\n)/;

/** The cells under a heading that is a secret's name. A comma in quotes splits no cell. */
function inColumns(text: string): Stretch[] {
  if (!text.includes("\n")) return [];
  const [head, separator] = TABLE_HEAD.exec(text) ?? [];
  if (head === undefined) return [];
  const cell = new RegExp(`(?<=^|[${separator}]) *(?:"([^"\\n]*)"|([^${separator}\\r\\n]*))`, "dg");
  const cellsIn = (line: string, offset: number): Stretch[] =>
    Array.from(line.matchAll(cell), ({ 1: quoted, 2: bare = "", indices }) => {
      const value = quoted ?? bare.trimEnd();
      const start = offset + (indices?.[quoted === undefined ? 2 : 1]?.[0] ?? 0);
      return { start, end: start + value.length, value };
    });
  const names = cellsIn(head, 0).map(({ value }) => value);
  if (names.every((name) => needOf(name) === "no secret")) return [];
  return [...text.matchAll(/(?<=\n).+/g)].flatMap(({ 0: line, index }) =>
    cellsIn(line, index).filter(({ value }, at) => isSecretField(names[at] ?? "", value)),
  );
}

/** An XML element (even one cut short), a command's flag, and a pair such as `("x-api-key", "...")`. Each ends in its value. */
const WITHOUT_SIGN: [form: RegExp, isValue: (value: string) => boolean][] = [
  [
    /<(?:\w{1,20}:)?([\w.-]{3,40})(?: [^<>]{0,200})?>([^<>\n]{3,4000}(?=<\\*\/)|[^<>\s"\\]{3,4000}$)/g,
    () => true,
  ],
  [
    /--([a-z][\w-]{2,40})(?: |\\{0,7}["'], ?)(?:\\{0,7}["'])?(?![-<[])([^\s"'`\\]{3,4000})/g,
    (value) => !/^(\p{Ll}+|\p{Lu}[\p{Lu}_]+)\W?$/u.test(value),
  ],
  [/[[(]\\{0,7}["']([\w-]{3,40})\\{0,7}["'], ?\\{0,7}["']([^"'\\\n]{12,4000})/g, isCredential],
];

/** Every text of every trace passes here, and one quick search rules out all three forms for most. */
const MAY_LACK_SIGN = /<\w|--[a-z]|[[(]\\{0,7}["']/;

function withoutSigns(text: string): Stretch[] {
  const spans: Stretch[] = [];
  for (const [form, isValue] of WITHOUT_SIGN) {
    for (let found = form.exec(text); found; found = form.exec(text)) {
      const [, name = "", value = ""] = found;
      const end = form.lastIndex;
      if (isSecretField(name, value) && isValue(value)) spans.push({ start: end - value.length, end, value });
    }
  }
  return spans;
}

function afterSigns(text: string): Stretch[] {
  const spans: Stretch[] = [];
  for (let found = SIGN.exec(text); found; found = SIGN.exec(text)) {
    const [, sign, ending = "", between = "", bracket, escapes = "", quote = ""] = found;
    const { name, followsQueryMark } = nameBefore(text, found.index - between.length - ending.length, ending);
    if (needOf(name) === "no secret") continue;
    const start = SIGN.lastIndex;
    const span = quote ? quotedValue(text, start, escapes.length, quote) : bareValue(text, start, sign);
    if (!span) continue;
    const values = bracket ? listFrom(span, text, escapes.length, quote) : [span];
    const isInQuery = sign === "=" && followsQueryMark;
    const secrets = values.filter(({ value }) => isSecretField(name, value, isInQuery));
    for (const secret of secrets) spans.push(secret);
    SIGN.lastIndex = secrets.at(-1)?.end ?? searchGoesOnAt(span, quote);
  }
  return spans;
}

/** A value that is no secret may hold one. But searching inside a long run of signs would read it once for each sign. */
function searchGoesOnAt({ start, end, value }: Stretch, quote: string): number {
  return !quote && value.length > LONGEST.searchedAgain ? end : start;
}

/** The items of a list of quoted texts that starts with `first`. */
function listFrom(first: Stretch, text: string, escapes: number, quote: string): Stretch[] {
  const items: Stretch[] = [];
  for (let item: Stretch | undefined = first; item; ) {
    items.push(item);
    NEXT_ITEM.lastIndex = item.end;
    item = NEXT_ITEM.test(text) ? quotedValue(text, NEXT_ITEM.lastIndex, escapes, quote) : undefined;
  }
  return items;
}

/** The whole name whose `ending` stands at `at`. */
function nameBefore(text: string, at: number, ending: string): { name: string; followsQueryMark: boolean } {
  if (/^value/i.test(ending)) {
    const [, beside, around] =
      NAME_OF_VALUE.exec(text.slice(Math.max(0, at - LONGEST.beforeValue), at)) ?? [];
    return { name: beside ?? around ?? ending, followsQueryMark: false };
  }
  const [, mark, first = ""] = NAME_START.exec(text.slice(Math.max(0, at - LONGEST.name), at)) ?? [];
  return { name: first + ending, followsQueryMark: mark !== undefined };
}

function bareValue(text: string, start: number, sign?: string): Stretch | undefined {
  BARE_VALUE.lastIndex = start;
  const value = BARE_VALUE.exec(text)?.[0].replace(/[.:)\]}]{1,8}$/, "");
  if (!value || (sign === ":" && PROSE.test(value))) return undefined;
  return { start, end: start + value.length, value };
}

/** A quote that opens after `escapes` backslashes closes after as many, not counting the value's own. */
function quotedValue(text: string, start: number, escapes: number, quote: string): Stretch | undefined {
  const rest = text.slice(start, start + LONGEST.value);
  for (let at = rest.indexOf(quote); at >= 0; at = rest.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (rest[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % (2 * (escapes + 1)) !== escapes) continue;
    const written = rest.slice(0, at - escapes);
    if (written.includes("\n")) break;
    return { start, end: start + written.length, value: unescaped(written, escapes) };
  }
  return bareValue(text, start);
}

function unescaped(written: string, escapes: number): string {
  if (!written.includes("\\")) return written;
  try {
    const once = JSON.parse(`"${written}"`) as string;
    return escapes === 0 ? once : unescaped(once, Math.floor(escapes / 2));
  } catch {
    return written;
  }
}

/** A program may repeat a credential without the word that an Authorization header puts before it. */
export function withoutScheme(value: string): string {
  return value.replace(SCHEME, "");
}
