const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** If a signal arrives during `work`, does `lastly` and then dies of that signal, as a shell expects. */
export async function onInterrupt<Result>(lastly: () => void, work: () => Promise<Result>): Promise<Result> {
  const release = () => SIGNALS.forEach((signal) => process.off(signal, handle));
  function handle(signal: NodeJS.Signals) {
    release();
    lastly();
    process.kill(process.pid, signal);
  }

  for (const signal of SIGNALS) process.on(signal, handle);
  try {
    return await work();
  } finally {
    release();
  }
}

/** For work that must clear up after itself: a signal aborts it, and the process dies of that once it has ended. */
export async function untilInterrupted<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const interruption = new AbortController();
  // It stays on: npm passes on a Ctrl-C that the terminal has already sent, and the second must not cut in.
  const handle = (signal: NodeJS.Signals) => interruption.abort(signal);
  for (const signal of SIGNALS) process.on(signal, handle);
  try {
    return await work(interruption.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, handle);
    if (interruption.signal.aborted) process.kill(process.pid, interruption.signal.reason as NodeJS.Signals);
  }
}
