/** Wakes the requests that are held open for a runner's messages. */
export class Bell {
  readonly #listeners = new Map<() => void, string>();
  #closed = false;
  #tellOthers?: (runnerId: string) => void;

  get closed(): boolean {
    return this.#closed;
  }

  ring(runnerId: string): void {
    this.hear(runnerId);
    this.#tellOthers?.(runnerId);
  }

  /** The runner's request may be at another portal, whose `hear` this must reach. */
  shareBy(tellOthers: (runnerId: string) => void): void {
    this.#tellOthers = tellOthers;
  }

  hear(runnerId: string): void {
    for (const [wake, listensFor] of this.#listeners) if (listensFor === runnerId) wake();
  }

  /** Wakes all, and for good, so that no request holds up a shutdown. */
  close(): void {
    this.#closed = true;
    for (const wake of this.#listeners.keys()) wake();
  }

  /** Listen before looking for messages, or one could come between the look and the wait. */
  listen(runnerId: string, atMostMs: number): { rung: Promise<void>; stop: () => void } {
    let stop = () => {};
    const rung = new Promise<void>((resolve) => {
      const timer = setTimeout(() => stop(), this.#closed ? 0 : atMostMs);
      stop = () => {
        clearTimeout(timer);
        this.#listeners.delete(stop);
        resolve();
      };
    });
    this.#listeners.set(stop, runnerId);
    return { rung, stop };
  }
}
