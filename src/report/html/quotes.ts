/** A judge's evidence, and what it was given for. */
export interface Quote {
  text: string;
  label: string;
}

export interface Range {
  start: number;
  end: number;
  label: string;
}

/** Where a judge skips ahead: at an ellipsis, or from one message to the next. */
const SKIP = /\.{3}|…|\n/;

/** A shorter piece of a quote would be found all over a trace. */
const SHORTEST_PIECE = 8;

/** A text without what a judge changes in quoting (case, spacing, punctuation), and where each unit came from. */
function skeleton(text: string): { letters: string; starts: number[]; ends: number[] } {
  const found = { letters: "", starts: [] as number[], ends: [] as number[] };
  for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    const folded = character.normalize("NFKD").toLowerCase();
    found.letters += folded;
    for (let unit = 0; unit < folded.length; unit++) {
      found.starts.push(index);
      found.ends.push(index + character.length);
    }
  }
  return found;
}

function find(text: string, quote: string, label: string): Range[] {
  const exact = text.indexOf(quote);
  if (exact >= 0) return [{ start: exact, end: exact + quote.length, label }];
  // The skeleton is costly, so it is made only of a text that holds the quote's longest word.
  const words = quote.toLowerCase().match(/[a-z]+/g) ?? [];
  if (!text.toLowerCase().includes(words.sort((a, b) => b.length - a.length)[0] ?? "")) return [];
  const { letters, starts, ends } = skeleton(text);
  const wanted = skeleton(quote).letters;
  const at = wanted === "" ? -1 : letters.indexOf(wanted);
  return at < 0 ? [] : [{ start: starts[at] ?? 0, end: ends[at + wanted.length - 1] ?? 0, label }];
}

function findWholeOrPieces(text: string, { text: quote, label }: Quote): Range[] {
  if (quote.trim() === "") return [];
  const whole = find(text, quote, label);
  const pieces = quote.replaceAll("\\n", "\n").split(SKIP);
  if (whole.length > 0 || pieces.length === 1) return whole;
  return pieces
    .map((piece) => piece.trim())
    .flatMap((piece) => (piece.length < SHORTEST_PIECE ? [] : find(text, piece, label)));
}

/** In order, with ranges that overlap made into one that has both labels. */
function merged(ranges: Range[]): Range[] {
  const done: Range[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = done.at(-1);
    if (!last || range.start >= last.end) done.push({ ...range });
    else Object.assign(last, { end: Math.max(last.end, range.end), label: `${last.label}, ${range.label}` });
  }
  return done;
}

/** Where quotes stand in a text: in order, and never overlapping. */
export function locate(text: string, quotes: Quote[]): Range[] {
  return merged(quotes.flatMap((quote) => findWholeOrPieces(text, quote)));
}
