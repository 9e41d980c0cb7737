const NOT_ASCII = /[^\p{ASCII}]/u;
const SPACES = /\s{2,}|[^\S ]/g;

/** Text without the differences that a reader ignores: case, Unicode form, white space, quotation marks, dashes. */
export function fold(text: string): string {
  const plain = NOT_ASCII.test(text) ? foldUnicode(text) : text.toLowerCase();
  return plain.replaceAll('"', "'").replace(SPACES, " ").trim();
}

function foldUnicode(text: string): string {
  // Going through upper case joins ß with ss. Lower case writes sigma by its place in the word.
  return text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replaceAll("i\u0307", "i")
    .normalize("NFC")
    .replace(/[\p{Quotation_Mark}\u02BC]/gu, "'")
    .replace(/[\u2010-\u2015\u2212]/g, "-");
}

/** A number's whole part, grouped in one of the usual ways or not at all, and its fraction. */
const NUMBER =
  /((?:\d{1,3}(?:,\d\d){0,8}(?:[, ']\d{3})+|\d{1,3}(?:\.\d{3}){2,})(?!\d)|\d+)(?:\.(\d+))?|[$()*+.?[\\\]^{|}]/g;

/**
 * Tells whether a folded text holds a phrase. Its numbers match however their digits are grouped, and never as
 * part of another number: 1250 is in "$1,250.00", but not in "12500", "1250.5" or "-1250".
 */
export function phraseFinder(phrase: string): (folded: string) => boolean {
  const wanted = fold(phrase);
  if (!/\d/.test(wanted)) return (folded) => folded.includes(wanted);
  const source = wanted.replace(
    NUMBER,
    (found: string, whole: string | undefined, fraction: string | undefined, at: number) => {
      if (whole === undefined) return `\\${found}`;
      const digits = whole.replace(/\D/g, "");
      const start = at === 0 ? numberStart(digits) : "";
      const end = at + found.length === wanted.length ? NUMBER_END : "";
      return `${start}(?:${found.replaceAll(".", "\\.")}|${grouped(digits)}${decimals(fraction)})${end}`;
    },
  );
  const pattern = new RegExp(source);
  return (folded) => pattern.test(folded);
}

const NUMBER_END = String.raw`(?!\.?\d|[,']\d{3}(?!\d))`;

function numberStart(digits: string): string {
  return String.raw`(?<!\d\.?|(?:^|[ (*])-${digits.length % 3 === 0 ? String.raw`|\d[,']` : ""})`;
}

/** One dot may be a decimal point, so it groups only where cents after a comma or a euro sign settle that. */
function grouped(digits: string): string {
  const groups = digits.split(/(?=(?:\d{3})+$)/);
  if (groups.length === 1) return digits;
  const indian = digits.split(/(?=(?:\d\d)*\d{3}$)/).join(",");
  const dotted = groups.join("\\.") + (groups.length === 2 ? String.raw`(?=,\d\d(?!\d)| ?€| eur)` : "");
  return `(?:${groups.join("[, ']?")}|${indian}|${dotted})`;
}

/** Amounts are written with and without the zeros that fill their cents. */
function decimals(fraction: string | undefined): string {
  if (fraction === undefined || /^00?$/.test(fraction)) return String.raw`(?:\.00?)?`;
  return `\\.${fraction}${fraction.length === 1 ? "0?" : ""}`;
}
