import type { SubmissionSummary } from "@/lib/contracts/api/submissions";
import { OffBoardMarks, UnsandboxedMark } from "../board/entry-marks";
import { Badge } from "../ui/badge";

export const SMOKE =
  "One run on the first task, to see that the agent works. It is never ranked, and only your lab sees it.";

export function SubmissionMarks({ submission: { smoke, entry } }: { submission: SubmissionSummary }) {
  return (
    <>
      {smoke ? <Badge means={SMOKE}>smoke run</Badge> : <OffBoardMarks {...entry} />}
      {!entry.sandboxed && <UnsandboxedMark />}
    </>
  );
}
