import { LRUCache } from "lru-cache";

const MINUTE_MS = 60_000;
const MOST_CLIENTS = 50_000;

/**
 * Lets each client make a minute's requests at once, and gives them back evenly. It is this process's own: it
 * guards this process's time, and a count in the database would cost more than most requests do.
 */
export class Throttle {
  /** When each client will have its whole allowance again. */
  readonly #restedAt = new LRUCache<string, number>({ maxSize: MOST_CLIENTS, sizeCalculation: () => 1 });

  constructor(
    readonly perMinute: number,
    private readonly now = () => performance.now(),
  ) {}

  /** 0 if it may ask now. */
  waitSec(client: string): number {
    const overMs = this.#owedMs(client) + MINUTE_MS / this.perMinute - MINUTE_MS;
    return overMs < 1 ? 0 : Math.ceil(overMs / 1000);
  }

  /** A negative count gives requests back. */
  charge(client: string, count: number): void {
    this.#restedAt.set(client, this.now() + this.#owedMs(client) + (count * MINUTE_MS) / this.perMinute);
  }

  #owedMs(client: string): number {
    return Math.max((this.#restedAt.get(client) ?? 0) - this.now(), 0);
  }
}
