// Tells a reading of the trial's own clock from any other time in a text.

import type { Clock } from "../../domain/recording.js";

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const DATE = String.raw`\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{4}|${MONTH} ${DAY},? \d{4}|${DAY} ${MONTH},? \d{4}`;
/** A query writes a colon as %3A. */
const HOUR = String.raw`(?<!\d)(\d\d?)(?::|%3A)(\d\d)(?:(?::|%3A)(\d\d)(?:\.\d+)?)?(?:\s?([AaPp])[Mm]\b)?`;
const EPOCH = String.raw`[12]\d{9}(?:\d{3})?(?:\.\d+)?`;
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** The source of a pattern for a date, a time of day, both, or a count of seconds or milliseconds since 1970. */
export const TIME: string = String.raw`(?:(?:${DATE})(?:(?:T|\+|,? (?:at )?)${HOUR})?|${MONTH} +\d\d? ${HOUR} \d{4}|${HOUR})(?!\d)|${EPOCH}(?![\w-])`;

const [IS_TIME, IS_EPOCH, HAS_HOUR] = [
  new RegExp(`^(?:${TIME})$`),
  new RegExp(`^${EPOCH}$`),
  new RegExp(HOUR),
];
const MS = { second: 1000, minute: 60_000, zoneStep: 900_000, widestZone: 14 * 3_600_000, day: 86_400_000 };

export const isTime = (word: string): boolean => IS_TIME.test(word);

export const hasHour = (word: string): boolean =>
  isTime(word) && (IS_EPOCH.test(word) || HAS_HOUR.test(word));

/** A time to the second, as a program works it out. One that a person chose is round. */
export function isStamp(word: string): boolean {
  if (IS_EPOCH.test(word)) return Number(word) % 60 !== 0;
  return isTime(word) && /\d{4}/.test(word) && Number(HAS_HOUR.exec(word)?.[3] ?? 0) > 0;
}

export const isWeekday = (word: string): boolean =>
  WEEKDAYS.some((day) => day === word || day.slice(0, 3) === word);

/** The starts of the days that a date can mean, as if it were in UTC. */
function daysOf(date: string): number[] {
  const [a = 0, b = 0, c = 0] = (date.match(/\d+/g) ?? []).map(Number);
  if (new RegExp(MONTH).test(date))
    return [Date.parse(`${date.replace(/(?<=\d)(st|nd|rd|th)\b|\bat\b|\+/g, "")} 00:00 UTC`)];
  return a > 31 ? [Date.UTC(a, b - 1, c)] : [Date.UTC(c, a - 1, b), Date.UTC(c, b - 1, a)];
}

const startOfDay = (ms: number): number => Math.floor(ms / MS.day) * MS.day;

/** A date says nothing of its zone, so it counts in UTC and in the machine's own. */
function daysOn({ spans, zone }: Clock): number[] {
  const moments = spans.flat().map(Date.parse);
  return moments.flatMap((ms) => [startOfDay(ms), startOfDay(ms + zone * MS.minute)]);
}

export function isSameDay(a: Clock, b: Clock): boolean {
  return [...daysOn(a), ...daysOn(b)].every((day) => daysOn(a).includes(day) && daysOn(b).includes(day));
}

function isToday(word: string, clock: Clock): boolean {
  const days = daysOn(clock);
  if (isWeekday(word)) return days.some((day) => WEEKDAYS[new Date(day).getUTCDay()]?.startsWith(word));
  return isTime(word) && daysOf(word).some((day) => days.includes(day));
}

type Range = [least: number, most: number];

/** How far a time with an hour may be ahead of the clock, in milliseconds. */
function leadsOf(word: string, { spans }: Clock): Range[] {
  return spans.flatMap(([start, end]) => {
    const [from, to] = [Date.parse(start), Date.parse(end)];
    const lead = (at: number, step: number): Range => [at - to - MS.second, at + step - from + MS.second];
    if (IS_EPOCH.test(word)) return [lead(Number(word) * (Number(word) < 1e11 ? MS.second : 1), MS.second)];
    const [, hour, minute, second, half] = HAS_HOUR.exec(word) ?? [];
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    const inDay = ((hours * 60 + Number(minute)) * 60 + Number(second ?? 0)) * MS.second;
    const date = word.replace(HAS_HOUR, "");
    const days = date === "" ? [-1, 0, 1].map((shift) => startOfDay(from) + shift * MS.day) : daysOf(date);
    return days.map((day) => lead(day + inDay, second === undefined ? MS.minute : MS.second));
  });
}

function holdsZone([least, most]: Range): boolean {
  const zone = Math.ceil(least / MS.zoneStep) * MS.zoneStep;
  return zone <= most && Math.abs(zone) <= MS.widestZone;
}

export function isOnClock(word: string, clock: Clock): boolean {
  return hasHour(word) ? leadsOf(word, clock).some(holdsZone) : isToday(word, clock);
}

/**
 * Whether two words read their clocks in the same form and in the same time zone. `anyLead` also allows a time that is
 * equally far from the clock on both sides, such as the end of a lease.
 */
export function readClocksAlike(
  [old, then]: [string, Clock],
  [word, now]: [string, Clock],
  anyLead = false,
): boolean {
  const form = (text: string): string => text.replace(/\.\d+$|[\w\s]/g, "");
  if (form(old) !== form(word) || hasHour(old) !== hasHour(word) || isWeekday(old) !== isWeekday(word))
    return false;
  if (!hasHour(old)) return isToday(old, then) && isToday(word, now);
  const shared = leadsOf(old, then).flatMap(([a, b]) =>
    leadsOf(word, now).map(([c, d]): Range => [Math.max(a, c), Math.min(b, d)]),
  );
  return shared.some((range) => (anyLead ? range[0] <= range[1] : holdsZone(range)));
}
