import { readdir } from "node:fs/promises";
import { isRefusal, messageOf } from "@/lib/contracts/errors";
import { removeTree } from "../files/remove";
import type { Transfers } from "../portal/transfers";
import { turnFolders } from "../stages/record";
import type { Bench } from "./bench";
import type { AttemptVerdict } from "./verdict";
import { recordLinks } from "./links";
import type { Performance } from "./performance";
import { tidyWorkspace } from "./tidy";

/** Saves what the agent left. Gives the copy to grade, or a verdict if there can be none. It is safe to repeat. */
export async function saveWork(performance: Performance, bench: Bench): Promise<string | AttemptVerdict> {
  const { kept, logs, trajectory, saving } = performance;
  const transfers = performance.transfers.until(saving);
  for (const notice of await tidyWorkspace(kept.logs, bench.room())) logs.note(`In ASSAY_LOGS: ${notice}`);
  await trajectory.finish(bench.task.spec.stages ? await turnFolders(kept.logs) : kept.logs, saving);
  const logsHash = await saveLogs(performance, bench, transfers);

  let frozen;
  try {
    frozen = await bench.pack(kept.workspace);
  } catch (error) {
    if (!isRefusal(error) || error.code !== "too-large") throw error;
    kept.unsaved = false;
    return { status: "failed", detail: `The workspace is too large to save. ${error.message}` };
  }
  for (const notice of frozen.notices) logs.note(notice);
  await transfers.save("workspace", frozen, { logs: logsHash });
  kept.markSaved(frozen.hash);
  for (const dir of [kept.workspace, kept.logs]) await removeTree(dir);
  return bench.thaw(frozen);
}

/** Gives their content hash. The grade does not rest on them, so the run goes on if they cannot be saved. */
async function saveLogs({ kept, logs, saving }: Performance, bench: Bench, transfers: Transfers) {
  try {
    await recordLinks(kept, bench.workspacePath);
    if ((await readdir(kept.logs)).length === 0) return undefined;
    const bundle = await bench.pack(kept.logs);
    for (const notice of bundle.notices) logs.note(`In ASSAY_LOGS: ${notice}`);
    await transfers.save("logs", bundle).finally(() => bundle.dispose());
    return bundle.hash;
  } catch (error) {
    saving.throwIfAborted();
    logs.note(`ASSAY_LOGS was not saved. ${messageOf(error)}`);
    return undefined;
  }
}
