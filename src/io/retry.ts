import { setTimeout as sleep } from "node:timers/promises";

export const LONGEST_BACKOFF_MS = 60_000;
const JITTER_MS = 100;

/** How long to wait after a fault that may pass. */
export interface RetryWait {
  /** The wait that the server asked for, which is used in place of the back-off. */
  askedMs?: number;
  /** The back-off starts here, and doubles with each try. */
  firstMs: number;
}

export interface RetryOptions<T> {
  /** How many further tries there may be. */
  retries: number;
  /** Ends a wait early, and its reason is then thrown. */
  signal: AbortSignal;
  /** Gives nothing for a result that another try would not change. */
  waitAfter: (result: T) => RetryWait | undefined;
}

/** The retry policy of agents and models. It gives the first result that is final, or else the last try's. */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  { retries, signal, waitAfter }: RetryOptions<T>,
): Promise<T> {
  for (let retried = 0; ; retried++) {
    const result = await attempt();
    const wait = retried < retries ? waitAfter(result) : undefined;
    if (wait === undefined) return result;
    await sleep(waitInMs(wait, retried), undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** Each wait has a random part, so that requests which failed together do not come back together. */
function waitInMs({ askedMs, firstMs }: RetryWait, retried: number): number {
  if (askedMs !== undefined) return askedMs + Math.min(askedMs, JITTER_MS) * Math.random();
  return Math.min(LONGEST_BACKOFF_MS, firstMs * 2 ** retried * (1 + Math.random()));
}
