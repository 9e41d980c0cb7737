import { setTimeout as sleepFor } from "node:timers/promises";

/** Waits, or throws the reason of `signal` as soon as it is aborted. */
export type Sleep = (ms: number, signal: AbortSignal) => Promise<void>;

export const realSleep: Sleep = (ms, signal) =>
  sleepFor(ms, undefined, { signal }).catch(() => signal.throwIfAborted());

export const LONGEST_BACKOFF_MS = 60_000;
const JITTER_MS = 100;

/** How long to wait after a fault that may pass. */
export interface RetryWait {
  /** The wait that the server asked for, which is used in place of the back-off. */
  askedMs?: number;
  /** The back-off starts here, and doubles with each try. */
  firstMs: number;
  /** How long the fault may last. Unless `retries` is 0, tries go on past it until the waits add up to this. */
  lastsMs?: number;
}

export interface RetryOptions<T> {
  /** How many further tries there may be. */
  retries: number;
  /** Ends a wait early, and its reason is then thrown. */
  signal: AbortSignal;
  sleep?: Sleep;
  /** Gives nothing for a result that another try would not change. */
  waitAfter: (result: T) => RetryWait | undefined;
}

/** The retry policy of agents and models. It gives the first result that is final, or else the last try's. */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  { retries, signal, waitAfter, sleep = realSleep }: RetryOptions<T>,
): Promise<T> {
  for (let retried = 0, waited = 0; ; retried++) {
    const result = await attempt();
    const wait = retries > 0 ? waitAfter(result) : undefined;
    if (wait === undefined) return result;
    const left = (wait.lastsMs ?? 0) - waited;
    if (retried >= retries && left <= 0) return result;
    // Past `retries`, the short wait that a server may name has proved too short.
    const backOff = waitInMs({ firstMs: wait.firstMs }, retried);
    const ms = Math.ceil(
      retried < retries ? waitInMs(wait, retried) : Math.max(wait.askedMs ?? 0, Math.min(left, backOff)),
    );
    await sleep(ms, signal);
    waited += ms;
  }
}

/** Each wait has a random part, so that requests which failed together do not come back together. */
function waitInMs({ askedMs, firstMs }: RetryWait, retried: number): number {
  if (askedMs !== undefined) return askedMs + Math.min(askedMs, JITTER_MS) * Math.random();
  return Math.min(LONGEST_BACKOFF_MS, firstMs * 2 ** retried * (1 + Math.random()));
}
