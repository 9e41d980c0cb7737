/** The first `length` UTF-16 units of a text, or one fewer where that would split a character. */
export function head(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, "");
}

/** The last `length` UTF-16 units of a text, or one fewer where that would split a character. */
export function tail(text: string, length: number): string {
  return length <= 0 ? "" : text.slice(-length).replace(/^[\uDC00-\uDFFF]/, "");
}

/** A text of at most `length` units, ending in "…" if it was cut. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}
