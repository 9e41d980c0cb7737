// Which values of the environment are secrets, and the forms in which a program may print one.

import { looksRandom } from "./secret-fields.js";
import { URL_PASSWORD } from "./secret-shapes.js";

export interface Secret {
  /** The variable that holds it, and which of that variable's texts it is. It says nothing of the value. */
  name: string;
  text: string;
  /** It reads as an ordinary word, such as the "password" of a test database, so it also occurs by chance. */
  isWord: boolean;
}

type Variables = Record<string, string | undefined>;

const SECRET_NAME =
  /(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|CREDENTIAL|(API|ACCESS|ACCOUNT|PRIVATE)KEY|(^|_)(KEY|PAT|(SSH|DB|PG)?PASS|DSN|COOKIE|WEBHOOK|AUTHORIZATION))S?\d*(_|$)|_PWD?\d*(_|$)|(^|_)(AUTH|SIG|SIGNATURE)$|_SK$/;

/** A name that ends like this says where a secret is or how it is used. The address of a webhook is itself one. */
const ABOUT_A_SECRET =
  /(?<!WEBHOOK)_(FILE|PATH|DIR|NAME|ID|ARN|URL|URI|ENDPOINT|HOST|ENV|VAR|TYPE|PREFIX|FIELD|COLUMN|REGION|MODEL|LIMIT|TTL|EXPIRATION)$/;

/** Keys that find a record, and open nothing. */
const LOOKUP_KEY = /(^|_)(PARTITION|SORT|RANGE|ROW|CACHE|ROUTING|FOREIGN|GROUP|INDEX|PROJECT)_KEY$/;

const WORD = /^(\p{L}\p{Ll}{0,11}|\p{Lu}{1,12}|[\d.]{1,12})$/u;
const IDENTIFIER = /^[a-z]+([_ ][a-z]+){1,2}$/;

/** A token that stands in a URL in place of the user's name. */
const URL_TOKEN = /:\/\/([\w-]{20,})[:@]/g;

/** A setting in a query, a connection string or a JSON text. */
const SETTING = /(?:^|[?&;,{\s])"?([\w-]{1,60})(?:=|":\s*")((?:Bearer |Basic )?[^;&,"\r\n]+)/g;

function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toUpperCase();
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

export function isWord(text: string): boolean {
  return WORD.test(text);
}

/** Shorter values are placeholders such as "none" or "dummy", and hiding them would garble ordinary text. */
export function isLongEnough(text: string): boolean {
  return text.length >= 8 || (text.length >= 6 && /\d/.test(text) && /[a-z]/i.test(text));
}

/** A `.env` file is where secrets are kept, so there a random value is one under any name but an id's. */
function isRandomSetting(variable: string, value: string): boolean {
  const isPlain = ABOUT_A_SECRET.test(variable) || /(SHA|COMMIT|VERSION|PROJECT|BUCKET)$/.test(variable);
  return !isPlain && /^[\w+/=.-]+$/.test(value) && hasRandomRun(value);
}

function hasRandomRun(text: string): boolean {
  return (text.match(/[A-Za-z\d]{16,}/g) ?? []).some(looksRandom);
}

export function secretsIn(env: Variables, isFile = false): Secret[] {
  return Object.entries(env).flatMap(([variable, value = ""]) => {
    const isOrdinary = (text: string): boolean =>
      isWord(text) ||
      LOOKUP_KEY.test(variable) ||
      (/_KEY$/.test(variable) && !/API|SECRET/.test(variable) && IDENTIFIER.test(text));
    const isSecret = isSecretName(variable) || (isFile && isRandomSetting(variable, value));
    const inPath = isSecret || isFile ? keysInPath(value) : [];
    return [...secretTexts(value.trim(), isSecret), ...inPath]
      .filter(isLongEnough)
      .map((text, at) => ({ name: `${variable} ${at}`, text, isWord: isOrdinary(text) }));
  });
}

/** A program may print a value whole, or only the part of it that it used. */
function secretTexts(value: string, isSecret: boolean): string[] {
  const found = (pattern: RegExp): string[][] => [...value.matchAll(pattern)];
  const inUrls = [
    ...found(URL_PASSWORD).map(([, password = ""]) => password),
    ...found(URL_TOKEN).map(([, token = ""]) => token),
  ];
  const settings = found(SETTING).flatMap(([, name = "", text = ""]) => (isSecretName(name) ? [text] : []));
  const whole = isSecret || inUrls.length > 0 ? [value] : [];
  // These are the keys of a list, and the lines of a private key.
  const pieces = (isSecret && !value.startsWith("{") ? [value] : settings)
    .flatMap((text) => text.split(/\\n|[\s,]+/))
    .filter(({ length }) => length >= 16);
  const parts = [...inUrls, ...settings].flatMap((text) => [text, decodePercent(text)]);
  // Some readers of a `.env` file take a `#` for the start of a comment.
  const beforeHash = whole.flatMap((text) => text.split("#", 1));
  return [
    ...new Set(
      [...whole, ...pieces, ...parts, ...beforeHash].flatMap((text) => [
        text,
        text.replace(/^(Bearer|Basic) +/i, ""),
      ]),
    ),
  ];
}

/** A webhook's address has its key in the path, and an HTTP client's error often quotes the path alone. */
function keysInPath(value: string): string[] {
  const path = /^\s*\w+:\/\/[^/\s]+([^?#\s]*)/.exec(value)?.[1] ?? "";
  return path.split("/").filter(hasRandomRun);
}

export function decodePercent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** A secret as it stands in JSON, in JSON inside JSON, in a URL, in HTML, in hex and in base64. */
export function encodings(secret: string): string[] {
  const json = inJson(secret);
  const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const url = encodeURIComponent(Buffer.from(secret).toString());
  const strictUrl = url.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const html = secret.replace(
    /[&<>"]/g,
    (mark) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[mark] ?? "quot"};`,
  );
  const forms = [
    ...[json, inJson(json), ascii, json.replaceAll("/", "\\/")],
    ...[url, strictUrl, strictUrl.replaceAll("%20", "+"), strictUrl.replaceAll("%2F", "/")],
    ...[html, html.replaceAll("'", "&#39;"), html.replaceAll("'", "&#x27;")],
    Buffer.from(secret).toString("hex"),
    ...base64Forms(secret),
  ];
  return [...new Set(forms)].filter((form) => form !== secret && form.length >= 6);
}

/** Inside a longer text, such as `user:password`, a secret's base64 depends on which of three bytes it starts at. */
function base64Forms(secret: string): string[] {
  const inside = [0, 1, 2].map((before) => {
    const bytes = Buffer.from(" ".repeat(before) + secret);
    return bytes.toString("base64").slice(Math.ceil((before * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const forms = [Buffer.from(secret).toString("base64"), ...inside];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}
