/** Either makes an outage: many quick failures, or a few that each took a whole time-out. */
const OUTAGES = [
  { failures: 8, ms: 3000 },
  { failures: 3, ms: 120_000 },
];

/** One trace may upset a server that is well, so it takes several in a row. */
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
    // Stalled tries pile up and then time out together. One that a later answer overtook shows no outage.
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
