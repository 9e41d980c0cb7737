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
