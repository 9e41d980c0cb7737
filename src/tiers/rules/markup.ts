// What a reader sees of a text that is carried in Markdown, HTML or JSON. Every pattern here takes linear time,
// which a full Markdown parser does not promise on text that an agent chose.

import { stripVTControlCharacters } from "node:util";
import { decodeHTMLStrict } from "entities/decode";
import { unpacked } from "../../text/json.js";
import { endOfString } from "../../text/limits.js";
import { CODE } from "./reasoning.js";

const LOOKS_LIKE_JSON = /[[{]\s*\\*["']|^\s*".*"\s*$|\\u[\da-f]{4}/is;
const ESCAPE = /\\(u[\da-fA-F]{4}|["'\\/nrt])/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
/** JSON inside a string of JSON is escaped once more at each level. */
const MOST_LEVELS = 3;

/** Undoes the escapes of a text that is JSON or holds some. In other text, a backslash is only a backslash. */
export function unescapeJson(text: string): string {
  if (!text.includes("\\") || !LOOKS_LIKE_JSON.test(text)) return text;
  let plain = unescapeOnce(text);
  for (let level = 1; level < MOST_LEVELS && /\\["u]|"[[{]\s*"/.test(plain); level++)
    plain = unescapeOnce(plain);
  return plain;
}

export function unescapeOnce(text: string): string {
  return text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );
}

/** In a list of JSON, a comma separates two numbers, and never groups the digits of one. */
export function spaceJsonLists(text: string): string {
  if (!/\d,\d/.test(text) || unpacked(text) === text) return text;
  let [spaced, from] = ["", 0];
  for (let quote = text.indexOf('"'); quote !== -1; quote = text.indexOf('"', from)) {
    const end = endOfString(text, quote);
    spaced += text.slice(from, quote).replaceAll(",", ", ") + text.slice(quote, end);
    from = end;
  }
  return spaced + text.slice(from).replaceAll(",", ", ");
}

const ATTRIBUTES = String.raw`(?:\s(?:"[^"<]*"|'[^'<]*'|[^<>"'])*)?/?`;
const tag = (names: string): RegExp => new RegExp(`</?(?:${names})${ATTRIBUTES}>`, "gi");

const INLINE =
  "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|time|tt|u|wbr";
const INLINE_TAG = tag(INLINE);
const BLOCK =
  "article|blockquote|body|br|button|center|d[dlt]|details|div|footer|h[1-6r]|head|header|html|label|li|main|meta|[ou]l|p|pre|section|summary|t[dhr]|table|tbody|tfoot|thead";
const BLOCK_TAG = tag(BLOCK);
const ANY_TAG = tag(String.raw`[a-z][\w:-]*`);
const IMAGE = new RegExp(`<img${ATTRIBUTES}>`, "gi");
/** Stands for an image, which is something said even without a word. */
const PICTURE = "\uFFFC";

const CODE_OR_HIDDEN = new RegExp(
  [
    `(${CODE})`,
    "<!--[^]*?(?:-->|$)",
    String.raw`<(script|style|template)\b[^<>]*>[^]*?(?:</\2>|$)`,
    String.raw`<([a-z]\w*)\s(?=[^<>]*?(?:(?<=\s)hidden[\s=>]|display:\s*none|visibility:\s*hidden))[^<>]*>[^]*?(?:</\3>|$)`,
  ].join("|"),
  "gi",
);

/** Takes out comments, scripts and hidden elements, which a browser never shows. */
export function withoutHidden(text: string): string {
  return text.includes("<") ? text.replace(CODE_OR_HIDDEN, "$1") : text;
}

/** Some models wrap their whole answer in `<s>`, which is then a token of theirs and strikes nothing out. */
const CODE_OR_STRUCK = new RegExp(
  [
    `(${CODE})`,
    String.raw`(?<![~\\])~~(?=[^\s~])[^~\n]+(?<=\S)~~`,
    String.raw`<(del|strike)(?:\s[^<>]*)?>[^]*?(?:</\2>|$)`,
    String.raw`<s>(?<!^\s*<s>)[^<]*</s>`,
  ].join("|"),
  "gi",
);

/** Takes out what is struck out, which the reader sees as taken back. */
export function withoutStruck(text: string): string {
  return /~~|</.test(text) ? text.replace(CODE_OR_STRUCK, "$1") : text;
}

export function namesStruck(wanted: string): boolean {
  return /~~|<\/?(del|strike|s)\b/i.test(wanted);
}

const LITERAL = new RegExp(String.raw`${CODE}|\\[!-/:-@[-\x60{-~]`, "g");

/** Writes the marks in code and after a backslash as entities, so that no later step takes them for markup. */
function protectLiterals(text: string): string {
  return text.replace(LITERAL, (found) => {
    const content = found.startsWith("\\") ? found.slice(1) : found.replace(/^`+|(?<!`)`+$/g, "");
    return content.replace(/[<>&*_~[\]\\]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  });
}

function withoutHtml(text: string): string {
  return text
    .replace(IMAGE, (image) => `${/\balt="([^"]*)"/i.exec(image)?.[1] ?? ""}${PICTURE}`)
    .replace(/(?<=\d)<su[bp]>(?=\d)/gi, "\n")
    .replace(INLINE_TAG, "")
    .replace(BLOCK_TAG, "\n");
}

/** One star between two digits multiplies, and an underscore inside a word belongs to it. */
const EMPHASIS =
  /\*\*(?=\S)([^*]+)\*\*|(?<!\d)\*(?=[^\s*])([^*]+)(?<=\S)\*|~~([^~]+)~~|(?<![\p{L}\p{N}_])(_{1,3})(?=\S)([^_]+)\4(?![\p{L}\p{N}])/gu;
const LINK = /(!?)\[([^[\]]*)\]\((?:[^()\n]|\([^()\n]*\))*\)/g;

function withoutMarkdown(text: string): string {
  const unlinked = text
    .replace(LINK, (_, image: string, label: string) => (image ? label + PICTURE : label))
    .replace(/^ {0,3}>[> ]*/gm, "");
  // Emphasis may stand inside emphasis.
  return unlinked.replace(EMPHASIS, "$1$2$3$5").replace(EMPHASIS, "$1$2$3$5");
}

/** Reasoning models write amounts as LaTeX, such as `\boxed{1{,}250\text{ km}}`. */
function withoutLatex(text: string): string {
  return text
    .replace(/\{,\}|(?<=\d)\\,(?=\d)/g, ",")
    .replace(/\\(?:text|mathrm|mathbf|textbf)\{([^{}]*)\}/g, "$1")
    .replace(/\\\( ?((?:\\\$)?-?\d[\d.,]*(?:\\%)?) ?\\\)/g, "$1");
}

const HAS_MARKUP = /[<>&*_~`[\\{\p{Cc}]/u;

/** The text as a browser or a terminal shows it. Tags that HTML does not have stay, as they may be the content. */
export function rendered(text: string): string {
  if (!HAS_MARKUP.test(text)) return text;
  const source = protectLiterals(withoutLatex(stripVTControlCharacters(text)));
  return decodeHTMLStrict(withoutMarkdown(source.includes("<") ? withoutHtml(source) : source));
}

/** Takes out the remaining tags, and the labels of links by reference. Tags that touch hold separate values. */
export function withoutTags(text: string): string {
  return text
    .replaceAll("><", ">\n<")
    .replace(ANY_TAG, "")
    .replace(/\[([^[\]]*[^[\]\d])\]\[[^[\]]*\]/g, "$1");
}

const TAG_NAME = new RegExp(String.raw`</?(?:${INLINE}|${BLOCK})(?=[\s/>])`, "gi");

/** All the text that markup carries, shown or not. The names of HTML's tags and entities are none of it. */
export function carried(text: string): string {
  return decodeHTMLStrict(text.replace(TAG_NAME, "<"));
}

/** Undoes the `%20` of an address. */
export function unescapeUrls(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}
