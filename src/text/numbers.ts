// Every figure that a person reads is written here, so that a table never differs from the headline above it.

/** With separators and a true minus sign. `toLocaleString` would load ICU data on every push. */
export function fixed(value: number, digits = 0): string {
  const [whole = "", fraction] = Math.abs(value).toFixed(digits).split(".");
  const size = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
  return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

/** Puts a plus before a written number that is over zero. */
export function signed(written: string): string {
  return /^0*\.?0*[1-9]/.test(written) ? `+${written}` : written;
}

/** With at most `digits` decimals, and no zeros at their end. */
export function short(value: number, digits: number): string {
  return digits === 0 ? fixed(value) : fixed(value, digits).replace(/\.?0+$/, "");
}

/** A share has decimals only where rounding would turn a little into nothing, or nearly all into all. */
export function decimalsOfShare(share: number): number {
  const size = Math.abs(share) * 100;
  const edge = Math.min(size, Math.abs(100 - size));
  return edge >= 0.95 || edge < 1e-9 ? 0 : edge >= 0.095 ? 1 : edge >= 0.0095 ? 2 : 3;
}

export function inPoints(share: number): string {
  return short(share * 100, decimalsOfShare(share));
}

export function percent(share: number): string {
  return `${inPoints(share)}%`;
}

/** A change in a share. Nearly all of it is as good as all, so only a small one gets decimals. */
export function points(share: number): string {
  const size = Math.abs(share) > 0.5 ? fixed(share * 100) : inPoints(share);
  return `${size} ${inPoints(Math.abs(share)) === "1" ? "point" : "points"}`;
}

/** A number of any size, with two decimals or, under 1, two digits that are not zero. */
export function amount(value: number): string {
  const size = Math.abs(value);
  if (size >= 1 || size === 0) return short(value, size < 100 ? 2 : 0);
  return short(value, Math.min(20, 1 - Math.floor(Math.log10(size))));
}

export function dollars(usd: number): string {
  return `$${fixed(usd, usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** A value beside the bound that it missed, with as many digits as it takes to tell them apart. */
export function apart(value: number, bound: number, isShare: boolean): string {
  const [show, scale, sign] = isShare ? [percent, 100, "%"] : [amount, 1, ""];
  return show(value) === show(bound) ? `${Number((value * scale).toPrecision(6))}${sign}` : show(value);
}

/** A share that is quoted as it was set, such as a target of 2.5%, to at most `figures` significant figures. */
export function percentTo(share: number, figures: number): string {
  return `${Number((share * 100).toPrecision(figures))}%`;
}

/** A number as a config would state it, without separators, to at most `figures` significant figures. */
export function significant(value: number, figures: number): string {
  return String(Number(value.toPrecision(figures)));
}
