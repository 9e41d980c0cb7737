/** What ties a row of a sheet to its trace, however the rows were sorted or the other cells reformatted. */
export interface SheetKey {
  blind: boolean;
  queue: string;
  trace_hash: string;
}

/** It starts with a word, or a spreadsheet would read a hash such as 12e45678 as a number. */
export function writeKey({ blind, queue, trace_hash }: SheetKey): string {
  return `${blind ? "blind" : "shown"}-${queue}-${trace_hash}`;
}

export function readKey(text: string): SheetKey | undefined {
  const [, mode, queue, trace_hash] = /^(blind|shown)-(\w{8})-(\w+)$/.exec(text.toLowerCase()) ?? [];
  return queue && trace_hash ? { blind: mode === "blind", queue, trace_hash } : undefined;
}

/** A dimension may be named like another column, such as `note`, so its own has a prefix. */
export const RATING_PREFIX = "rate_";
