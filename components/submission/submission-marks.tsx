import type { SubmissionSummary } from "@/lib/contracts/api/submissions";
import { OffBoardMarks, UnsandboxedMark } from "../board/entry-marks";
import { Badge } from "../ui/badge";

export const SMOKE =
  "One run on the first task, to see that the agent works. It is never ranked, and only your lab sees it.";

const TRIAL =
  "The portal’s own run, for a task’s check, a regrade or an inspection. Only maintainers see it.";

export function SubmissionMarks({ submission: { smoke, trial, entry } }: { submission: SubmissionSummary }) {
  return (
    <>
      {smoke ? (
        <Badge means={trial ? TRIAL : SMOKE}>{trial ? "trial" : "smoke run"}</Badge>
      ) : (
        <OffBoardMarks {...entry} />
      )}
      {!entry.sandboxed && <UnsandboxedMark />}
    </>
  );
}
