/** Time passes only when a test moves it. */
export class SteppedClock {
  ms = 0;
  sleepers = new Set<{ until: number; wake(): void }>();
  now = () => new Date(this.ms);

  sleep = (ms, signal) =>
    new Promise<void>((resolve) => {
      const wake = () => {
        this.sleepers.delete(sleeper);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const sleeper = { until: this.ms + ms, wake };
      this.sleepers.add(sleeper);
      signal.addEventListener("abort", wake);
      if (signal.aborted) wake();
    });

  /** Moves to each sleeper's time in turn, until the condition holds. */
  async runUntil(done: () => unknown) {
    while (!done()) {
      const [next] = [...this.sleepers].sort((a, b) => a.until - b.until);
      if (next) {
        this.ms = Math.max(this.ms, next.until);
        next.wake();
      }
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
}
