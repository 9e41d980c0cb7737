import stringWidth from "fast-string-width";

/** How text is drawn on a terminal. */
export interface Style {
  color: boolean;
  width: number;
}

/** Lines of aligned cells, which may be coloured. `align` has an `l` or an `r` for each column. */
export function columns(rows: string[][], align: string): string[] {
  const widths = [...align].map((_, at) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[at] ?? "")), 0),
  );
  const pad = (cell: string, at: number): string => {
    const room = " ".repeat(Math.max(0, (widths[at] ?? 0) - stringWidth(cell)));
    return align[at] === "r" ? room + cell : cell + room;
  };
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** A word in pieces of at most `width` columns. Chinese has no spaces, so a whole sentence can be one word. */
function pieces(word: string, width: number): string[] {
  if (stringWidth(word) <= width) return [word];
  const done: string[] = [];
  let piece = "";
  let used = 0;
  for (const character of word) {
    const size = stringWidth(character);
    if (used + size > width && piece !== "") {
      done.push(piece);
      [piece, used] = ["", 0];
    }
    piece += character;
    used += size;
  }
  return [...done, piece];
}

/** A line of at most `width` columns, ending in "…" if it was cut. */
export function clip(text: string, width: number): string {
  return stringWidth(text) <= width ? text : `${pieces(text, width - 1)[0]}…`;
}

/** One line of uncoloured text as lines of at most `width` columns. The two indents are equally wide. */
export function wrap(text: string, width: number, firstIndent = "", indent = firstIndent): string[] {
  const room = Math.max(1, width - indent.length);
  const lines: string[] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const word of text.split(" ").flatMap((whole) => pieces(whole, room))) {
    const size = stringWidth(word);
    const fits = used + 1 + size <= room;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
    used = fits ? used + 1 + size : size;
  }
  return lines.map((line, at) => (at === 0 ? firstIndent : indent) + line);
}
