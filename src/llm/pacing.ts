import pLimit, { type LimitFunction } from "p-limit";

/** Bounds the requests in flight: half as many after a 429, then one more for each round of answers. */
export class Throttle {
  private readonly limit: LimitFunction;
  private width: number;
  /** Counts the halvings. Requests that were in flight together are refused together, and halve it once. */
  private round = 0;

  constructor(private readonly widest: number) {
    this.limit = pLimit(widest);
    this.width = widest;
  }

  run<T>(request: () => Promise<T>, wasLimited: (result: T) => boolean): Promise<T> {
    return this.limit(async () => {
      const round = this.round;
      const result = await request();
      if (!wasLimited(result)) this.resize(this.width + 1 / this.width);
      else if (round === this.round) {
        this.round += 1;
        this.resize(this.width / 2);
      }
      return result;
    });
  }

  private resize(width: number): void {
    this.width = Math.min(this.widest, Math.max(1, width));
    this.limit.concurrency = Math.floor(this.width);
  }
}

/** A server is down after many quick failures, or after a few that each took a whole time-out. */
const OUTAGES = [
  { failures: 8, ms: 3000 },
  { failures: 3, ms: 120_000 },
];

/** One odd request can upset a healthy server, so several in a row must use up their retries. */
const ABANDONED_IN_AN_OUTAGE = 3;

/** Tells a server that is down from one that fails now and then. Times are in milliseconds. */
export class OutageWatch {
  private lastAnswer = Number.NEGATIVE_INFINITY;
  private firstTry = Number.POSITIVE_INFINITY;
  private failures = 0;
  private abandoned = 0;

  answered(now: number): void {
    this.lastAnswer = now;
    this.firstTry = Number.POSITIVE_INFINITY;
    this.failures = 0;
    this.abandoned = 0;
  }

  /** Records a failed try, and says whether the server is down. */
  failed(started: number, now: number): boolean {
    // Stalled tries time out together. If the server has answered since one began, that one shows no outage.
    if (started < this.lastAnswer) return false;
    this.firstTry = Math.min(this.firstTry, started);
    this.failures += 1;
    return OUTAGES.some(({ failures, ms }) => this.failures >= failures && now - this.firstTry >= ms);
  }

  /** Records a request that used up its retries, and says whether the server is down. */
  gaveUp(): boolean {
    this.abandoned += 1;
    return this.abandoned >= ABANDONED_IN_AN_OUTAGE;
  }
}
