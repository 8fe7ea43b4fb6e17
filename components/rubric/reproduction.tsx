import { counted } from "@/lib/contracts/amounts";
import type { RunRubric } from "@/lib/contracts/api/run-rubrics";
import type { RunView } from "@/lib/contracts/api/runs";
import { LabOnly } from "../run/lab-only";
import { formatDuration } from "../ui/format";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Empty } from "../ui/notice";

export function Reproduction({
  run,
  rubric: { reproduction, codeDev },
}: {
  run: RunView;
  rubric: RunRubric;
}) {
  if (codeDev) return <Empty>Only the code is judged on this task, and nothing is run.</Empty>;
  if (!reproduction) return <Empty>Nothing has been reproduced.</Empty>;
  const { ended, exitCode, durationMs, written, log } = reproduction;
  if (ended === "no-script") return <Empty>The submission has no reproduce.sh, so nothing was run.</Empty>;

  const how = {
    finished: "finished",
    failed: `failed with exit code ${exitCode}`,
    stopped: "was stopped at a limit",
  };
  return (
    <>
      <p className="text-sm">
        <code>reproduce.sh</code> {how[ended]} after {formatDuration(durationMs)}, and wrote{" "}
        {run.files?.reproduction ? (
          <Link href={`/runs/${run.id}/files?of=reproduction`} className="link">
            {counted(written, "file")}
          </Link>
        ) : (
          counted(written, "file")
        )}
        .
      </p>
      {log === null && <LabOnly what="its log" />}
      {log && (
        <pre
          role="group"
          aria-label="The end of reproduce.log"
          tabIndex={0}
          className="card max-h-72 overflow-auto px-3 py-2 font-mono text-xs/5"
        >
          {inertText(log)}
        </pre>
      )}
    </>
  );
}
