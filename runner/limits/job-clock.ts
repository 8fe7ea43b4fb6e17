/** The time that a job has run for, without its pauses. */
export class JobClock {
  private beforeMs = 0;
  private since: number | null = null;

  start(): void {
    this.since ??= performance.now();
  }

  stop(): void {
    this.beforeMs = this.exactMs;
    this.since = null;
  }

  get running(): boolean {
    return this.since !== null;
  }

  get elapsedMs(): number {
    return Math.round(this.exactMs);
  }

  private get exactMs(): number {
    return this.beforeMs + (this.since === null ? 0 : performance.now() - this.since);
  }
}
