import { rm } from "node:fs/promises";
import { messageOf } from "@/lib/contracts/errors";
import type { RawResults } from "@/lib/scoring/types";
import type { Bench } from "../attempt/bench";
import { type Moment, momentsIn } from "../attempt/moments";
import type { Performance } from "../attempt/performance";
import { gradeOnce, type Script } from "./script";

/**
 * Grades the workspace as it was during the run. This waits until the agent has ended, so that it takes none of the
 * agent's hardware, and no score can find its way back to it. Nothing here changes the run's own grade.
 */
export async function gradeCheckpoints(
  performance: Performance,
  bench: Bench,
  script: Script,
): Promise<void> {
  const { kept, findings, logs, signal, saving } = performance;
  const byContent = new Map<string, RawResults | null>();

  async function resultsAt({ hash, archivePath }: Moment): Promise<RawResults | null> {
    const workspace = await bench.thaw({ hash, archivePath, dispose: () => Promise.resolve() });
    const grading = await gradeOnce(bench, workspace, script);
    return "reward" in grading && grading.reward.valid > 0 ? grading.reward.results : null;
  }

  for (const moment of await momentsIn(kept.moments)) {
    const { usedMs, hash, archivePath } = moment;
    try {
      if (!byContent.has(hash)) {
        logs.note(`Grading the checkpoint from ${Math.round(usedMs / 1000)} s, for the plot only.`, "grader");
        byContent.set(hash, await resultsAt(moment));
      }
      const results = byContent.get(hash) ?? null;
      await findings.add({ kind: "checkpoint", key: String(usedMs), usedSec: usedMs / 1000, results });
    } catch (error) {
      saving.throwIfAborted();
      // A runner that is stopping has the run's own grade in hand, which must not be lost for the plot's sake.
      if (signal.aborted) return logs.note("The runner is stopping, so no more checkpoints are graded.");
      logs.note(`A checkpoint was not graded. ${messageOf(error)}`);
    }
    await rm(archivePath, { force: true });
  }
}
