import type { Bench } from "../attempt/bench";
import type { Performance } from "../attempt/performance";
import type { AttemptVerdict } from "../attempt/verdict";
import type { Mount } from "../sandboxes/sandbox";
import type { ImageStore } from "./store";

/** Agents' containers as they were left, kept for tests that inspect them. They never leave their runner. */
const LEFT = "localhost/assay-left";
const KEEP_MS = 7 * 86_400_000;

const CONTAINER_GONE =
  "The task's tests inspect the agent's container, and this runner does not have it. Only the workspace was " +
  "saved, and to grade that alone would be unfair to the agent. Submit it again.";

export const leftName = (id: string) => `${LEFT}:${id}`;

/** What the agent puts in these is thrown away, and it cannot make them links or files. */
export async function coverGradersFolders(bench: Bench): Promise<Mount[]> {
  const targets = bench.task.system?.leftAs ? ["/tests", "/logs/verifier"] : [];
  return Promise.all(
    targets.map(async (target) => ({ source: await bench.folder("cover"), target, writable: true })),
  );
}

/**
 * Called once the portal has the run's workspace, after which its agent never runs again. So from here on the
 * container is the run's and not only this attempt's, and a later attempt that only grades may use it.
 */
export async function gradeLeft(
  performance: Performance,
  grade: () => Promise<AttemptVerdict>,
): Promise<AttemptVerdict> {
  const { request, sandbox, secrets, transfers } = performance;
  const store = sandbox.images!;
  const [own, runs] = [leftName(request.attempt), leftName(request.run)];
  if (!(await store.find(own))) {
    if (!(await store.find(runs))) throw new Error(CONTAINER_GONE);
    await store.engine.call(["tag", runs, own]);
  } else if (request.grant?.variables.length) {
    // Its files may hold the lab's secrets, which a later attempt is not told, and so could not keep out of its logs.
    await secrets.load(transfers);
  } else {
    await store.engine.call(["tag", own, runs]);
  }
  const verdict = await grade();
  if (verdict.status !== "infrastructure") await store.remove(runs);
  return verdict;
}

/** Removes this attempt's, unless it may go on after a restart, and any that have waited too long. */
export async function clearLeft({ request, kept, log }: Performance, store: ImageStore): Promise<void> {
  if (!kept.unsaved) await store.remove(leftName(request.attempt));
  try {
    for (const { name, createdMs } of await store.list(LEFT))
      if (Date.now() - createdMs > KEEP_MS) await store.remove(name);
  } catch (error) {
    log.warn({ err: error }, "Old containers could not be removed.");
  }
}
