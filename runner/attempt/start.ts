import { Mirror } from "../files/mirror";
import { removeTree } from "../files/remove";
import type { Bench } from "./bench";
import type { Performance } from "./performance";

/**
 * Sets aside the files that the agent starts from, for the run's page to show what it changed. Gives what sends
 * them, while the agent works. That never rejects: a run is not lost for want of its diff.
 */
export async function setStartAside(performance: Performance, bench: Bench): Promise<() => Promise<void>> {
  const { request, kept, transfers, starts, log, signal } = performance;
  const { environment, spec } = bench.task;
  // With no set-up they are the task's own, which nothing changes.
  const unchanging = spec.setup ? null : environment;
  const copy = new Mirror(kept.workspace, bench.newPath("start"), bench.room(), signal);
  const giveUp = (error: unknown) => {
    if (!signal.aborted) log.warn({ err: error }, "The starting files were not saved.");
  };
  try {
    if (!unchanging) await copy.prepare({ ahead: false }).then(() => copy.complete());
  } catch (error) {
    await removeTree(copy.target);
    giveUp(error);
    return () => Promise.resolve();
  }

  async function send(): Promise<void> {
    const hash = starts.get(request.taskVersion);
    if (hash && (await transfers.offer("start", { hash }))) return;
    const bundle = await bench.archive(unchanging ?? copy.target);
    try {
      if (unchanging) starts.set(request.taskVersion, bundle.hash);
      if (!(await transfers.offer("start", { hash: bundle.hash }))) await transfers.save("start", bundle);
    } finally {
      await bundle.dispose();
    }
  }
  return () =>
    send()
      .finally(() => removeTree(copy.target))
      .catch(giveUp);
}
