const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/**
 * A date as YYYY-MM-DD, if its spelling leaves no doubt. Spreadsheets save dates in the local order, and
 * 01/02/2026 is two different days.
 */
export function isoDay(written: string): string | undefined {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/[t ]\d\d?:\d\d.*$/, "");
  const [first = "", second = "", third = "", ...more] = text.split(/[\s,./-]+/);
  if (more.length > 0) return undefined;
  if (/^\d{4}$/.test(first)) return iso(first, second, third);
  if (!/^\d{4}$/.test(third)) return undefined;
  const [a, b] = [Number(first), Number(second)];
  if (Number.isNaN(a) || b > 12) return iso(third, first, second);
  const isDayFirst = Number.isNaN(b) || a > 12 || a === b || text.includes(".");
  return isDayFirst ? iso(third, second, first) : undefined;
}

function iso(year: string, month: string, day: string): string {
  const number = /^\d+$/.test(month) ? month : String(MONTHS.indexOf(month.slice(0, 3)) + 1);
  return `${year}-${number.padStart(2, "0")}-${day.padStart(2, "0")}`;
}
