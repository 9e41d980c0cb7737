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
