import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { Mirror } from "../files/mirror";
import { removeTree } from "../files/remove";
import type { Bench } from "./bench";
import type { Performance } from "./performance";

/** With no set-up, the starting files are the task's own, which nothing changes. */
const unchangingOf = ({ task }: Bench) => (task.spec.setup ? null : task.environment);

/** A run is not lost for want of its diff. */
function giveUp({ signal, log }: Performance, error: unknown): void {
  if (!signal.aborted) log.warn({ err: error }, "The starting files were not saved.");
}

/** Keeps the files that the agent starts from, for the run's page to show what it changed. */
export async function setStartAside(performance: Performance, bench: Bench): Promise<void> {
  const { kept, signal } = performance;
  if (unchangingOf(bench)) return;
  await removeTree(kept.start);
  const copy = new Mirror(kept.workspace, kept.start, bench.room(), signal);
  try {
    await copy.prepare({ ahead: false });
    await copy.complete();
  } catch (error) {
    await removeTree(kept.start);
    giveUp(performance, error);
  }
}

/** Sends them, if this runner has them. It is safe to repeat, and never rejects. */
export async function sendStart(performance: Performance, bench: Bench): Promise<void> {
  const { request, kept, starts } = performance;
  // An attempt that is handed back goes on from a checkpoint, and would never have them again.
  const transfers = performance.transfers.until(performance.saving);
  const unchanging = unchangingOf(bench);
  if (!unchanging && !existsSync(kept.start)) return;
  try {
    const hash = starts.get(request.taskVersion);
    if (hash && (await transfers.offer("start", { hash }))) return;
    const bundle = await bench.archive(unchanging ?? kept.start);
    try {
      if (!(await transfers.offer("start", { hash: bundle.hash }))) await transfers.save("start", bundle);
    } finally {
      await bundle.dispose();
    }
    if (unchanging) return void starts.set(request.taskVersion, bundle.hash);
    // Half removed, it would pass for the whole after a restart.
    const sent = bench.newPath("sent");
    await rename(kept.start, sent);
    await removeTree(sent);
  } catch (error) {
    giveUp(performance, error);
  }
}
