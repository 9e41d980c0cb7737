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
