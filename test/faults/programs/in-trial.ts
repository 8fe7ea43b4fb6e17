/** The trial's clock, as one of its processes sees it. It moves only when the trial says so. */
class SharedClock {
  #now = Number(process.argv[2]);
  #sleepers = new Map();

  now = () => new Date(this.#now);

  sleep = (ms, signal) =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const wake = () => {
        this.#sleepers.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.#sleepers.set(wake, this.#now + ms);
      signal.addEventListener("abort", wake);
    });

  set(now) {
    this.#now = now;
    for (const [wake, at] of this.#sleepers) if (at <= now) wake();
  }
}

export const clock = new SharedClock();

process.on("disconnect", () => process.exit(1));

/** Tells the trial that this process is ready, and answers its calls. */
export function serveTrial(url, commands) {
  process.on("message", async ({ id, command, given }) => {
    try {
      process.send({ id, value: await commands[command](...given) });
    } catch (error) {
      process.send({ id, error: error.stack });
    }
  });
  process.send({ id: "ready", value: url });
}
