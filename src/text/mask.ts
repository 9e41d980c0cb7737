import { keepDigits } from "./long-integers.js";

/** Hides every secret that it knows in a text. */
export type Mask = (text: string) => string;

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$/i;

/** Shorter values are placeholders such as "none" or "dummy", and hiding them would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** The values of the environment variables that are named like secrets. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []));
}

/** Replaces each secret with `***`, as it is written and as it stands inside a JSON string. */
export function createMask(secrets: string[]): Mask {
  const forms = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, "***"), text);
}

/** A copy of JSON data with every text in it masked. */
export function maskDeep<T>(value: T, mask: Mask): T {
  if (typeof value === "string") return mask(value) as T;
  if (typeof value !== "object" || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map((item) => maskDeep(item, mask))
    : Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskDeep(item, mask)]));
  return keepDigits(copy, value) as T;
}
