import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { onInterrupt } from "../interrupt";
import type { Portal } from "../portal/connect";
import { pollingPause, whileFollowing } from "../portal/retry";
import { notice } from "../terminal/output";
import { submissionUrl } from "./locate";

export async function waitForEnd(portal: Portal, submission: SubmissionView): Promise<SubmissionView> {
  if (submission.finishedAt !== null) return submission;
  const { id } = submission;
  const { startProgress } = await import("./progress");
  const progress = startProgress(submission);
  const pause = pollingPause();

  function leave() {
    progress.stop();
    notice(
      `Stopped waiting; the runs go on. To wait again: assay status ${submissionUrl(portal, id)} --wait`,
    );
  }

  return onInterrupt(leave, async () => {
    let latest = submission;
    while (latest.finishedAt === null) {
      await pause();
      latest = await whileFollowing(() => portal.api("GET /submissions/{id}", { params: { id } }));
      progress.update(latest);
    }
    return latest;
  }).finally(progress.stop);
}
