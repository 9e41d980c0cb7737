// Secrets that a field's name gives away: in data, in JSON inside a text, in a URL's query and in `name=value`.

import { memoize } from "./keys.js";
import type { Stretch } from "./secret-shapes.js";

/** Whatever stands under these is a secret. */
const ALWAYS =
  /(password|passwd|passphrase|(^|_)(pwd|cv[vc])|(db|smtp|ssh|user|admin)_pass|secret|(api|access|secret|private|subscription|account|signing|encryption|master|auth|functions)_?key|(access|refresh|auth|api|bearer|session|private|secret|security)_?token)(_?(hash|confirmation|\d))?$/;
/** These are everyday words too, as in `"authorization": "approved"`, so the value must look random. */
const IF_RANDOM = /(token|authorization|cookie|credentials?)$/;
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
 * The sign after a name that may be a secret's, up to where the value starts. JSON inside JSON escapes its quotes.
 * Signs are rarer than the names' first letters, so the search starts from them.
 */
const SIGN =
  /([:=])(?<=((?:pass(?:word|wd|phrase)?|pwd|secret|token|key|sig|signature|auth|authorization|cookie|credentials?|cv[vc])(?:_?(?:hash|confirmation|\d))?)((?:\\{0,7}["']|\*\*)?[ \t]{0,3}).)(?:>|\*\*)?[ \t]{0,8}(?:(\\{0,7})(["'`]))?/gi;
const NAME_START = /(?:\\[nrt]|(\\u0026|&amp;|[?&]))?([\w.-]*)$/;
/** A password may hold a separator, so one ends the value only before a space or the next name. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Token) )?(?:[^\s"'`\\&;,<>]|[&;,](?=\w)(?![\w.-]{1,60}[=:]|amp;|quot;)){1,4000}/y;
/** "Reset your password: click here" is a sentence. */
const PROSE = /^[\p{L}[{(][\p{Ll}'’-]*[.!?:]?$|^https?:/u;
const LONGEST = { name: 40, value: 8000, searchedAgain: 200 };

export function secretsByField(text: string): Stretch[] {
  const spans: Stretch[] = [];
  for (let found = SIGN.exec(text); found; found = SIGN.exec(text)) {
    const [, sign, ending = "", between = "", escapes = "", quote] = found;
    const { name, followsQueryMark } = nameBefore(text, found.index - between.length - ending.length, ending);
    if (needOf(name) === "no secret") continue;
    const start = SIGN.lastIndex;
    const span = quote ? quotedValue(text, start, escapes.length, quote) : bareValue(text, start, sign);
    if (!span) continue;
    const isSecret = isSecretField(name, span.value, sign === "=" && followsQueryMark);
    if (isSecret) spans.push(span);
    // Searching inside each long run of signs would read it once for each sign.
    const isLongRun = !quote && span.value.length > LONGEST.searchedAgain;
    if (isSecret || isLongRun) SIGN.lastIndex = span.end;
  }
  return spans;
}

/** The whole name whose `ending` stands at `at`. */
function nameBefore(text: string, at: number, ending: string): { name: string; followsQueryMark: boolean } {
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
